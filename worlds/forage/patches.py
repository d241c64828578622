"""Patches of food as users write them: `0.2 0.4 / 0.4 0.8 @ 3 7; 0.5`."""

from typing import NamedTuple

from hayek.core.errors import HayekError, quoted

PAPER = "paper"
SHAPES = {PAPER: ".2 .2 .2 .2 .2 / .2 .4 .4 .4 .2 / .2 .4 .8 .4 .2 / .2 .4 .4 .4 .2 / .2 .2 .2 .2 .2"}
MAX_PATCHES = 50


class Patch(NamedTuple):
    #: By row, each square's chance of food in a round.
    chances: list[list[float]]
    #: Where its top left corner begins.
    x: int
    y: int


def read_patches(text: str, width: int, height: int) -> list[Patch]:
    """Those with no place are spread along the diagonal."""
    parts = [part for part in text.split(";") if part.strip()]
    if not 1 <= len(parts) <= MAX_PATCHES:
        raise HayekError(f"patches: there may be from 1 to {MAX_PATCHES}, not {len(parts)}")
    patches = []
    for number, part in enumerate(parts):
        shape, placed, place = part.partition("@")
        rows = [_chances(row) for row in SHAPES.get(shape.strip().lower(), shape).split("/")]
        if not any(map(any, rows)) or len(rows) > height or max(map(len, rows)) > width:
            raise HayekError(
                f"patches: {quoted(part.strip())} must have some food, and fit the {width} by {height} grid"
            )
        corner = (
            read_place(place, width, height)
            if placed
            else (number * width // len(parts), number * height // len(parts))
        )
        patches.append(Patch(rows, *corner))
    return patches


def read_place(text: str, width: int, height: int) -> tuple[int, int]:
    words = text.replace(",", " ").strip(" ()").split()
    if len(words) != 2 or not all(
        word.isdecimal() and len(word) < 5 and int(word) < most
        for word, most in zip(words, (width, height), strict=True)
    ):
        raise HayekError(
            f"a place is x from 0 to {width - 1}, then y from 0 to {height - 1}, not {quoted(text.strip())}"
        )
    return int(words[0]), int(words[1])


def _chances(row: str) -> list[float]:
    try:
        chances = list(map(float, row.split()))
    except ValueError:
        chances = [-1]
    if not all(0 <= chance <= 1 for chance in chances):
        raise HayekError(f"patches: a row is chances from 0 to 1, such as 0.2 0.4, not {quoted(row.strip())}")
    return chances
