"""The World contract."""

from abc import ABC, abstractmethod
from random import Random
from typing import Any

from hayek.core.drawing import label, picture, tile
from hayek.core.errors import HayekError
from hayek.core.plugin import Plugin
from hayek.core.state import HEADER, SOLVED, STATUS, State
from hayek.core.vocabulary import Use, Vocabulary


class World(Plugin, ABC):
    """A family of problems. Only `name`, `vocabulary` and `deal` have no default."""

    vocabulary: Vocabulary
    #: The sizes, ascending, on which populations are validated and evaluated.
    sizes: tuple[int, ...] = (1, 2, 3, 5, 8)
    #: The largest instance that may be dealt or read.
    max_size: int = 1000
    #: Whether coming back to a state is ordinary play, so that no rule may forbid it.
    revisits: bool = False

    def __init__(self, options: Any = None) -> None:
        self.options = self.Options() if options is None else options

    @abstractmethod
    def deal(self, size: int, rng: Random) -> State:
        """A random instance, built with `new_state`. Size 1 should fall to luck: learning starts there."""

    def worth(self, state: State) -> float:
        """The money that one of this instance's points is worth."""
        return 1.0

    def top_reward(self, size: int) -> float:
        """The most that an instance of this size can pay."""
        return float(size)

    def measure(self, state: State) -> dict[str, float]:
        """Named figures for a finished instance. Validation ranks by the first, which runs from 0 to 1."""
        return {"solved": float(state[STATUS] == SOLVED)}

    def read(self, line: str) -> State:
        """An instance as users write it. Raises HayekError if it is malformed or impossible."""
        raise HayekError(f"the {self.name} world cannot read instances: it has no `read` method")

    def write(self, state: State) -> str:
        """A state on one line."""
        if self.vocabulary.text is None:
            return " ".join(map(str, state[HEADER:]))
        gap = " " if any(len(symbol) > 1 for symbol in self.vocabulary.text.alphabet) else ""
        return "".join(f"({gap.join(group)})" for group in self.groups(state))

    def write_move(self, move: Use) -> str:
        return str(move)

    def draw(self, state: State) -> str:
        """A state for the terminal."""
        return self.write(state)

    def svg(self, state: State) -> str:
        """A state for reports and notebooks: by default, a row of tiles for each group of the text."""
        groups, text = self.groups(state), self.vocabulary.text
        if text is None:
            line = self.write(state)
            return picture(1 + len(line) / 3, 1, [label(0.5 + len(line) / 6, 0, line)])
        shapes = [label(0.5, row, str(row)) for row in range(len(groups))]
        for row, group in enumerate(groups):
            shapes += [tile(1 + at, row, name, text.alphabet.index(name)) for at, name in enumerate(group)]
        return picture(1 + max(map(len, groups)), len(groups), shapes)

    def groups(self, state: State) -> list[list[str]]:
        """The text view of a state; empty if the world has none."""
        text = self.vocabulary.text
        if text is None:
            return []
        return [
            [text.alphabet[text.symbol(state, group, place)] for place in range(text.length(state, group))]
            for group in range(text.groups)
        ]
