"""Searches for one program that solves whole instances. It acts again and again; its bid does not matter."""

import math
from abc import abstractmethod
from random import Random
from typing import Any

import numpy as np
from attrs import frozen

from hayek.core.curriculum import EVEN_SIZES, Pace
from hayek.core.errors import HayekError
from hayek.core.learner import Setup
from hayek.core.lessons import origin, recall
from hayek.core.market.frozen import FrozenMarket
from hayek.core.market.market import Bidding
from hayek.core.options import setting
from hayek.core.population import Agent, Population
from hayek.core.relations import RelationalView
from hayek.core.state import LIMIT, SOLVED, SPENT, STATUS, State
from hayek.learners.base import CourseLearner, sole_language
from hayek.learners.rivals.generation import Generation, Places


@frozen
class SearchOptions(Pace):
    cases: int = setting(
        30,
        "Fresh instances on which each program of a generation is scored.",
        low=1,
        high=10**4,
        tune=(10, 200),
    )
    merit: bool = setting(
        False,
        "Give the help of a relational agent's given bid: score goals met, short plans, short programs.",
    )


@frozen
class GeneticOptions(SearchOptions):
    programs: int = setting(100, "How many programs a generation has.", low=2, high=10**5, tune=(30, 1000))
    tournament: int = setting(
        5, "A parent is the best of this many, drawn at random.", low=1, high=1000, tune=(2, 10)
    )
    mate: str = setting(
        "population",
        "Crossover takes a part from one of the `population`; or, headless chicken, from a `random` program.",
        choices=("population", "random"),
    )
    mutation: float = setting(
        0.5, "The share of children made by mutation, not crossover.", high=1, tune=(0.05, 0.9)
    )


@frozen
class ClimbingOptions(SearchOptions):
    neighbours: int = setting(
        40, "How many mutants are tried before the best takes over.", low=1, high=10**5, tune=(3, 100)
    )


class ProgramSearch(CourseLearner):
    """Each instance is one program on one case. The first program is the last generation's best."""

    suits = {
        "edits.action_share": 1,
        "edits.swap_tree": 0,
        "edits.max_nodes": 300,
        "sexpr.splice": 0,
        **EVEN_SIZES,
    }

    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        self.language, rng = sole_language(setup, self.name), Random(seed)
        self.programs = Generation(setup, _bidding(setup), rng)
        super().__init__(setup, seed, start, self.programs)
        self.rng, self._view = rng, setup.world.vocabulary.relations if self.options.merit else None
        if self.options.merit and not self._view:
            raise HayekError(f"merit needs a world with relations, and {setup.world.name} has none")
        given = [agent.program for agent in start.agents if not self.language.creates(agent.program)]
        if memory is None:
            self.programs.add(given + [self.language.random(rng) for _ in range(self.brood() - len(given))])
            self._begin()
            return
        self.restore(memory)
        self.programs.add([*given[:1], *map(self.language.parse, memory["programs"][bool(given) :])])
        self._scores, self._turn = memory["scores"], memory.get("played")
        self._cases = recall(setup.world, memory, memory["cases"])
        # Earlier versions played a generation in another order, and saved no `played`.
        if len(self._cases) < len(memory["cases"]) or self._turn is None:
            self._begin()

    @abstractmethod
    def brood(self) -> int: ...

    @abstractmethod
    def children(self, ranked: Places, count: int) -> Places:
        """Adds them to `programs`. `ranked` is the last generation, the best first."""

    def train(self, explore: bool = True) -> None:
        self.train_many(explore, 1, math.inf, math.inf)

    def train_many(self, explore: bool, instances: float, work: float, actions: float) -> int:
        programs, scores, score = self.programs, self._scores, self.setup.world.score
        case, first = divmod(self._turn, len(scores))
        topic, instance = self._cases[case]
        ends = programs.ends(instance, first, math.ceil(min(instances, len(scores) - first)), work, actions)
        for number, end in enumerate(ends, first):
            scores[number] += score(end) + (_merit(self._view, end) / 2 if self._view else 0)
            self._solved += end[STATUS] == SOLVED
        self._played, self._turn = self._played + len(ends), self._turn + len(ends)
        if first == 0:
            self.course.record(topic, ends[0][STATUS] == SOLVED)
        if first + len(ends) == len(scores):  # so that all meet the same scene
            programs.carry()
        if self._turn == len(scores) * len(self._cases):
            # At equal scores the later wins, so that the search drifts across plateaus.
            sizes = [self._size(place) for place in range(len(scores))] if self._view else [0] * len(scores)
            ranked = np.lexsort((np.negative(sizes), scores))[::-1]
            programs.keep(np.append(ranked[0], self.children(ranked, self.brood() - 1)))
            self._begin()
        self.work, self.actions = programs.floor.work, programs.floor.actions
        return len(ends)

    def _size(self, place: int) -> int:
        program = self.programs[place]
        return len(program if isinstance(program, bytes) else self.language.format(program))

    def _begin(self) -> None:
        self._scores, self._turn = [0.0] * self.programs.floor.population, 0
        self._cases = [self.course.draw(self.rng) for _ in range(self.options.cases)]

    def population(self) -> Population:
        best = Agent(1, self.language.name, self.programs[0], wealth=0.0)
        kept = [agent for agent in self.start.agents if agent.program == best.program][:1]
        return self.holding(*(kept or [best]))

    def memory(self) -> dict[str, Any]:
        return super().memory() | {
            "programs": [self.language.format(self.programs[place]) for place in range(len(self._scores))],
            "scores": self._scores,
            "played": self._turn,
            **origin(self.setup.world),
            "cases": [[topic, instance.tolist()] for topic, instance in self._cases],
        }

    @classmethod
    def freeze(cls, setup: Setup, population: Population) -> FrozenMarket:
        return FrozenMarket(setup, population, _bidding(setup))

    @classmethod
    def untrained(cls, setup: Setup, size: int, seed: str) -> Population:
        language = sole_language(setup, cls.name)
        return Population((Agent(1, language.name, language.random(Random(seed)), wealth=0.0),))


class GeneticProgramming(ProgramSearch):
    """Genetic programming with tournaments, in any language."""

    name = "gp"
    suits = {**ProgramSearch.suits, "cases": 60}
    Options = GeneticOptions
    options: GeneticOptions

    def brood(self) -> int:
        return self.options.programs

    def children(self, ranked: Places, count: int) -> Places:
        options, dice = self.options, np.random.default_rng(self.rng.getrandbits(64))
        best_drawn = 1 - (1 - dice.random((2, count))) ** (
            1 / options.tournament
        )  # the least of n even draws
        models, donors = ranked[(best_drawn * len(ranked)).astype(int)]
        if options.mate == "random":
            donors = self.programs.add(self.language.random(self.rng) for _ in range(count))
        return self.programs.breed(models, donors, dice.random(count) >= options.mutation)


class HillClimbing(ProgramSearch):
    """Hill climbing on one program, in any language."""

    name = "hillclimb"
    Options = ClimbingOptions
    options: ClimbingOptions

    def brood(self) -> int:
        return 1 + self.options.neighbours

    def children(self, ranked: Places, count: int) -> Places:
        best = np.full(count, ranked[0])
        return self.programs.breed(best, best, np.zeros(count, bool))


def _merit(view: RelationalView, end: State) -> float:
    return (view.kernels.met(end) + 1 - end[SPENT] / (end[LIMIT] + 1)) / (view.kernels.goals(end) + 1)


def _bidding(setup: Setup) -> Bidding:
    """A program that comes back to a state would only go round again."""
    return Bidding(revisits=setup.world.revisits, overruns=False)
