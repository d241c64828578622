"""What the learners here share: a market to play in, the economy's curriculum, and their counts."""

from random import Random
from typing import Any

import attrs

from hayek.core.curriculum import course_for
from hayek.core.errors import HayekError
from hayek.core.language import Language
from hayek.core.learner import WORK_PER_INSTANCE, Learner, Policy, Setup, restore_rng
from hayek.core.market.engine import Step, finish
from hayek.core.market.market import Market
from hayek.core.population import Agent, Population
from hayek.core.state import SOLVED, STATUS, State
from hayek.core.vocabulary import Use


class Pupil(Learner):
    actions = 0

    def __init__(self, setup: Setup, seed: str, start: Population, market: Market) -> None:
        self.setup, self.options, self.start, self.market = setup, setup.options, start, market
        self.rng, market.scene = Random(seed), start.scene
        self.course = course_for(setup.world, setup.options, start.level)
        self.work = self._played = self._solved = 0

    def count(self) -> bool:
        """Books the instance just played, and returns whether it was solved."""
        floor, solved = self.market.floor, self.market.tables.books.state[STATUS] == SOLVED
        self.work = floor.work = floor.work + WORK_PER_INSTANCE
        self.actions, self._played, self._solved = floor.actions, self._played + 1, self._solved + solved
        self.market.carry()
        return solved

    def holding(self, *agents: Agent) -> Population:
        """It names an endowment, since a population without one is taken for a hand-written one."""
        level, scene = self.course.level, self.market.scene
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
        self.market.floor.work = self.work


class Player(Policy):
    """`episode(dice)` plays on in the instance that is open in `market`, and returns 0 at its end."""

    def __init__(self, market: Market, population: Population, episode: Step) -> None:
        self._market, self._episode, self.work = market, episode, 0
        market.scene = population.scene

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        self._market.open(instance, logged=moves is not None)
        finish(self._episode, 0)
        if moves is not None:
            moves += self._market.take_moves()
        self.work = self._market.floor.work
        return self._market.state()


def sole_language(setup: Setup, learner: str) -> Language[Any]:
    if len(setup.languages) > 1:
        raise HayekError(f"the {learner} learner takes one language, not a mix")
    return setup.languages[0]
