"""Move a tower of n discs from peg 0 to peg 2, never a disc onto a smaller, in about twice the fewest moves.

An instance is written as its pegs, each from the top: `(abc)()()`, where `a` is the smallest disc.
No sense rises steadily with progress.
"""

import re
from random import Random

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.kernels.primitives import kernel
from hayek.core.options import setting
from hayek.core.plugin import hookimpl
from hayek.core.state import HEADER, POINTS, SIZE, SOLVED, STATUS, Cells, State, new_state
from hayek.core.vocabulary import Action, Number, Sense, TextView, Vocabulary
from hayek.core.world import World

PEGS = HEADER  # each disc's, from the smallest
DISCS = "abcdef"
PEG, COUNT = Number(0, 2), Number(0, len(DISCS))


@kernel
def top(state: Cells, peg: int) -> int:
    for disc in range(state[SIZE]):
        if state[PEGS + disc] == peg:
            return disc + 1
    return 0


@kernel
def height(state: Cells, peg: int) -> int:
    count = 0
    for disc in range(state[SIZE]):
        count += state[PEGS + disc] == peg
    return count


@kernel
def move(state: Cells, source: int, target: int) -> int:
    disc = top(state, source)
    if not disc or not 0 <= target <= 2 or 0 < top(state, target) <= disc:
        return 0
    state[PEGS + disc - 1] = target
    if height(state, 2) == state[SIZE]:
        state[STATUS] = SOLVED
        state[POINTS] += state[SIZE]
    return 1


@kernel
def disc_at(state: Cells, peg: int, place: int) -> int:
    for disc in range(state[SIZE]):
        if state[PEGS + disc] == peg:
            if place == 0:
                return disc
            place -= 1
    return 0


@frozen
class HanoiOptions:
    scattered: bool = setting(False, "Deal each disc to a random peg, and not as one tower on peg 0.")


class Hanoi(World):
    """Move a tower of discs to the last peg."""

    name = "hanoi"
    Options = HanoiOptions
    options: HanoiOptions
    sizes, max_size = (1, 2, 3, 4), len(DISCS)
    trained_on = True
    vocabulary = Vocabulary(
        [Action("move", move, [PEG, PEG], doc="Moves the top disc of one peg to another.")],
        [
            Sense("top", top, [PEG], COUNT, doc="The peg's top disc, from 1 for the smallest; 0 if none."),
            Sense("height", height, [PEG], COUNT, doc="How many discs the peg has."),
        ],
        TextView(3, DISCS, height, disc_at),
    )

    def deal(self, size: int, rng: Random) -> State:
        while True:
            pegs = [rng.randrange(3) if self.options.scattered else 0 for _ in range(size)]
            if min(pegs) < 2:
                return _lay_out(pegs)

    def read(self, line: str) -> State:
        found = re.fullmatch(r"\(([a-z]*)\)" * 3, "".join(line.partition("#")[0].lower().split()))
        if not found:
            raise HayekError("expected three pegs, each from its top disc down, such as (abc)()()")
        pegs = {disc: peg for peg, discs in enumerate(found.groups()) for disc in discs}
        if not pegs or "".join(sorted("".join(found.groups()))) != DISCS[: len(pegs)]:
            raise HayekError(f"the discs must be the first few of {DISCS}, each once")
        if any(list(discs) != sorted(discs) for discs in found.groups()):
            raise HayekError("a disc lies on a smaller one; write each peg from the top, as in (abc)")
        return _lay_out([pegs[disc] for disc in sorted(pegs)])

    def needs_no_moves(self, instance: State) -> bool:
        return height(instance, 2) == instance[SIZE]


def _lay_out(pegs: list[int]) -> State:
    return new_state(pegs, size=len(pegs), limit=2 ** (len(pegs) + 1))


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Hanoi]
