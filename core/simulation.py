"""The world as a language in plain Python sees it."""

from collections.abc import Sequence

from hayek.core.relations import NOW, PER_PREDICATE, bookmark, rewind
from hayek.core.state import RUNNING, SIZE, STATUS, Cells
from hayek.core.vocabulary import TEXT_LENGTH, TEXT_SYMBOL, Call, Use, Vocabulary


class OutOfSteps(Exception):
    """The program used the world too often, and does not bid."""


class Simulation:
    """A private copy of the state. Each use of it is a step, and steps are limited and taxed."""

    def __init__(self, vocabulary: Vocabulary, call: Call, state: Cells) -> None:
        self._vocabulary, self._call, self._state = vocabulary, call, state
        self.size = state[SIZE]
        self.steps = 0

    @property
    def running(self) -> bool:
        return self._state[STATUS] == RUNNING

    def act(self, move: Use) -> bool:
        """Makes one of `vocabulary.moves`, and says whether it was possible."""
        return bool(self.sense(move))

    def sense(self, reading: Use) -> int:
        """Takes one of `vocabulary.readings`."""
        self._step()
        number, a, b, c = reading.encoded
        return self._call(number, self._state, a, b, c)

    def text(self) -> list[list[int]]:
        """The text view: for each group, its symbols as indices into the alphabet."""
        self._step()
        call, state, text = self._call, self._state, self._vocabulary.text
        return [
            [
                call(TEXT_SYMBOL, state, group, place, 0)
                for place in range(call(TEXT_LENGTH, state, group, 0, 0))
            ]
            for group in range(text.groups if text else 0)
        ]

    def facts(self, predicate: int, aspect: int = NOW) -> list[tuple[int, ...]]:
        """The relational view: the objects of each fact of one of its predicates."""
        self._step()
        view = self._vocabulary.relations
        known = view and 0 <= predicate < len(view.predicates) and 0 <= aspect < PER_PREDICATE
        return list(view.facts(self._state, predicate, aspect)) if view and known else []

    def take(self, schema: int, objects: Sequence[int]) -> bool:
        """The relational view: takes one of its schemas with these objects, and says whether it could."""
        self._step()
        view, state = self._vocabulary.relations, self._state
        if not (view and 0 <= schema < len(view.schemas) and len(objects) == len(view.schemas[schema].takes)):
            return False
        mark = bookmark(state)
        if not (taken := view.kernels.take(self._call, state, schema, list(objects))):
            rewind(state, mark)
        return bool(taken)

    def _step(self) -> None:
        self.steps += 1
        if self.steps > 1000 + 200 * self.size:
            raise OutOfSteps
