"""SVG for worlds to draw themselves with. All text is escaped here."""

from collections.abc import Iterable
from html import escape

TILE = 24
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#4a90c9", "#bbbbbb")


def picture(columns: float, rows: float, shapes: Iterable[str]) -> str:
    """Places are counted in tiles, from the top left."""
    width, height = f"{columns * TILE:g}", f"{rows * TILE:g}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="13" text-anchor="middle">'
        f"{''.join(shapes)}</svg>"
    )


def tile(column: float, row: float, name: str, colour: int, width: float = 1, height: float = 1) -> str:
    box = f'x="{column * TILE + 1:g}" y="{row * TILE + 1:g}"'
    box += f' width="{width * TILE - 2:g}" height="{height * TILE - 2:g}"'
    text = label(column + width / 2, row + (height - 1) / 2, name, "#111")
    return f'<rect {box} rx="3" fill="{COLOURS[colour % len(COLOURS)]}"/>{text}'


def label(centre: float, row: float, text: str, ink: str = "#777") -> str:
    return f'<text x="{centre * TILE:g}" y="{row * TILE + 16:g}" fill="{ink}">{escape(text)}</text>'
