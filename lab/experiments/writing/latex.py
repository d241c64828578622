"""Tables as LaTeX that fits the page of a plain article, and needs only the booktabs package."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import batched, chain, count

from hayek.lab.experiments.naming import slug
from hayek.lab.experiments.writing.tables import Table
from hayek.lab.experiments.writing.tex_text import characters, escaped, joined, width

# In points.
LINE = 345
GAP = 6  # between columns
WIDEST_WORD = 48  # a wider name may be broken anywhere

LINES_A_PAGE = 45
CAPTION_SCALE = 1.7  # its type is larger, both ways
FLOATS_AT_ONCE = 15  # LaTeX can hold back only so many

WORD = re.compile(r"\[[-0-9.]+, [-0-9.]+\]|\S+")  # an interval stays on one line

Rows = Sequence[Sequence[str]]


def latex(tables: Sequence[Table], name: str, effort: str) -> str:
    """The experiment's `name` is in each label, so that a paper can hold two. `effort` ends each caption."""
    floats = [text for table in tables for text in _floats(table, f"tab:{slug(name).strip('-')}", effort)]
    return "\\clearpage\n\n".join("\n".join(some) for some in batched(floats, FLOATS_AT_ONCE, strict=False))


def _floats(table: Table, prefix: str, effort: str) -> Iterator[str]:
    """A table that is too wide or too long goes on in another, with its names and headings."""
    caption, labels = f"{table.title}. {table.note} {effort}", _labels(f"{prefix}:{table.label}")
    for places in _column_groups(table):
        head, *body = ([row[place] for place in places] for row in (table.columns, *table.rows))
        widths = _widths([head, *body], table.names)
        for rows in _pages(body, widths, LINES_A_PAGE - math.ceil(CAPTION_SCALE * width(caption) / LINE)):
            yield _float(caption, next(labels), [head, *rows], widths, table.names)
            caption = f"{table.title}, continued"


def _labels(first: str) -> Iterator[str]:
    return chain([first], (f"{first}:{number}" for number in count(2)))


def _narrowest(column: Sequence[str], name: bool) -> float:
    widest = max((width(word) for cell in column for word in WORD.findall(cell)), default=0)
    return min(widest, WIDEST_WORD) if name else widest


def _column_groups(table: Table) -> Iterator[list[int]]:
    columns = zip(table.columns, *table.rows, strict=True)
    needs = [_narrowest(column, place < table.names) + GAP for place, column in enumerate(columns)]
    group = names = list(range(table.names))
    for place in range(table.names, len(needs)):
        if group != names and sum(needs[own] for own in [*group, place]) > LINE:
            yield group
            group = names
        group = [*group, place]
    yield group


def _widths(rows: Rows, names: int) -> list[float]:
    """Each column gets its widest word. Spare room goes to the cells that wrap, and then to the headings."""
    columns = list(zip(*rows, strict=True))
    widths = [_narrowest(column, place < names) for place, column in enumerate(columns)]
    for first in 1, 0:
        wants = [max(0, max(map(width, own[first:])) - has) for own, has in zip(columns, widths, strict=True)]
        spare = max(0, LINE - GAP * len(columns) - sum(widths))
        for left, place in enumerate(sorted(range(len(columns)), key=wants.__getitem__)):
            given = min(wants[place], spare / (len(columns) - left))
            widths[place], spare = widths[place] + given, spare - given
    return widths


def _pages(rows: Rows, widths: list[float], most: int) -> Iterator[Rows]:
    start = lines = 0
    for number, row in enumerate(rows):
        shares = [width(cell) / max(room, 1) for cell, room in zip(row, widths, strict=True)]
        height = max(1 if share < 1.001 else math.ceil(1.3 * share) for share in shares)  # lines end ragged
        if lines and lines + height > most:
            yield rows[start:number]
            start, lines = number, 0
        lines += height
    yield rows[start:]


def _cell(text: str, room: float, name: bool) -> str:
    words = [
        r"\allowbreak{}".join(joined([piece]) for piece, _ in characters(word))
        if width(word) > room + 0.01
        else escaped(word)
        for word in WORD.findall(text)
    ]
    return (r"\raggedright " if name else r"\raggedleft ") + " ".join(words)


def _float(title: str, label: str, rows: Rows, widths: list[float], names: int) -> str:
    head, *body = (
        " & ".join(_cell(cell, widths[place], place < names) for place, cell in enumerate(row))
        + r" \tabularnewline"
        for row in rows
    )
    columns = "".join(rf"p{{{room / LINE:.4f}\linewidth}}" for room in widths)
    caption = _cell(title, LINE / 2, name=True).removeprefix(r"\raggedright ")
    lines = [
        r"\begin{table}[htbp]",
        r"\setlength{\belowcaptionskip}{4pt}",
        rf"\caption{{{caption}}}",
        rf"\label{{{label}}}",
        rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2:g}pt}}",
        rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
