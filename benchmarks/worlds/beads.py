"""Sort a row of n + 1 beads, white before black, by swapping the two under a cursor. Then say done.

`in-place` rises with progress.
"""

from random import Random

import hayek
from hayek import Cells, kernel

CURSOR, ROW = hayek.HEADER, hayek.HEADER + 1
SIDE = hayek.Choice("side", ("left", "right"))
COLOUR = hayek.Choice("colour", ("white", "black"))


@kernel
def step(state: Cells, side: int) -> int:
    place = state[CURSOR] + (1 if side else -1)
    if not 0 <= place < state[hayek.SIZE]:
        return 0
    state[CURSOR] = place
    return 1


@kernel
def swap(state: Cells) -> int:
    at = ROW + state[CURSOR]
    state[at], state[at + 1] = state[at + 1], state[at]
    return 1


@kernel
def in_place(state: Cells) -> int:
    beads, black, count = state[hayek.SIZE] + 1, 0, 0
    for place in range(beads):
        black += state[ROW + place]
    for place in range(beads):
        count += state[ROW + place] == (place >= beads - black)
    return count


@kernel
def done(state: Cells) -> int:
    is_sorted = in_place(state) > state[hayek.SIZE]
    state[hayek.STATUS] = hayek.SOLVED if is_sorted else hayek.FAILED
    state[hayek.POINTS] += state[hayek.SIZE] if is_sorted else 0
    return 1


@kernel
def bead(state: Cells, side: int) -> int:
    return state[ROW + state[CURSOR] + side]


@kernel
def beads_on(state: Cells, side: int) -> int:
    return state[hayek.SIZE] - state[CURSOR] if side else state[CURSOR] + 1


@kernel
def at_end(state: Cells, side: int) -> int:
    return int(beads_on(state, side) == 1)


@kernel
def bead_at(state: Cells, side: int, place: int) -> int:
    return state[ROW + place + (state[CURSOR] + 1 if side else 0)]


class Beads(hayek.World):
    name = "beads"
    sizes, max_size = (1, 2, 4, 6, 10), 40
    vocabulary = hayek.Vocabulary(
        [
            hayek.Action("step", step, [SIDE]),
            hayek.Action("swap", swap),
            hayek.Action("done", done, counted=False, final=True),
        ],
        [
            hayek.Sense("bead", bead, [SIDE], COLOUR),
            hayek.Sense("at-end", at_end, [SIDE], hayek.BOOL),
            hayek.Sense("in-place", in_place),
        ],
        hayek.TextView(2, ["w", "b"], beads_on, bead_at),
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        row = [0, 1, *rng.choices((0, 1), k=size - 1)]
        while row == sorted(row):
            rng.shuffle(row)
        return hayek.new_state([0, *row], size=size, limit=2 * size * size + 2)
