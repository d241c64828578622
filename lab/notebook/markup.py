"""The pieces of a drawing. All text is escaped here.

They need no script and no style sheet, since a notebook that is not yet trusted loses both.
"""

import re
from base64 import b64encode
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice

from markupsafe import Markup

from hayek.core.errors import printable
from hayek.lab.position import Position

MOST_ROWS = 12
LONGEST_CELL, LONGEST_TEXT, LONGEST_CODE = 120, 1500, 6000
LARGEST_PICTURE = 2 * 10**6  # characters
NOTHING = Markup()


def whole(parts: Iterable[Markup]) -> str:
    """The classes keep MathJax from reading `$1 ... $2` as a formula."""
    return str(Markup('<div class="tex2jax_ignore mathjax_ignore">{}</div>').format(_stacked(parts)))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} ..."


def heading(words: str) -> Markup:
    return Markup("<p><b>{}</b></p>").format(_line(words))


def text(*sentences: str) -> Markup:
    words = " ".join(filter(None, sentences))
    return Markup("<p>{}</p>").format(_line(words)) if words else NOTHING


def notes(*remarks: str) -> Markup:
    return text(*(f"Note: {remark}." for remark in remarks if remark))


def bullets(lines: Iterable[str]) -> Markup:
    items = _stacked(Markup("<li>{}</li>").format(_line(line)) for line in lines if line)
    return Markup("<ul>{}</ul>").format(items) if items else NOTHING


def code(lines: str) -> Markup:
    plain = "\n".join(map(printable, clipped(lines, LONGEST_CODE).split("\n")))
    return Markup('<pre style="white-space: pre-wrap; margin: .5em 0">{}</pre>').format(plain)


def folded(title: str, *parts: Markup) -> Markup:
    return Markup("<details><summary>{}</summary>{}</details>").format(_line(title), _stacked(parts))


def table(
    rows: Iterable[Mapping[str, object]], title: str = "", shares: Container[str] = (), most: int = MOST_ROWS
) -> Markup:
    """The first rows, without the columns that are empty in those. `shares` are written as percentages."""
    first = list(islice(rest := iter(rows), most))
    names = dict.fromkeys(name for row in first for name in row)
    columns = [name for name in names if any(row.get(name) not in (None, "") for row in first)]
    words = {name for name in columns if any(isinstance(row.get(name), str) for row in first)}
    cells = [[_cell(row.get(name), name in shares) for name in columns] for row in first]
    drawn = grid([name.replace("_", " ") for name in columns], cells, [name in words for name in columns])
    parts = heading(title) if title else NOTHING, drawn, more(sum(1 for _ in rest), "rows")
    return _stacked(parts) if first else NOTHING


def grid(columns: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[bool]) -> Markup:
    def line(tag: str, cells: Sequence[str]) -> Markup:
        form = Markup('<{0} style="text-align: {1}">{2}</{0}>')
        own = (
            form.format(tag, "left" if is_left else "right", clipped(printable(cell), LONGEST_CELL))
            for cell, is_left in zip(cells, left, strict=True)
        )
        return Markup("<tr>{}</tr>").format(NOTHING.join(own))

    form = Markup('<div style="overflow-x: auto"><table><thead>{}</thead><tbody>{}</tbody></table></div>')
    return form.format(line("th", columns), _stacked(line("td", row) for row in rows))


def more(count: int, things: str) -> Markup:
    return text(f"... and {count:,} more {things}.") if count > 0 else NOTHING


def picture(svg: str, caption: str) -> Markup:
    """As an image, so that nothing in it can run, and its ids and styles cannot meet another's."""
    if len(svg) > LARGEST_PICTURE:
        return text(f"{caption}: too large to draw here.")
    svg = re.sub(r"<svg(?![^>]*\sxmlns=)", '<svg xmlns="http://www.w3.org/2000/svg"', svg, count=1)
    form = Markup(
        '<div style="display: inline-block; vertical-align: top; max-width: 100%; margin: 0 1.5em .5em 0">'
        '<div>{0}</div><img alt="{0}" style="max-width: 100%; max-height: 32em" '
        'src="data:image/svg+xml;base64,{1}"></div>'
    )
    return form.format(_line(caption), b64encode(svg.encode()).decode())


def states(positions: Mapping[str, Position]) -> Markup:
    """By their captions, side by side, with the world's key."""
    pictures = (picture(own._repr_svg_(), caption) for caption, own in positions.items())
    key = next(iter(positions.values())).world.legend()
    return Markup("<div>{}</div>{}").format(_stacked(pictures), text("Key:", key))


def _cell(value: object, share: bool) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() | int() if share:
            return f"{value:.1%}"
        case float():
            return f"{value:.4g}" if abs(value) < 1000 else f"{value:,.0f}"
    return str(value)


def _line(words: str) -> str:
    return printable(clipped(words, LONGEST_TEXT))


def _stacked(parts: Iterable[Markup]) -> Markup:
    return Markup("\n").join(filter(None, parts))
