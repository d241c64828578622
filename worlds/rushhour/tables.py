"""A board as a table of cars."""

import re
from pathlib import PurePath

from hayek.core.errors import Faults, HayekError, quoted
from hayek.worlds.rushhour.board import EMPTY, SIDES, WALL, Car, Place, checked_name

COLUMNS = ("car", "orientation", "col", "row", "length")
WAYS = {"h": False, "horizontal": False, "v": True, "vertical": True}
MOST_CARS = SIDES[-1] ** 2

#: Each with its number in the file.
Lines = list[tuple[int, str]]


def words_of(line: str) -> list[str]:
    return re.findall(r"""[^\s,;"'|/\[\]>]+""", line)


def is_header(line: str) -> bool:
    return COLUMNS[1] in line.lower()


def is_hash_car(line: str) -> bool:
    """Whether this is the record of a car called #, even a faulty one, and no comment."""
    words = words_of(line.lower())
    numbers = sum(word[0].isdigit() for word in words)
    if re.search(r'(^|[,;\t|]) ?"?#"? *([,;\t|]|$)', line):
        return numbers > 1
    return (len(words), numbers) == (len(COLUMNS), 3) and "#" in words and not WAYS.keys().isdisjoint(words)


def lists_cars(lines: Lines) -> bool:
    """Whether most lines are like X02H or `A,H,1,3,2`, whose order and origin nothing states."""
    record = re.compile(r"([a-z#]{0,2}(h|v|horizontal|vertical)|[a-z#][udlr]|[hv][a-z#])+")
    alike = sum(
        len(re.findall("[0-9]", line)) >= 2
        and bool(record.fullmatch(re.sub("[^a-z#]", "", line.lower())[:60]))
        for _, line in lines[:MOST_CARS]
    )
    return 2 * alike > len(lines[:MOST_CARS])


def read_table(lines: Lines, source: str, faults: Faults) -> tuple[list[Car], int]:
    """The cars, and the board's side."""
    (_, header), *records = lines
    names = ["col" if name == "column" else name for name in words_of(header.lower())]
    if any(names.count(column) != 1 for column in COLUMNS):
        raise HayekError(f"expected the columns {','.join(COLUMNS)}")
    if not (size := re.search(r"([0-9]{1,3})x\1(?![0-9])", PurePath(source).name.lower())):
        raise HayekError(
            "a table of cars does not give the board's size; put that, such as 6x6, in its file's name"
        )
    cars, side, taken = [], int(size[1]), dict[Place, str]()
    for number, record in records[:MOST_CARS]:
        with faults.at(number):
            cars.append(_read_car(names, words_of(record), side, taken))
    return cars, side


def _read_car(names: list[str], words: list[str], side: int, taken: dict[Place, str]) -> Car:
    if len(words) != len(names):
        raise HayekError(f"expected {len(names)} fields, found {len(words)}")
    name, way, *numbers = (words[names.index(column)] for column in COLUMNS)
    name = checked_name(name.upper() if name in (EMPTY, WALL) else name)
    if way.lower() not in WAYS:
        raise HayekError(f"orientation must be H or V, not {quoted(way)}")
    if not all(re.fullmatch(r"[0-9]{1,3}(\.0+)?", number) for number in numbers):
        raise HayekError("col, row and length must be whole numbers")
    column, row, length = (int(float(number)) for number in numbers)
    car = Car(name, row - 1, column - 1, length, WAYS[way.lower()])
    if name in taken.values():
        raise HayekError(f"there is already a car {name}")
    if length < 2 or not all(0 <= at < side for place in car.places for at in place):
        raise HayekError(f"car {name} must be 2 or more long, and within rows and columns 1 to {side}")
    for place in car.places:
        if taken.setdefault(place, name) != name:
            raise HayekError(f"car {name} overlaps car {taken[place]}")
    return car
