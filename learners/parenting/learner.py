"""Generations of complex agents. To the framework, one generation is one instance."""

from collections import deque
from random import Random
from statistics import fmean
from typing import Any, cast

import attrs
import numpy as np

from hayek.core.deadline import check_deadline
from hayek.core.errors import HayekError
from hayek.core.learner import Policy, Setup
from hayek.core.population import Agent, Population
from hayek.core.state import SIZE
from hayek.learners.base import CourseLearner
from hayek.learners.parenting.breeding import children, couples
from hayek.learners.parenting.cohort import COHORT, Cohort, generation, heritage_of
from hayek.learners.parenting.memories import Memories
from hayek.learners.parenting.options import ParentingOptions
from hayek.learners.parenting.tables import Heritage, Tables


class Parenting(CourseLearner):
    """Agents that act by their genes, by Q-learning and on their parents' advice."""

    name = "parenting"
    Options = ParentingOptions
    options: ParentingOptions
    notation = Tables
    scores = ("lambda", "mean_rate")
    suits = {"patience": 0}

    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        memories = _tables(setup).memories(setup.options.memory)
        given = start.agents or self.untrained(setup, setup.options.agents, seed).agents
        if (own := _memories_of(setup, given)).length != memories.length:
            raise HayekError(f"these agents' tables are for memory={own.length}, not {memories.length}")
        if setup.options.lifetime > setup.world.max_size:
            raise HayekError(f"lifetime may be up to {setup.world.max_size} in this world")
        self._cohort = Cohort(setup, memories)
        super().__init__(setup, seed, start, self._cohort.episode)
        count = max(len(given), self.options.agents)
        self._heritage = np.resize(heritage_of(given), (count, 3, memories.count))
        self._born_here = not start.agents
        #: Each generation's best and mean.
        self._rates: deque[tuple[float, float]] = deque(maxlen=self.options.tested)
        if memory:
            self.restore(memory)
            self._rates.extend(map(tuple, memory["rates"]))

    def train(self, explore: bool = True) -> None:
        world, cohort, options = self.setup.world, self._cohort, self.options
        topic, instance = (
            (0, world.deal(options.lifetime, self.rng)) if options.lifetime else self.course.draw(self.rng)
        )
        lives = []
        for first in range(0, len(self._heritage), COHORT):
            check_deadline()
            cohort.episode.open(instance)
            lives.append(cohort.live(self._heritage[first : first + COHORT], self.rng.getrandbits(62)))
        earnings, advice = map(np.concatenate, zip(*lives, strict=True))
        solved = self.count()
        if not options.lifetime:
            self.course.record(topic, solved)
        rates = earnings * world.worth(instance) / world.top_reward(instance[SIZE])
        self._rates.append((float(rates.max()), float(rates.mean())))

        rng = np.random.default_rng(self.rng.getrandbits(64))
        parents = couples(rates, rng)
        born = np.empty((len(parents), 2, *self._heritage.shape[1:]), np.uint8)
        born[:, :, 0] = children(self._heritage[parents, 0], len(world.vocabulary.moves), options, rng)
        born[:, :, 1:] = advice[parents][:, None]
        self._heritage, self._born_here = np.concatenate(born)[: options.agents], True

    def population(self) -> Population:
        if not self._born_here:
            return self.holding(*self.start.agents)
        return self.holding(*_agents(self._heritage))

    def memory(self) -> dict[str, Any]:
        return super().memory() | {"rates": list(self._rates)}

    def report(self) -> dict[str, float]:
        best, mean = map(fmean, zip(*self._rates or [(0, 0)], strict=True))
        return super().report() | {"lambda": best, "mean_rate": mean}

    @classmethod
    def freeze(cls, setup: Setup, population: Population) -> Policy:
        agents = population.agents or cls.untrained(setup, 1, "untrained").agents
        cohort = Cohort(setup, _memories_of(setup, agents))
        return generation(cohort, attrs.evolve(population, agents=agents))

    @classmethod
    def prepare(cls, setup: Setup) -> None:
        cls(setup, "prepare", Population())

    @classmethod
    def untrained(cls, setup: Setup, size: int, seed: str) -> Population:
        rng, entries = (
            np.random.default_rng(Random(seed).getrandbits(64)),
            _tables(setup).memories(setup.options.memory).count,
        )
        return Population(
            _agents(rng.integers(len(setup.world.vocabulary.moves), size=(size, 3, entries), dtype=np.uint8))
        )


def _tables(setup: Setup) -> Tables:
    return cast("Tables", setup.languages[0])


def _agents(heritage: Any) -> tuple[Agent, ...]:
    return tuple(
        Agent(number, Tables.name, Heritage(*map(bytes, own)), 1.0) for number, own in enumerate(heritage, 1)
    )


def _memories_of(setup: Setup, agents: tuple[Agent, ...]) -> Memories:
    entries, *others = {len(agent.program.genes) for agent in agents}
    if others:
        raise HayekError("these agents' tables are for memories of different lengths")
    return _tables(setup).holding(entries)
