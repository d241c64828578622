"""What the learners here share: an episode to play, the economy's curriculum, and their counts."""

from random import Random
from typing import Any

import attrs

from hayek.core.curriculum import course_for
from hayek.core.errors import HayekError
from hayek.core.language import Language
from hayek.core.learner import WORK_PER_INSTANCE, Learner, Policy, Setup, restore_rng
from hayek.core.market.episode import Episode
from hayek.core.market.tables import Step
from hayek.core.population import Agent, Population
from hayek.core.state import SOLVED, STATUS, State
from hayek.core.vocabulary import Use


class CourseLearner(Learner):
    actions = 0

    def __init__(self, setup: Setup, seed: str, start: Population, episode: Episode) -> None:
        self.setup, self.options, self.start, self.episode = setup, setup.options, start, episode
        self.rng, episode.scene = Random(seed), start.scene
        self.course = course_for(setup.world, setup.options, start.level)
        self.work = self._played = self._solved = 0

    def count(self) -> bool:
        """Books the instance just played, and returns whether it was solved."""
        floor, solved = self.episode.floor, self.episode.books.state[STATUS] == SOLVED
        self.work = floor.work = floor.work + WORK_PER_INSTANCE
        self.actions, self._played, self._solved = floor.actions, self._played + 1, self._solved + solved
        self.episode.carry()
        return bool(solved)

    def holding(self, *agents: Agent) -> Population:
        """It names an endowment, since a population without one is taken for a hand-written one."""
        level, scene = self.course.level, self.episode.scene
        return attrs.evolve(self.start, agents=agents, level=level, endowment=1.0, scene=scene)

    def report(self) -> dict[str, float]:
        solved, self._played, self._solved = self._solved / max(1, self._played), 0, 0
        return {"level": self.course.level, "solved": solved}

    def memory(self) -> dict[str, Any]:
        counts = [self.work, self._played, self._solved]
        return {"rng": self.rng.getstate(), "course": self.course.memory(), "counts": counts}

    def restore(self, memory: dict[str, Any]) -> None:
        restore_rng(self.rng, memory["rng"])
        self.course.restore(memory["course"])
        self.work, self._played, self._solved = memory["counts"]
        self.episode.floor.work = self.work


class EpisodePolicy(Policy):
    """`step(dice)` plays on in the instance that is open in `episode`, and returns 0 at its end."""

    def __init__(self, episode: Episode, population: Population, step: Step) -> None:
        self._episode, self._step, self.work = episode, step, 0
        episode.scene = population.scene

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        end = self._episode.play(self._step, instance, 0, moves)
        self.work = self._episode.floor.work
        return end


def sole_language(setup: Setup, learner: str) -> Language[Any]:
    if len(setup.languages) > 1:
        raise HayekError(f"the {learner} learner takes one language, not a mix")
    return setup.languages[0]
