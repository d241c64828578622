"""Variation for any language's sequences of actions, in any world that says which moves undo which.

A step is the number of one of the world's moves, or a negative number for anything else, such as a test.
"""

from collections.abc import Callable, Hashable
from itertools import accumulate
from random import Random
from typing import Any

from hayek.core.kernels.primitives import chance, roll, routine
from hayek.core.state import Cells
from hayek.core.vocabulary import Use, Vocabulary

LONGER = 0.5  # the chance that a random sequence goes on
LONGEST_DRAWN = 16


def undoing_table(vocabulary: Vocabulary) -> list[int]:
    """How many moves there are, where each one's inverse begins and the last ends, and then the inverses."""
    numbers = {move: number for number, move in enumerate(vocabulary.moves)}
    inverses = [[numbers[undo] for undo in vocabulary.undoing.get(move, ())] for move in numbers]
    starts = accumulate(map(len, inverses), initial=len(numbers) + 2)
    return [len(numbers), *starts, *(undo for inverse in inverses for undo in inverse)]


@routine
def rearrange(
    dice: Cells, undoing: Cells, steps: Cells, other: Cells, counts: tuple[int, int], out: Cells, room: int
) -> int:
    """Of `steps` A, and B, which is `other` or random: A', AB, BA, BAB' or ABA'B'. Returns its length."""
    choice, (own, theirs), end = roll(dice, 100), counts, 0
    if not theirs or not chance(dice, 0.8 if choice < 30 else 0.2):
        theirs = 0
        while not theirs or (theirs < LONGEST_DRAWN and chance(dice, LONGER)):
            move = roll(dice, undoing[0])
            while undoing[1 + move] == undoing[2 + move]:
                move = roll(dice, undoing[0])
            other[theirs], theirs = move, theirs + 1
    # A digit a piece, the last one first: 1 is A, 2 is B, 3 is A' and 4 is B'.
    pieces = 3 if choice < 10 else 21 if choice < 20 else 12 if choice < 30 else 412 if choice < 70 else 4321
    while pieces and end >= 0:
        piece, pieces = pieces % 10, pieces // 10
        end = append(
            undoing, steps if piece % 2 else other, own if piece % 2 else theirs, piece > 2, out, end, room
        )
    return max(end, 0)


@routine
def append(undoing: Cells, steps: Cells, count: int, backwards: bool, out: Cells, end: int, room: int) -> int:
    """Steps that undo each other across the seam go. Backwards, so do the steps that have no inverse."""
    seam = True
    for place in range(count):
        step = steps[count - 1 - place if backwards else place]
        if backwards and step < 0:
            continue
        for at in range(undoing[1 + step] if backwards else 0, undoing[2 + step] if backwards else 1):
            new, last = undoing[at] if backwards else step, out[end - 1] + 0 if end else -1
            seam = seam and last >= 0 and undoing[2 + last] == undoing[1 + last] + 1
            seam = seam and undoing[undoing[1 + last]] == new
            if end == room:
                return -1
            out[end], end = new, end - 1 if seam else end + 1
    return end


class Inverter[Step: Hashable]:
    """For a language with programs of its own. `step` turns a move into the language's form."""

    def __init__(self, vocabulary: Vocabulary, step: Callable[[Use], Step]) -> None:
        self._undoing = undoing_table(vocabulary)
        self._steps = list(map(step, vocabulary.moves)) if vocabulary.undoing else []
        self._numbers = {own: number for number, own in enumerate(self._steps)}

    def __bool__(self) -> bool:
        return bool(self._steps)

    def vary(
        self, steps: tuple[Step, ...], rng: Random, donor: Callable[[], tuple[Step, ...]]
    ) -> tuple[Step, ...]:
        """Inverts `steps`, or joins, conjugates or commutes them with a donor's or with random ones."""
        if not self:
            return steps
        both, count = steps + donor(), len(steps)
        numbers = [self._numbers.get(step, -1 - place) for place, step in enumerate(both)]
        room = (len(both) + LONGEST_DRAWN) * len(self._undoing)
        dice: Any = [rng.getrandbits(31)] * 16
        other, out = numbers[count:] + [0] * LONGEST_DRAWN, [0] * room
        length = rearrange(dice, self._undoing, numbers, other, (count, len(both) - count), out, room)
        return tuple(self._steps[number] if number >= 0 else both[-1 - number] for number in out[:length])
