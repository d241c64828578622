"""Deals the training tasks, the easiest first, as far as a level that follows success."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any

from hayek.core.course import Course, Lesson
from hayek.core.state import State
from hayek.worlds.pddl.model import Task

STARTERS = 6  # lessons of one goal each, which come first, so that luck can earn the first reward
ORDERS = 4  # in which a task's facts are dealt, so that no policy leans on one
REACH = 2  # lessons beyond the level
RATE, RISE, FALL = 0.1, 0.7, 0.4


class Syllabus:
    """The lessons, each laid out when it is first dealt."""

    def __init__(self, tasks: Sequence[Task], lay_out: Callable[[Task], State]) -> None:
        self._tasks, self._lay_out = [*map(_starter, range(STARTERS), tasks, strict=False), *tasks], lay_out
        self.instance = cache(self._instance)

    def __len__(self) -> int:
        return len(self._tasks)

    def _instance(self, number: int, order: int) -> State:
        task, rng = self._tasks[number], Random(order)
        facts, goals = rng.sample(task.facts, len(task.facts)), rng.sample(task.goals, len(task.goals))
        return self._lay_out(task._replace(facts=tuple(facts), goals=tuple(goals)))


class Ladder(Course):
    def __init__(self, syllabus: Syllabus, level: int) -> None:
        self._syllabus, self.level, self._success = syllabus, min(level, len(syllabus)), 0.0

    def draw(self, rng: Random) -> Lesson:
        return self._among(min(self.level + REACH, len(self._syllabus)), rng)

    def easiest(self, rng: Random) -> Lesson:
        return self._among(min(STARTERS, len(self._syllabus)), rng)

    def _among(self, count: int, rng: Random) -> Lesson:
        number, order = divmod(int(rng.random() * count * ORDERS), ORDERS)
        return Lesson(number, self._syllabus.instance(number, order))

    def record(self, topic: int, solved: bool) -> None:
        self._success += RATE * (solved - self._success)
        step = (self._success > RISE) - (self._success < FALL)
        self.level = max(1, min(self.level + step, len(self._syllabus)))

    def memory(self) -> Any:
        return self._success

    def restore(self, memory: Any) -> None:
        self._success = memory


def _starter(number: int, task: Task) -> Task:
    """It keeps the goals that are met, and one that is not."""
    others = task.open_goals()
    del others[number % len(others)]
    return task._replace(goals=tuple(goal for goal in task.goals if goal not in others))
