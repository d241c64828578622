"""Instances that the established agents failed, to be dealt again.

Once failures are rare, they cost an agent less than luck does. Dealing them again makes them common.
"""

from collections import deque
from random import Random
from typing import Any

from hayek.core.course import Lesson
from hayek.core.economy.rules import Rules
from hayek.core.lessons import origin, recall
from hayek.core.world import World

KEPT = 100
SECURE_LEVEL = 6  # below it, an economy needs more rewards, not fewer


class Failures:
    def __init__(self, world: World, rules: Rules) -> None:
        self._all_sizes = rules.replay_sizes == "all"
        self._world = world
        self._lessons: deque[Lesson] = deque(maxlen=KEPT if rules.replay else 0)

    def wants(self, topic: int, level: int) -> bool:
        return bool(self._lessons.maxlen) and level >= (SECURE_LEVEL if self._all_sizes else topic)

    def add(self, lesson: Lesson) -> None:
        self._lessons.append(lesson)

    def draw(self, rng: Random) -> Lesson | None:
        """While there are few, they are seldom dealt, so that no agent can live off one."""
        place = int(rng.random() * KEPT)
        return self._lessons[place] if place < len(self._lessons) else None

    def memory(self) -> dict[str, Any]:
        return {
            **origin(self._world),
            "topics": [lesson.topic for lesson in self._lessons],
            "instances": [lesson.instance.tolist() for lesson in self._lessons],
        }

    def restore(self, memory: dict[str, Any]) -> None:
        self._lessons.extend(
            recall(self._world, memory, zip(memory["topics"], memory["instances"], strict=True))
        )
