"""Move a tower of n discs from peg 0 to peg 2, never a disc onto a smaller, in twice the fewest moves.

Each size has one instance, and no sense rises steadily with progress.
"""

from random import Random

import hayek
from hayek import Cells, kernel

PEGS = hayek.HEADER  # each disc's, from the smallest
PEG = hayek.Number(0, 2)
MOST = 6


@kernel
def top(state: Cells, peg: int) -> int:
    """From 1 for the smallest disc; 0 if there is none."""
    for disc in range(state[hayek.SIZE]):
        if state[PEGS + disc] == peg:
            return disc + 1
    return 0


@kernel
def height(state: Cells, peg: int) -> int:
    count = 0
    for disc in range(state[hayek.SIZE]):
        count += state[PEGS + disc] == peg
    return count


@kernel
def move(state: Cells, source: int, target: int) -> int:
    disc = top(state, source)
    if not disc or not 0 <= target <= 2 or 0 < top(state, target) <= disc:
        return 0
    state[PEGS + disc - 1] = target
    if height(state, 2) == state[hayek.SIZE]:
        state[hayek.STATUS] = hayek.SOLVED
        state[hayek.POINTS] += state[hayek.SIZE]
    return 1


@kernel
def disc_at(state: Cells, peg: int, place: int) -> int:
    for disc in range(state[hayek.SIZE]):
        if state[PEGS + disc] == peg:
            if place == 0:
                return disc
            place -= 1
    return 0


class Hanoi(hayek.World):
    name = "hanoi"
    sizes, max_size = (1, 2, 3, 4), MOST
    vocabulary = hayek.Vocabulary(
        [hayek.Action("move", move, [PEG, PEG])],
        [
            hayek.Sense("top", top, [PEG], hayek.Number(0, MOST)),
            hayek.Sense("height", height, [PEG], hayek.Number(0, MOST)),
        ],
        hayek.TextView(3, list("abcdef"), height, disc_at),
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        return hayek.new_state([0] * size, size=size, limit=2 ** (size + 1))
