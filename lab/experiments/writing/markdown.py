"""Tables as Markdown."""

import re

from hayek.lab.experiments.writing.tables import Table


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_<>|&~$#!]|\](?=[(\[])|(?<=\w)[:.](?=//|[a-z])|@", r"\\\g<0>", text)


def markdown(table: Table) -> str:
    rule = [":--" if place < table.names else "--:" for place in range(len(table.columns))]
    rows = [list(map(escaped, table.columns)), rule, *(list(map(escaped, row)) for row in table.rows)]
    note = f"{escaped(table.note)}\n\n" if table.note else ""
    return f"## {escaped(table.title)}\n\n{note}" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
