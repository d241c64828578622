"""The cells of the foraging world and the kernels on them.

Only `tick` reads the dice and the patches' places. Every cell is a counter, so they are in no hash that a
program's own dice come from either. So no simulation can tell where food will fall.
"""

from collections.abc import Sequence
from functools import cache

from hayek.core.kernels.primitives import kernel, scrambled
from hayek.core.state import (
    AUCTIONS,
    FAILED,
    HEADER,
    LIMIT,
    MOVES,
    POINTS,
    SCENERY,
    SIZE,
    SOLVED,
    STATUS,
    Cells,
    State,
    new_state,
)
from hayek.core.vocabulary import Primitive
from hayek.worlds.forage.patches import Patch

# After CORNERS come each patch's x and y. The scenery is a map of the whole grid for each patch.
X, Y, ATE, LUCK, THROW, ROUND, WIDTH, HEIGHT, DRIFT, CORNERS = range(HEADER, HEADER + 10)

WAYS = ("east", "south", "west", "north", "halt")
CERTAIN = 2**30


def maps_of(width: int, height: int, patches: Sequence[Patch]) -> list[int]:
    maps = [0] * (width * height * len(patches))
    for number, patch in enumerate(patches):
        for y, row in enumerate(patch.chances, number * height):
            maps[y * width : y * width + len(row)] = [round(chance * CERTAIN) for chance in row]
    return maps


def lay_out(width: int, height: int, alpha: float, patches: Sequence[Patch]) -> State:
    """An instance that has yet to `begin`."""
    corners = [place for patch in patches for place in (patch.x, patch.y)]
    cells = [0] * (WIDTH - HEADER) + [width, height, round(alpha * CERTAIN), *corners]
    return new_state(cells, size=0, limit=0, scenery=maps_of(width, height, patches), counters=len(cells))


def begin(field: State, place: tuple[int, int], rounds: int, luck: int) -> State:
    state = field[:]
    state[X], state[Y] = place
    state[SIZE], state[LIMIT], state[AUCTIONS], state[LUCK] = rounds, rounds, rounds + 1, luck
    state[THROW] = scrambled(luck)
    return state


@kernel
def shift(state: Cells, at: int, way: int) -> None:
    """Moves the x and y that are in the cells from `at` on."""
    axis, forward = way & 1, 1 - (way & 2) - (way >> 2)  # by the order of WAYS
    place, length = state[at + axis] + forward, state[WIDTH + axis]
    state[at + axis] = length - 1 if place < 0 else 0 if place == length else place


@kernel
def go(state: Cells, way: int) -> int:
    """One action a round."""
    if state[MOVES]:
        return 0
    shift(state, X, way)
    return 1


@kernel
def chance_of_food(state: Cells, patch: int, x: int, y: int) -> int:
    width, height, corner = state[WIDTH], state[HEIGHT], CORNERS + 2 * patch
    row, column = y - state[corner + 1], x - state[corner]
    row, column = row + (height & row >> 63), column + (width & column >> 63)
    return state[state[SCENERY] + (patch * height + row) * width + column]


@cache
def ticker(patches: int) -> Primitive:
    """With their number a constant, the loops over patches are compiled away."""
    return kernel(lambda state: tick(state, patches))


@kernel
def tick(state: Cells, patches: int) -> int:
    """The dice depend on the round and the square alone, so all who live one instance meet the same food."""
    state[ROUND] += 1
    dice = state[THROW] = (state[THROW] * 0x2C9277B5 + 0x3C6EF373) & CERTAIN - 1
    if dice < state[DRIFT]:
        for patch in range(patches):
            shift(state, CORNERS + 2 * patch, scrambled(dice + patch) >> 29)
    x, y, ate = state[X], state[Y], 0
    for patch in range(patches):
        # Each patch and square takes its own odd multiple of the dice, which is as even as they are.
        throw = dice * (2 * ((patch << 16) + (y << 8) + x) + 0x2C1B3C6D) & CERTAIN - 1
        ate |= throw < chance_of_food(state, patch, x, y)
    state[ATE] = ate
    state[POINTS] += ate
    if state[ROUND] >= state[SIZE]:
        state[STATUS] = SOLVED if state[POINTS] else FAILED
    return 1


@kernel
def column(state: Cells) -> int:
    return state[X]


@kernel
def row(state: Cells) -> int:
    return state[Y]


@kernel
def has_eaten(state: Cells) -> int:
    return state[ATE]


@kernel
def group_length(state: Cells, group: int) -> int:
    """Each of x, y and whether it ate is that many marks."""
    return state[X + group]


@kernel
def mark(state: Cells, group: int, at: int) -> int:
    return 0
