"""Deals larger instances as a learner masters smaller ones."""

from collections import defaultdict
from random import Random
from typing import Any

from attrs import frozen

from hayek.core.course import Course, Lesson
from hayek.core.kernels.primitives import kernel
from hayek.core.options import Value, setting
from hayek.core.world import World


@frozen
class Pace:
    """A learner's options inherit these."""

    max_size: int = setting(200, "The largest instance that training deals.", low=1)
    reach: float = setting(1.2, "Sizes are drawn from 1 to 2 + reach * level.", low=1, high=100, tune=(1, 5))
    skew: float = setting(
        1.0, "At 1 they are drawn evenly; above it, small ones more often.", low=1, high=10, tune=(1, 4)
    )
    window: int = setting(
        20, "How many recent instances of each size the curriculum reads.", low=1, high=10**4, tune=(10, 200)
    )
    promote_at: float = setting(0.75, "The level rises when success at it is above this ...", high=1)
    promote_next: float = setting(0.3, "... and success one size up is above this.", high=1)
    demote_at: float = setting(0.25, "The level falls when success at it is below this ...", high=1)
    demote_previous: float = setting(0.7, "... and success one size down is below this.", high=1)


#: The paper's spread of sizes, for whoever must undo the wider one that suits a language.
EVEN_SIZES: dict[str, Value] = {"reach": Pace().reach, "skew": Pace().skew}


def course_for(world: World, pace: Pace, level: int) -> Course:
    return world.course(level) or Curriculum(pace, world, level)


@kernel
def size_at(chance: float, skew: float, top: int) -> int:
    return 1 + int(chance**skew * top)


class Curriculum(Course):
    def __init__(self, rules: Pace, world: World, level: int) -> None:
        self._rules, self._world = rules, world
        self._largest = min(rules.max_size, world.max_size)
        self.level = max(1, min(level, self._largest))
        # By size, the latest outcomes as bits. Sizes up to a given level start out as mastered.
        self._all = (1 << rules.window) - 1
        self._outcomes = defaultdict(int, dict.fromkeys(range(1, self.level), self._all))

    def draw(self, rng: Random) -> Lesson:
        size = size_at(rng.random(), self._rules.skew, self.top)
        return Lesson(size, self._world.deal(size, rng))

    def level_paying(self, reward: float) -> int:
        """The lowest level, up to the present one, at which an instance can pay this much."""
        levels = range(1, self.level)
        return next(
            (level for level in levels if self._world.top_reward(self._top(level)) >= reward), self.level
        )

    @property
    def top(self) -> int:
        """The largest size that is dealt now."""
        return self._top(self.level)

    def _top(self, level: int) -> int:
        return min(2 + int(self._rules.reach * level), self._largest)

    def easiest(self, rng: Random) -> Lesson:
        return Lesson(1, self._world.deal(1, rng))

    def record(self, topic: int, solved: bool) -> None:
        self._outcomes[topic] = (self._outcomes[topic] << 1 | solved) & self._all
        rules, level = self._rules, self.level
        here = self._success(level)
        if here > rules.promote_at and self._success(level + 1) > rules.promote_next:
            self.level = min(level + 1, self._largest)
        elif here < rules.demote_at and level > 1 and self._success(level - 1) < rules.demote_previous:
            self.level = level - 1

    def _success(self, size: int) -> float:
        return self._outcomes[size].bit_count() / self._rules.window

    def memory(self) -> list[Any]:
        return [[size, f"{bits:x}"] for size, bits in sorted(self._outcomes.items()) if bits]

    def restore(self, memory: list[Any]) -> None:
        self._outcomes = defaultdict(int, {size: int(bits, 16) & self._all for size, bits in memory})
