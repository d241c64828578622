"""A puzzle as a plain value. Rows and columns count from 0, and the exit is at the right of the red car."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from hayek.core.errors import HayekError, quoted

SIDES = range(4, 13)
EMPTY, WALL = "o", "x"

Place = tuple[int, int]


class Car(NamedTuple):
    name: str
    row: int
    column: int
    length: int
    upright: bool

    @classmethod
    def over(cls, name: str, places: list[Place]) -> Car | None:
        """The car that covers just these places, if one could."""
        if len(places) < 2:
            return None
        car = cls(name, *places[0], len(places), places[0][0] != places[-1][0])
        return car if car.places == places else None

    @property
    def places(self) -> list[Place]:
        down, across = (1, 0) if self.upright else (0, 1)
        return [(self.row + at * down, self.column + at * across) for at in range(self.length)]


class Board(NamedTuple):
    side: int
    #: The red car first, then the others by name.
    cars: tuple[Car, ...]
    walls: tuple[Place, ...] = ()

    def rows(self) -> list[list[str]]:
        rows = [[EMPTY] * self.side for _ in range(self.side)]
        for name, places in (WALL, self.walls), *((car.name, car.places) for car in self.cars):
            for row, column in places:
                rows[row][column] = name
        return rows

    def lanes(self) -> list[tuple[bool, int, int]]:
        """What no move and no renaming changes: each car's way, its row or column, and its length."""
        return sorted((car.upright, car.column if car.upright else car.row, car.length) for car in self.cars)

    def thinned(self, count: int, rng: Random) -> Board:
        """Keeps the red car and a random few of the others."""
        kept = rng.sample(self.cars[1:], min(count, len(self.cars)) - 1)
        return self._replace(cars=(self.cars[0], *sorted(kept)))

    def __str__(self) -> str:
        gap = " " if any(len(car.name) > 1 for car in self.cars) else ""
        return gap.join(cell for row in self.rows() for cell in row)


def pieces(cells: Sequence[str], side: int) -> tuple[list[Car], list[Place]]:
    """The cars and the walls."""
    _check_side(side)
    found: defaultdict[str, list[Place]] = defaultdict(list)
    for at, cell in enumerate(cells):
        found["." if cell in ("-", "_") else cell].append(divmod(at, side))
    # Where dots are the empty cells, a line of o is a car.
    dots, noughts, walls = (found.pop(name, []) for name in (".", EMPTY, WALL))
    if dots and Car.over(EMPTY, noughts):
        found["O"] += noughts
    cars = []
    for name, places in found.items():
        if not (car := Car.over(checked_name(name), places)):
            raise HayekError(f"car {name} must be two or more cells in one straight line")
        cars.append(car)
    return cars, walls


def checked_name(name: str) -> str:
    if not (name == "#" or (name.isascii() and name.isalnum() and len(name) <= 3)):
        raise HayekError(
            f"{quoted(name)} is not a car (up to 3 letters or digits), o or . (empty), or x (wall)"
        )
    return name


def from_cars(cars: Sequence[Car], side: int, red_name: str, walls: Iterable[Place] = ()) -> Board:
    _check_side(side)
    if not (red := next((car for car in cars if car.name == red_name), None)):
        raise HayekError(f"the red car is to be {quoted(red_name)}, but there is no such car")
    if any(car.name == "#" for car in cars if car is not red):
        raise HayekError("only the red car may be called #; a wall is x")
    board = Board(side, (red, *sorted(car for car in cars if car is not red)), tuple(walls))
    if red.upright:
        raise HayekError(f"the red car, {red.name}, stands upright, so it cannot face the exit at the right")
    lane = board.rows()[red.row][red.column + red.length :]
    if not lane:
        raise HayekError(f"the red car, {red.name}, is already at the exit")
    for name, obstacle in {
        WALL: "a wall",
        **{car.name: f"car {car.name}" for car in cars if not car.upright},
    }.items():
        if name in lane:
            raise HayekError(
                f"the red car, {red.name}, can never pass {obstacle} to reach the exit at the right"
            )
    return board


def _check_side(side: int) -> None:
    if side not in SIDES:
        raise HayekError(
            f"a board may be from {SIDES[0]}x{SIDES[0]} to {SIDES[-1]}x{SIDES[-1]}, not {side}x{side}"
        )
