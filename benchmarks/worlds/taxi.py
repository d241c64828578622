"""Fetch a passenger and set them down at their destination, on an open grid with sides of n + 1.

No sense rises with progress.
"""

from random import Random

import hayek
from hayek import Cells, kernel

X, Y, ABOARD, FROM_X, FROM_Y, TO_X, TO_Y = range(hayek.HEADER, hayek.HEADER + 7)
WAY = hayek.Choice("way", ("west", "east", "north", "south"))


@kernel
def drive(state: Cells, way: int) -> int:
    place = state[X + way // 2] + (1 if way % 2 else -1)
    if not 0 <= place <= state[hayek.SIZE]:
        return 0
    state[X + way // 2] = place
    return 1


@kernel
def pick_up(state: Cells) -> int:
    if state[ABOARD] or state[X] != state[FROM_X] or state[Y] != state[FROM_Y]:
        return 0
    state[ABOARD] = 1
    return 1


@kernel
def set_down(state: Cells) -> int:
    if not state[ABOARD] or state[X] != state[TO_X] or state[Y] != state[TO_Y]:
        return 0
    state[hayek.STATUS] = hayek.SOLVED
    state[hayek.POINTS] += state[hayek.SIZE]
    return 1


@kernel
def squares_to_go(state: Cells, way: int) -> int:
    gap = state[(TO_X if state[ABOARD] else FROM_X) + way // 2] - state[X + way // 2]
    return max(0, gap if way % 2 else -gap)


@kernel
def stop_lies(state: Cells, way: int) -> int:
    return int(squares_to_go(state, way) > 0)


@kernel
def aboard(state: Cells) -> int:
    return state[ABOARD]


@kernel
def square(state: Cells, way: int, place: int) -> int:
    return 0


class Taxi(hayek.World):
    name = "taxi"
    sizes = (1, 2, 4, 8, 16)
    vocabulary = hayek.Vocabulary(
        [
            hayek.Action("drive", drive, [WAY]),
            hayek.Action("pick-up", pick_up),
            hayek.Action("set-down", set_down),
        ],
        [
            hayek.Sense("stop-lies", stop_lies, [WAY], hayek.BOOL),
            hayek.Sense("aboard", aboard, (), hayek.BOOL),
        ],
        hayek.TextView(4, ["o"], squares_to_go, square),
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        x, y, *stops = (rng.randint(0, size) for _ in range(6))
        return hayek.new_state([x, y, 0], scenery=stops, size=size, limit=6 * size + 4)
