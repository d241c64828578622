"""Take n cars across a river, one at a time, and then say done. `across` rises with progress."""

from random import Random

import hayek
from hayek import Cells, kernel

NEAR, FAR, DECK, BANK = range(hayek.HEADER, hayek.HEADER + 4)


@kernel
def sail(state: Cells) -> int:
    state[BANK] = 1 - state[BANK]
    return 1


@kernel
def board(state: Cells) -> int:
    if state[DECK] or not state[NEAR + state[BANK]]:
        return 0
    state[NEAR + state[BANK]] -= 1
    state[DECK] = 1
    return 1


@kernel
def land(state: Cells) -> int:
    if not state[DECK]:
        return 0
    state[NEAR + state[BANK]] += 1
    state[DECK] = 0
    return 1


@kernel
def done(state: Cells) -> int:
    finished = state[FAR] == state[hayek.SIZE]
    state[hayek.STATUS] = hayek.SOLVED if finished else hayek.FAILED
    state[hayek.POINTS] += state[hayek.SIZE] if finished else 0
    return 1


@kernel
def across(state: Cells) -> int:
    return state[FAR]


@kernel
def waiting(state: Cells) -> int:
    return state[NEAR]


@kernel
def loaded(state: Cells) -> int:
    return state[DECK]


@kernel
def at_far_bank(state: Cells) -> int:
    return state[BANK]


@kernel
def count(state: Cells, group: int) -> int:
    return state[NEAR + group]


@kernel
def mark(state: Cells, group: int, place: int) -> int:
    return 0


class Ferry(hayek.World):
    name = "ferry"
    sizes = (1, 2, 5, 10, 20)
    vocabulary = hayek.Vocabulary(
        [
            hayek.Action("sail", sail),
            hayek.Action("board", board),
            hayek.Action("land", land),
            hayek.Action("done", done, counted=False, final=True),
        ],
        [
            hayek.Sense("across", across),
            hayek.Sense("waiting", waiting),
            hayek.Sense("loaded", loaded, (), hayek.BOOL),
            hayek.Sense("at-far-bank", at_far_bank, (), hayek.BOOL),
        ],
        hayek.TextView(4, ["o"], count, mark),
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        return hayek.new_state([size, 0, 0, rng.randrange(2)], size=size, limit=6 * size)
