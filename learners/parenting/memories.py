"""Numbers every memory that an agent can have: the present perception, then the steps that led to it."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from hayek.core.errors import HayekError
from hayek.core.kernels.primitives import kernel
from hayek.core.state import Cells
from hayek.core.vocabulary import Call, Sense, Use, Vocabulary

MAX_MEMORIES = 20_000

Perceive = Callable[[Cells], int]


class Memories:
    def __init__(self, vocabulary: Vocabulary, length: int) -> None:
        self.length, self._moves, self._present = length, vocabulary.moves, vocabulary.readings
        self._past = remembered(vocabulary)
        self.perceptions = prod(len(reading.gives.values) for reading in self._present)
        #: Of one step back: a move, and what was perceived before it.
        self.steps = len(self._moves) * prod(len(reading.gives.values) for reading in self._past)
        self.count = self.perceptions * self.steps ** (length - 1)
        if self.count > MAX_MEMORIES:
            cause = (
                "this world's perception is too large"
                if self.perceptions > MAX_MEMORIES
                else f"memory={length} is too long"
            )
            count = f"{self.count:,}" if self.count < 10**15 else "countless"
            raise HayekError(f"{cause}: a table would need {count} entries, and {MAX_MEMORIES:,} fit")
        #: The first reading runs along a row.
        self.width = len(self._present[0].gives.values)

    def labels(self) -> list[str]:
        """For each row."""
        digits = [_values(reading, "") for reading in self._present[1:]]
        for back in range(1, self.length):
            digits += [
                [f"{move}{_ago(back)}" for move in self._moves],
                *(_values(r, _ago(back)) for r in self._past),
            ]
        return [", ".join(words) or "all" for words in product(*reversed(digits))]


def remembered(vocabulary: Vocabulary) -> list[Use]:
    """The readings worth remembering: the others follow from the present and the moves made."""
    return [
        reading
        for reading in vocabulary.readings
        if isinstance(reading.word, Sense) and not reading.word.traceable
    ]


def _values(reading: Use, suffix: str) -> list[str]:
    return [f"{reading}={reading.gives.write(value)}{suffix}" for value in reading.gives.values]


def _ago(back: int) -> str:
    return f" {back} ago"


def link_perception(call: Call, readings: Sequence[Use]) -> Perceive:
    """The readings as the digits of one number, the first lowest. Each is held within its usual range."""
    if not readings:
        return kernel(lambda state: 0)
    (number, a, b, c), values = readings[0].encoded, readings[0].gives.values
    low, base, rest = values[0], len(values), link_perception(call, readings[1:])
    return kernel(
        lambda state: min(max(call(number, state, a, b, c) - low, 0), base - 1) + base * rest(state)
    )
