"""Tables as Markdown."""

import re

from hayek.lab.experiments.writing.tables import Table


def markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_<>|&~$#!]|\](?=[(\[])|(?<=\w)[:.](?=//|[a-z])|@", r"\\\g<0>", text)

    rule = [":--" if place < table.names else "--:" for place in range(len(table.columns))]
    rows = [list(map(escaped, table.columns)), rule, *(list(map(escaped, row)) for row in table.rows)]
    return f"## {escaped(table.title)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
