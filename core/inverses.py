"""Variation for any language's sequences of actions, in any world that says which moves undo which."""

from collections.abc import Callable, Hashable
from random import Random

from hayek.core.vocabulary import Use, Vocabulary

LONGER = 0.5  # the chance that a random sequence goes on


class Inverter[Step: Hashable]:
    """`step` turns a move into the language's own form. Other steps, such as tests, have no inverse."""

    def __init__(self, vocabulary: Vocabulary, step: Callable[[Use], Step]) -> None:
        self._backwards = {
            step(move): tuple(map(step, reversed(inverse))) for move, inverse in vocabulary.undoing.items()
        }
        self._opposite = {own: inverse[0] for own, inverse in self._backwards.items() if len(inverse) == 1}
        self._steps = list(self._backwards)

    def __bool__(self) -> bool:
        return bool(self._steps)

    def vary(
        self, steps: tuple[Step, ...], rng: Random, donor: Callable[[], tuple[Step, ...]]
    ) -> tuple[Step, ...]:
        """Inverts `steps`, or joins, conjugates or commutes them with a donor's or with random ones."""
        choice = rng.random()
        if choice < 0.1:
            return self.inverse(steps)
        other = donor() if rng.random() < (0.8 if choice < 0.3 else 0.2) else self._random(rng)
        if choice < 0.3:
            return self._joined(steps, other) if rng.random() < 0.5 else self._joined(other, steps)
        return self.conjugate(steps, other) if choice < 0.7 else self.commutator(steps, other)

    def inverse(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """Leaves out the steps that have none."""
        backwards = self._backwards
        return tuple([undo for step in steps for undo in backwards.get(step, ())][::-1])

    def conjugate(self, steps: tuple[Step, ...], setup: tuple[Step, ...]) -> tuple[Step, ...]:
        return self._joined(self._joined(setup, steps), self.inverse(setup))

    def commutator(self, steps: tuple[Step, ...], other: tuple[Step, ...]) -> tuple[Step, ...]:
        return self._joined(steps, self.conjugate(self.inverse(steps), other))

    def _joined(self, left: tuple[Step, ...], right: tuple[Step, ...]) -> tuple[Step, ...]:
        """Steps that undo each other across the seam go."""
        gone, most = 0, min(len(left), len(right))
        while gone < most and self._opposite.get(left[-1 - gone]) == right[gone]:
            gone += 1
        return left[: len(left) - gone] + right[gone:]

    def _random(self, rng: Random) -> tuple[Step, ...]:
        steps = [rng.choice(self._steps)]
        while rng.random() < LONGER:
            steps.append(rng.choice(self._steps))
        return tuple(steps)
