"""Tables as Markdown and as LaTeX."""

import re

from hayek.lab.experiments.writing.tables import Table

LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # which a line break before them would take as its own
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_<>|&~$#!]|\](?=[(\[])|(?<=\w)[:.](?=//|[a-z])|@", r"\\\g<0>", text)

    rule = [":--" if place < table.names else "--:" for place in range(len(table.columns))]
    rows = [list(map(escaped, table.columns)), rule, *(list(map(escaped, row)) for row in table.rows)]
    return f"## {escaped(table.title)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(table: Table) -> str:
    """It needs the booktabs package."""
    head, *body = (
        " & ".join(cell.translate(LATEX) for cell in row) + r" \\" for row in (table.columns, *table.rows)
    )
    lines = [
        r"\begin{table}",
        rf"\caption{{{table.title.translate(LATEX)}}}",
        rf"\begin{{tabular}}{{{('l' * table.names).ljust(len(table.columns), 'r')}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
