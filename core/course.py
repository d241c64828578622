"""The order in which a learner meets a world's instances."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from hayek.core.state import State


class Lesson(NamedTuple):
    #: What the course keeps its records by, such as a size or a card.
    topic: int
    instance: State


class Course(ABC):
    #: How far the learner has come, from 1 up.
    level: int = 1

    @abstractmethod
    def draw(self, rng: Random) -> Lesson: ...

    def easiest(self, rng: Random) -> Lesson:
        """For a learner that has yet to earn anything."""
        return self.draw(rng)

    def record(self, topic: int, solved: bool) -> None:
        """Takes in how a lesson went, if nothing on trial took part in it."""
        return

    def memory(self) -> Any:
        """What resuming needs, as JSON data."""
        return None

    def restore(self, memory: Any) -> None:
        return


class OneSize(Course):
    def __init__(self, deal: Callable[[int, Random], State], size: int) -> None:
        self._deal, self._size = deal, size

    def draw(self, rng: Random) -> Lesson:
        return Lesson(self._size, self._deal(self._size, rng))
