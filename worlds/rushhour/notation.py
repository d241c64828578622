"""Puzzles as people save them: a line of cells, a grid, or a table of cars."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice
from math import isqrt
from typing import NamedTuple

from hayek.core.errors import Faults, HayekError, TextError, quoted
from hayek.worlds.rushhour.board import SIDES, WALL, Board, Car, from_cars, pieces
from hayek.worlds.rushhour.red import find_red, red_by_name
from hayek.worlds.rushhour.tables import (
    COLUMNS,
    Lines,
    is_hash_car,
    is_header,
    lists_cars,
    read_table,
    words_of,
)

MAX_CARDS = 1000
MAX_RANDOM_MOVES = 10**6
RANDOM_MOVES = re.compile(r"\brandom[-_]moves\s*=\s*(\S*)", re.IGNORECASE)
RED = re.compile(r"\bred\s*=\s*([^\s,;]*)[\s,;]*", re.IGNORECASE)
COMMENT = re.compile(r"(?<!red=)#.*")
#: Up to the end of what may be a car called #.
HASH_CAR = re.compile(r"[^#]*#(?:[\s,;\"'|]*#){1,2}")
#: A code fence, a grid's frame, a row that a spreadsheet left empty, or a title such as "Card 7:".
FURNITURE = re.compile(
    r"```\w*|\+[-+=\s]*|[\s,;\"\[\]]*|(board|card|level|puzzle)\s*[0-9]*[:\s,;]*", re.IGNORECASE
)

#: Names the red car, given the cars and the board's side.
Chooser = Callable[[Sequence[Car], int], str]


class Card(NamedTuple):
    board: Board
    #: How many moves a random walk takes to solve it, on average; 0 if that is not known yet.
    random_moves: int = 0

    def __str__(self) -> str:
        board, line = self.board, f"{self.board} random-moves={self.random_moves}"
        red = board.cars[0]
        plain = red.row == (board.side - 1) // 2 and red.name == red_by_name(board.cars, board.side)
        with suppress(HayekError):
            if plain and red.name == find_red(board.cars, board.side):
                return line
        return f"{line} red={red.name}"


def read_cards(text: str, source: str, choose: Chooser = find_red) -> list[Card]:
    is_table = is_header(COMMENT.sub("", text))
    lines, faults = _uncommented(text, is_table), Faults()
    found = _read_table(lines, source, choose, faults) if is_table else _read_boards(lines, choose, faults)
    cards = list(islice(found, MAX_CARDS + 1))
    if faults and not is_table and lists_cars(lines):
        raise HayekError(
            f"{source} seems to be a list of cars, in an unknown form; write it as a grid, or as a table "
            f"headed {','.join(COLUMNS)} that counts from 1"
        )
    if faults:
        raise TextError(faults, text, source)
    if len(cards) > MAX_CARDS:
        raise HayekError(f"{source} has more than the limit of {MAX_CARDS} puzzles")
    return cards


def read_line(line: str, choose: Chooser = find_red) -> Card:
    """The cells may stand between two numbers, such as the card's and its fewest slides."""
    line = _without_comment(line)
    given = RANDOM_MOVES.search(line)
    if given and not (re.fullmatch("[0-9]{1,7}", given[1]) and 0 < int(given[1]) <= MAX_RANDOM_MOVES):
        raise HayekError(f"random-moves must be from 1 to {MAX_RANDOM_MOVES}, not {quoted(given[1])}")
    cells = _cells(line)
    if isqrt(len(cells)) ** 2 != len(cells):
        raise HayekError(f"a board is a square, such as 36 cells, but this has {len(cells)}")
    return Card(_board(cells, _told(line, choose)), int(given[1]) if given else 0)


def _board(cells: list[str], choose: Chooser) -> Board:
    side = isqrt(len(cells))
    cars, walls = pieces(cells, side)
    wall_car = [car for car in (Car.over(WALL, walls),) if car and not car.upright and car.length <= 3]
    if (red := choose(cars + wall_car, side)) == WALL:
        cars, walls = cars + wall_car, []
    return from_cars(cars, side, red, walls)


def _told(line: str, choose: Chooser) -> Chooser:
    told = RED.search(line)
    return (lambda cars, side: told[1]) if told else choose


def _cells(line: str) -> list[str]:
    """Of a whole board on one line."""
    words = words_of(RED.sub("", RANDOM_MOVES.sub("", line)))
    boards = [word for word in words if not re.fullmatch("[0-9]{1,15}[.:)]?", word)]
    if len(words) <= 3 and len(boards) == 1:
        return list(boards[0])
    return list("".join(words)) if len(words) <= SIDES[-1] else words  # a word a row, or a word a cell


def _row(line: str) -> list[str]:
    words = words_of(line)
    return list(words[0]) if len(words) == 1 else words


def _uncommented(text: str, in_table: bool) -> Lines:
    raw = ["", *text.split("\n"), ""]
    kept = (
        (at, _without_comment(raw[at], (raw[at - 1], raw[at + 1]), in_table)) for at in range(1, len(raw) - 1)
    )
    return [(number, line) for number, line in kept if not FURNITURE.fullmatch(line)]


def _without_comment(line: str, neighbours: tuple[str, str] = ("", ""), in_table: bool = False) -> str:
    """A # begins a comment, unless it is a car: its cells complete a board, or a row between two others."""
    short = COMMENT.sub("", line).strip()
    if "#" not in line:
        return short
    record = "#".join(line.split("#")[:2])
    if in_table and len(words_of(short)) < len(COLUMNS) and is_hash_car(record):
        return record.strip()
    if car := HASH_CAR.match(line):
        whole = (car[0] + COMMENT.sub("", line[car.end() :])).strip()
        row, cells = _row(whole), _cells(whole)
        widths = {len(_row(COMMENT.sub("", each))) for each in neighbours}
        is_row = widths == {len(row)} and len(row) in SIDES and max(map(len, row)) <= 3
        is_board = (
            short and len(cells) in (side**2 for side in SIDES) and not re.search(r"\S{16}\s+#", car[0])
        )
        if (is_row and len(_row(short)) < len(row)) or is_board:
            return whole
    return short


def _read_boards(lines: Lines, choose: Chooser, faults: Faults) -> Iterator[Card]:
    at = 0
    while at < len(lines) and len(faults) < MAX_CARDS:
        number, line = lines[at]
        if RED.fullmatch(line):
            at, choose = at + 1, _told(line, choose)
            continue
        side = len(_row(line))
        # Rows are short, or else their cells stand apart. Anything else is a whole board.
        is_row = side < SIDES[0] ** 2 and all(len(cell) <= 3 for cell in _row(line))
        rows = _grid(lines[at : at + side]) if is_row else [[]]
        with faults.at(number):
            if is_row and len(rows) != side:
                raise HayekError(
                    f"a grid that is {side} wide needs {side} such rows, but this has {len(rows)}"
                )
            cells = [cell for row in rows for cell in row]
            yield Card(_board(cells, choose)) if is_row else read_line(line, choose)
        at += max(1, len(rows))


def _grid(lines: Lines) -> list[list[str]]:
    """The leading rows that are as wide as the first."""
    rows = [_row(line) for _, line in lines]
    return rows[: next((at for at, row in enumerate(rows) if len(row) != len(rows[0])), len(rows))]


def _read_table(lines: Lines, source: str, choose: Chooser, faults: Faults) -> Iterator[Card]:
    table = list(dropwhile(lambda line: not is_header(line[1]), lines))
    titles = " ".join(line for _, line in lines[: -len(table)])
    with faults.at(table[0][0]):
        cars, side = read_table(table, source, faults)
        if not faults:
            yield Card(from_cars(cars, side, _told(titles, choose)(cars, side)))
