"""The paper's curriculum: a card keeps the same share of its cars as was solved of its last 100 deals."""

from collections.abc import Sequence
from math import exp
from random import Random
from typing import Any

from hayek.core.course import Course, Lesson
from hayek.worlds.rushhour.lot import lay_out
from hayek.worlds.rushhour.notation import Card

WINDOW = 100
STEEPNESS = 4.06  # of the reward, against the share of cars kept
ALL = (1 << WINDOW) - 1


class CarRemoval(Course):
    """Its level is the mean share of cars kept, in percent."""

    def __init__(self, cards: Sequence[Card], whole_share: float, level: int) -> None:
        self._cards, self._whole_share = cards, whole_share
        self.restore([f"{(1 << min(level, WINDOW)) - 1:x}"] * len(cards))

    def draw(self, rng: Random) -> Lesson:
        """A card dealt whole out of turn is a topic of its own, so that it does not set the card back."""
        number = int(rng.random() * len(self._cards))
        if rng.random() < self._whole_share:
            return Lesson(len(self._cards) + number, self._lesson(number, 1, rng).instance)
        return self._lesson(number, self._outcomes[number].bit_count() / WINDOW, rng)

    def easiest(self, rng: Random) -> Lesson:
        return self._lesson(int(rng.random() * len(self._cards)), 0, rng)

    def _lesson(self, number: int, share: float, rng: Random) -> Lesson:
        board, random_moves = self._cards[number]
        kept = max(1, round(share * len(board.cars)))
        worth = (number + 1) * exp(STEEPNESS * (kept / len(board.cars) - 1))
        return Lesson(number, lay_out(board.thinned(kept, rng), random_moves, worth))

    def record(self, topic: int, solved: bool) -> None:
        if topic < len(self._cards):
            self._solved -= self._outcomes[topic].bit_count()
            self._outcomes[topic] = (self._outcomes[topic] << 1 | solved) & ALL
            self._count(self._solved + self._outcomes[topic].bit_count())

    def memory(self) -> Any:
        return [f"{bits:x}" for bits in self._outcomes]

    def restore(self, memory: Any) -> None:
        """The deck may have been changed by hand, and then the records are of no use."""
        if len(memory) == len(self._cards):
            self._outcomes = [int(bits, 16) for bits in memory]
            self._count(sum(bits.bit_count() for bits in self._outcomes))

    def _count(self, solved: int) -> None:
        self._solved: int = solved
        self.level = max(1, solved // len(self._cards))
