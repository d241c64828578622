"""Searches for one program that solves whole instances. It acts again and again; its bid does not matter."""

from abc import abstractmethod
from random import Random
from typing import Any

from attrs import frozen

from hayek.core.curriculum import EVEN_SIZES, Pace
from hayek.core.learner import WORK_PER_BIRTH, Setup
from hayek.core.lessons import origin, recall
from hayek.core.market.frozen import FrozenMarket
from hayek.core.market.market import Bidding
from hayek.core.options import setting
from hayek.core.population import Agent, Population
from hayek.learners.base import CourseLearner, sole_language


@frozen
class SearchOptions(Pace):
    cases: int = setting(
        30,
        "Fresh instances on which each program of a generation is scored.",
        low=1,
        high=10**4,
        tune=(10, 200),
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
        self.language = sole_language(setup, self.name)
        self.market = FrozenMarket(setup, Population(), _bidding(setup)).market
        super().__init__(setup, seed, start, self.market)
        given = [agent.program for agent in start.agents if not self.language.creates(agent.program)]
        self._seated: Any = None
        if memory is None:
            self._begin(given + [self.language.random(self.rng) for _ in range(self.brood() - len(given))])
            return
        self.restore(memory)
        self._programs = [*given[:1], *map(self.language.parse, memory["programs"][bool(given) :])]
        self._scores, self._turn = memory["scores"], memory["turn"]
        self._cases = recall(setup.world, memory, memory["cases"])
        if len(self._cases) < len(memory["cases"]):
            self._begin(self._programs)

    @abstractmethod
    def brood(self) -> int: ...

    @abstractmethod
    def child(self, ranked: list[Any]) -> Any:
        """`ranked` is the last generation, the best first."""

    def train(self, explore: bool = True) -> None:
        market, (number, case) = self.market, divmod(self._turn, len(self._cases))
        if self._programs[number] is not self._seated:
            self._seat(self._programs[number])
        topic, instance = self._cases[case]
        market.sell(instance)
        self._scores[number] += self.setup.world.score(market.state())
        solved = self.count()
        if number == 0:
            self.course.record(topic, solved)
        self._turn += 1
        if self._turn == len(self._programs) * len(self._cases):
            # At equal scores the later wins, so that the search drifts across plateaus.
            ranks = sorted(range(len(self._programs)), key=lambda number: self._scores[number])[::-1]
            ranked = [self._programs[number] for number in ranks]
            self._begin([ranked[0], *(self.child(ranked) for _ in range(self.brood() - 1))])
            self.work = market.floor.work = self.work + WORK_PER_BIRTH * self.brood()

    def _seat(self, program: Any) -> None:
        if self.market.floor.population:
            self.market.dismiss(0)
        agent, self._seated = self.market.admit(0, program), program
        agent.id, agent.price = 1, 0.0

    def _begin(self, programs: list[Any]) -> None:
        self._programs, self._scores, self._turn = programs, [0.0] * len(programs), 0
        self._cases = [self.course.draw(self.rng) for _ in range(self.options.cases)]

    def population(self) -> Population:
        best = Agent(1, self.language.name, self._programs[0], wealth=0.0)
        kept = [agent for agent in self.start.agents if agent.program == best.program][:1]
        return self.holding(*(kept or [best]))

    def memory(self) -> dict[str, Any]:
        return super().memory() | {
            "programs": list(map(self.language.format, self._programs)),
            "scores": self._scores,
            "turn": self._turn,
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

    def child(self, ranked: list[Any]) -> Any:
        def parent() -> Any:
            return ranked[min(rng.choices(range(len(ranked)), k=self.options.tournament))]

        def mate() -> Any:
            return parent() if self.options.mate == "population" else language.random(rng)

        language, rng = self.language, self.rng
        if rng.random() < self.options.mutation:
            return language.mutate(parent(), rng, mate)
        return language.crossover(parent(), mate(), rng)


class HillClimbing(ProgramSearch):
    """Hill climbing on one program, in any language."""

    name = "hillclimb"
    Options = ClimbingOptions
    options: ClimbingOptions

    def brood(self) -> int:
        return 1 + self.options.neighbours

    def child(self, ranked: list[Any]) -> Any:
        return self.language.mutate(ranked[0], self.rng, lambda: ranked[0])


def _bidding(setup: Setup) -> Bidding:
    """A program that comes back to a state would only go round again."""
    return Bidding(revisits=setup.world.revisits, overruns=False)
