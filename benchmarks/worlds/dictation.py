"""Write down a word of n letters as it is read out. One wrong letter fails. No sense rises with progress."""

from random import Random

import hayek
from hayek import Cells, kernel

WRITTEN, WORD = hayek.HEADER, hayek.HEADER + 1
LETTER = hayek.Choice("letter", ("a", "b", "c", "d"))


@kernel
def letters_left(state: Cells, group: int) -> int:
    return state[hayek.SIZE] - state[WRITTEN]


@kernel
def letter_at(state: Cells, group: int, place: int) -> int:
    return state[WORD + min(state[WRITTEN] + place, state[hayek.SIZE] - 1)]


@kernel
def heard(state: Cells) -> int:
    return letter_at(state, 0, 0)


@kernel
def write(state: Cells, letter: int) -> int:
    if letter != heard(state):
        state[hayek.STATUS] = hayek.FAILED
        return 1
    state[WRITTEN] += 1
    if state[WRITTEN] == state[hayek.SIZE]:
        state[hayek.STATUS] = hayek.SOLVED
        state[hayek.POINTS] += state[hayek.SIZE]
    return 1


class Dictation(hayek.World):
    name = "dictation"
    sizes = (1, 2, 5, 10, 20)
    vocabulary = hayek.Vocabulary(
        [hayek.Action("write", write, [LETTER])],
        [hayek.Sense("heard", heard, (), LETTER)],
        hayek.TextView(1, LETTER.names, letters_left, letter_at),
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        return hayek.new_state([0], scenery=rng.choices(LETTER.values, k=size), size=size, limit=size)
