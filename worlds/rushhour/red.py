"""Which car is the red one. Its name and its row both have a say, and where they differ it is a mistake."""

from collections.abc import Sequence

from hayek.core.errors import HayekError
from hayek.worlds.rushhour.board import WALL, Car

#: What people call it, the surest first.
NAMES = ("X", "#", "r", "A", "R", WALL)
HINT = "say which is red with a line such as red={}, above the board"


def find_red(cars: Sequence[Car], side: int) -> str:
    """`cars` may include a row of walls, since some call the red car x."""
    names, row = {car.name for car in cars}, (side - 1) // 2
    lying = [car.name for car in cars if car.row == row and not car.upright]
    # Any car may be called A or R, and r too where the others are in lower case.
    sure = [name for name in NAMES[: 2 + ("A" in names)] if name in names]
    if fitting := [name for name in sure or NAMES if name in lying]:
        return fitting[0]
    named = sure or [name for name in NAMES[:-1] if name in names]
    rivals = [name for name in lying if name != WALL or not sure]
    if not named:
        usual = f"{', '.join(NAMES[:-1])} or {NAMES[-1]}"
        raise HayekError(f"there is no red car, which is called {usual}; {HINT.format([*lying, 'B'][0])}")
    if rivals:
        raise HayekError(
            f"car {named[0]} is red by its name, but car {rivals[-1]} lies in the exit row, row {row + 1}; "
            + HINT.format(rivals[-1])
        )
    if named[0] == "R" or named[:2] == ["r", "A"]:
        raise HayekError(f"car {named[0]} may be red, but is not in row {row + 1}; {HINT.format(named[0])}")
    return named[0]


def red_by_name(cars: Sequence[Car], side: int) -> str:
    """In a deck that a run stores, the row has no say."""
    names = {car.name for car in cars}
    return next((name for name in "XAr" if name in names), "X")
