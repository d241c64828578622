"""What a meaning is handed: a part of a program, which runs when called. `compiled_parts` is its twin."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from hayek.core.kernels.nodes import RULE, VALUE, children, is_named
from hayek.core.kernels.primitives import onward, real_at, roll, whole
from hayek.core.state import MOVES, SIZE, Cells

#: The counters of one run. Rules below LEAVES only hold a value, and so need no call.
STEPS_LEFT, LEAVES, LAST_SLOT = range(3)
COUNTERS = 8  # compiled, the rest of the run follows them


class Abstained(Exception):
    """The program gives up, or has run out of steps, and does not bid."""


class Meaning(NamedTuple):
    function: Callable[..., Any]
    #: Whether it takes `run` first, and how many children after that.
    takes_run: bool
    children: int


class Meanings(tuple[Meaning, ...]):
    """By rule."""


class Part:
    """Calling one gives a float. A list is a part too: calling it runs its items and gives their sum."""

    is_kernel = True
    __slots__ = ("counters", "meanings", "memory", "node", "state")

    def __init__(self, node: Cells, state: Cells, counters: Any, memory: Any, meanings: Meanings) -> None:
        self.node, self.state = node, state
        self.counters: list[int] = counters
        self.memory: list[float] = memory
        self.meanings = meanings

    def __call__(self) -> float:
        self.counters[STEPS_LEFT] -= 1
        if self.counters[STEPS_LEFT] < 0:
            raise Abstained
        return real_at(self.node, VALUE) if self.node[RULE] < self.counters[LEAVES] else perform(self)

    def __iter__(self) -> Iterator[Part]:
        return map(self.at, children(self.node, 0))

    def at(self, words: int) -> Part:
        """The part that begins that far into this one."""
        return Part(onward(self.node, words), self.state, self.counters, self.memory, self.meanings)

    def __len__(self) -> int:
        count = 0
        for _ in self:
            count += 1
        return count

    def __getitem__(self, place: float) -> Part:
        """Past either end, the program does not bid."""
        left = whole(place)
        for item in self:
            if left == 0:
                return item
            left -= 1
        raise Abstained

    def is_a(self, name: str) -> bool:
        """Whether this part is of the rule with that name."""
        return is_named(self.node, 0, name)

    # The run that it belongs to

    @property
    def size(self) -> int:
        return self.state[SIZE]

    @property
    def acted(self) -> bool:
        return self.state[MOVES] > 0

    def get(self, slot: float) -> float:
        """Slots wrap round, so no number is out of range."""
        return self.memory[whole(slot) & self.counters[LAST_SLOT]]

    def set(self, slot: float, value: float) -> float:
        self.memory[whole(slot) & self.counters[LAST_SLOT]] = value * 1.0
        return value * 1.0

    def roll(self, sides: int) -> int:
        return roll(self.state, sides)

    def abstain(self) -> None:
        raise Abstained


def perform(part: Part) -> float:
    function, takes_run, count = part.meanings[part.node[RULE]]
    return float(function(*[part] * takes_run, *(part if count else ())) or 0)


def attempt(part: Part, otherwise: float) -> float:
    """Runs a whole program. Compiled or not, one that divides by zero, or the like, does not bid."""
    try:
        return perform(part)
    except Abstained, ArithmeticError, IndexError, ValueError:
        return otherwise
