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


def from_cells(cells: Sequence[str], side: int) -> Board:
    found: defaultdict[str, list[Place]] = defaultdict(list)
    for at, cell in enumerate(cells):
        found[EMPTY if cell == "." else cell].append(divmod(at, side))
    found.pop(EMPTY, None)
    walls, cars = found.pop(WALL, []), []
    for name, places in found.items():
        cars.append(Car(checked_name(name), *places[0], len(places), places[0][0] != places[-1][0]))
        if len(places) < 2 or cars[-1].places != places:
            raise HayekError(f"car {name} must be two or more cells in one straight line")
    return from_cars(cars, side, walls)


def checked_name(name: str) -> str:
    if not (name.isascii() and name.isalnum() and len(name) <= 3):
        raise HayekError(
            f"{quoted(name)} is not a car (up to 3 letters or digits), o or . (empty), or x (wall)"
        )
    return name


def from_cars(cars: Sequence[Car], side: int, walls: Iterable[Place] = ()) -> Board:
    if side not in SIDES:
        raise HayekError(
            f"a board may be from {SIDES[0]}x{SIDES[0]} to {SIDES[-1]}x{SIDES[-1]}, not {side}x{side}"
        )
    red = _red_car(cars)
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


def _red_car(cars: Sequence[Car]) -> Car:
    candidates = [car for car in cars if car.name == "X"] or [car for car in cars if car.name in ("A", "r")]
    if len(candidates) != 1:
        cause = "both A and r could be the red car" if candidates else "there is no red car"
        raise HayekError(f"{cause}: it is X if there is one, or else A or r")
    return candidates[0]
