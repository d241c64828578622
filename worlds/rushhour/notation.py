"""Puzzles as people save them: a line of cells, a grid, or a table of cars."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from math import isqrt
from pathlib import PurePath
from typing import NamedTuple

from hayek.core.errors import Faults, HayekError, TextError, quoted
from hayek.worlds.rushhour.board import (
    EMPTY,
    SIDES,
    WALL,
    Board,
    Car,
    Place,
    checked_name,
    from_cars,
    from_cells,
)

MAX_CARDS = 1000
MAX_RANDOM_MOVES = 10**6
COLUMNS = ("car", "orientation", "col", "row", "length")
RANDOM_MOVES = re.compile(r"\brandom[-_]moves\s*=\s*(\S*)", re.IGNORECASE)

Lines = list[tuple[int, str]]


class Card(NamedTuple):
    board: Board
    #: How many moves a random walk takes to solve it, on average; 0 if that is not known yet.
    random_moves: int = 0

    def __str__(self) -> str:
        return f"{self.board} random-moves={self.random_moves}"


def read_cards(text: str, source: str) -> list[Card]:
    stripped = (line.partition("#")[0].strip() for line in text.split("\n"))
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line.strip(",;")]
    faults = Faults()
    table = list(dropwhile(lambda line: COLUMNS[1] not in line[1].lower(), lines))  # less any title
    found = _read_table(table, source, faults) if table else _read_boards(lines, faults)
    cards = list(islice(found, MAX_CARDS + 1))
    if faults:
        raise TextError(faults, text, source)
    if len(cards) > MAX_CARDS:
        raise HayekError(f"{source} has more than the limit of {MAX_CARDS} puzzles")
    return cards


def read_line(line: str) -> Card:
    """The cells may stand between two numbers, such as the card's and its fewest slides."""
    given = RANDOM_MOVES.search(line)
    if given and not (re.fullmatch("[0-9]{1,7}", given[1]) and 0 < int(given[1]) <= MAX_RANDOM_MOVES):
        raise HayekError(f"random-moves must be from 1 to {MAX_RANDOM_MOVES}, not {quoted(given[1])}")
    words = _words(RANDOM_MOVES.sub("", line.partition("#")[0]))
    if len(words) <= 3:
        longest = max(words, key=len, default="")
        words = (
            list(longest)
            if all(word is longest or word.isdigit() for word in words)
            else list("".join(words))
        )
    elif len(words) <= SIDES[-1]:  # a word a row
        words = list("".join(words))
    side = isqrt(len(words))
    if side**2 != len(words):
        raise HayekError(f"a board is a square, such as 36 cells, but this has {len(words)}")
    return Card(from_cells(words, side), int(given[1]) if given else 0)


def _words(line: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', line)


def _row(line: str) -> list[str]:
    words = _words(line)
    return list(words[0]) if len(words) == 1 else words


def _read_boards(lines: Lines, faults: Faults) -> Iterator[Card]:
    at = 0
    while at < len(lines) and len(faults) < MAX_CARDS:
        number, line = lines[at]
        side = len(_row(line))
        # Rows are short, or else their cells stand apart. Anything else is a whole board.
        is_row = side < SIDES[0] ** 2 and all(len(cell) <= 3 for cell in _row(line))
        rows = _grid(lines[at : at + side]) if is_row else [[]]
        with faults.at(number):
            if is_row and len(rows) != side:
                raise HayekError(
                    f"a grid that is {side} wide needs {side} such rows, but this has {len(rows)}"
                )
            yield (
                Card(from_cells([cell for row in rows for cell in row], side)) if is_row else read_line(line)
            )
        at += max(1, len(rows))


def _grid(lines: Lines) -> list[list[str]]:
    """The leading rows that are as wide as the first."""
    rows = [_row(line) for _, line in lines]
    return rows[: next((at for at, row in enumerate(rows) if len(row) != len(rows[0])), len(rows))]


def _read_table(lines: Lines, source: str, faults: Faults) -> Iterator[Card]:
    (top, header), *records = lines
    names, taken = _words(header.lower()), dict[Place, str]()
    with faults.at(top):
        if sorted(names) != sorted(COLUMNS):
            raise HayekError(f"expected the columns {','.join(COLUMNS)}")
        if not (size := re.search(r"([0-9]{1,3})x\1(?![0-9])", PurePath(source).name.lower())):
            raise HayekError(
                "a table of cars does not give the board's size; put that, such as 6x6, in its file's name"
            )
        cars = []
        for number, record in records[:MAX_CARDS]:
            with faults.at(number):
                cars.append(_read_car(names, _words(record), int(size[1]), taken))
        if not faults:
            yield Card(from_cars(cars, int(size[1])))


def _read_car(names: list[str], words: list[str], side: int, taken: dict[Place, str]) -> Car:
    if len(words) != len(names):
        raise HayekError(f"expected {len(names)} fields, found {len(words)}")
    name, way, *numbers = (words[names.index(column)] for column in COLUMNS)
    name = checked_name(name.upper() if name in (EMPTY, WALL) else name)
    if way.upper() not in ("H", "V"):
        raise HayekError(f"orientation must be H or V, not {quoted(way)}")
    if not all(re.fullmatch(r"[0-9]{1,3}(\.0+)?", number) for number in numbers):
        raise HayekError("col, row and length must be whole numbers")
    column, row, length = (int(float(number)) for number in numbers)
    car = Car(name, row - 1, column - 1, length, way.upper() == "V")
    if name in taken.values():
        raise HayekError(f"there is already a car {name}")
    if length < 2 or not all(0 <= at < side for place in car.places for at in place):
        raise HayekError(f"car {name} must be 2 or more long, and within rows and columns 1 to {side}")
    for place in car.places:
        if taken.setdefault(place, name) != name:
            raise HayekError(f"car {name} overlaps car {taken[place]}")
    return car
