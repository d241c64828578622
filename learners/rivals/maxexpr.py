"""An evaluator that is the greatest of many expressions. One that overestimates is replaced.

An expression is a program's bid: its actions are all refused.
"""

from random import Random
from typing import Any

import attrs

from hayek.core.curriculum import EVEN_SIZES
from hayek.core.errors import HayekError
from hayek.core.kernels.linking import link_world
from hayek.core.kernels.primitives import kernel
from hayek.core.language import Language, Run, linked
from hayek.core.learner import WORK_PER_BIRTH, Policy, Setup
from hayek.core.market.books import NOBODY
from hayek.core.market.engine import finish
from hayek.core.market.market import Bidding, Market
from hayek.core.market.tables import Kernel
from hayek.core.options import setting
from hayek.core.population import Agent, Population
from hayek.core.state import POINTS, RUNNING, STATUS, Cells
from hayek.core.vocabulary import Call, Primitive, Vocabulary
from hayek.learners.base import CourseLearner, EpisodePolicy, sole_language
from hayek.learners.rivals.lookahead import (
    STUCK,
    Evaluate,
    LookaheadOptions,
    advance,
    begin,
    choose,
    lookahead_tables,
    must_pause,
    respond,
)

RANDOM_SHARE = 0.2  # of new expressions


@attrs.frozen
class MaxExprOptions(LookaheadOptions):
    expressions: int = setting(
        30, "How many expressions the evaluator has.", low=2, high=10**4, tune=(4, 100)
    )


class MaxExpr(CourseLearner):
    """Looks one move ahead, by the maximum of a set of expressions."""

    name = "maxexpr"
    Options = MaxExprOptions
    options: MaxExprOptions
    suits = {"edits.action_share": 0, "edits.swap_tree": 0, **EVEN_SIZES}

    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        self.language = _bidding_language(setup)
        self.market = _seated(setup, start)
        super().__init__(setup, seed, start, self.market)
        self._step = self.market.link_programs(_linked)
        self._last_id = max((agent.id for agent in start.agents), default=0)
        if memory:
            self.restore(memory)
            self._last_id = max(self._last_id, memory["last_id"])

    def train(self, explore: bool = True) -> None:
        market, (topic, instance) = self.market, self.course.draw(self.rng)
        while (explore and market.floor.population < self.options.expressions) or not market.floor.population:
            self._breed()
        market.arrays.dials["exploration"] = self.options.exploration * explore
        market.open(instance)
        finish(self._step, self.rng.getrandbits(30))
        self.course.record(topic, self.count())
        self._cull()

    def _breed(self) -> None:
        market, rng = self.market, self.rng
        living = [market.programs[slot] for _, slot in sorted(market.slots().items())]
        if living and rng.random() >= RANDOM_SHARE:
            program = self.language.mutate(rng.choice(living), rng, lambda: rng.choice(living))
        else:
            program = self.language.random(rng)
        child = market.admit(0, program)
        child.id = self._last_id = self._last_id + 1
        market.floor.work += WORK_PER_BIRTH

    def _cull(self) -> None:
        """Those that have overestimated on the whole go. If none has, the least used one makes room."""
        accounts = self.market.accounts()
        leaving = [place for place, account in enumerate(accounts) if account.wealth < -1e-9]
        idlest = min(range(len(accounts)), key=lambda place: (accounts[place].wins, accounts[place].id))
        for place in reversed(leaving or [idlest] * (len(accounts) >= self.options.expressions)):
            self.market.dismiss(place)

    def population(self) -> Population:
        agents = tuple(attrs.evolve(agent, wealth=max(0.0, agent.wealth)) for agent in self.market.agents())
        return self.holding(*agents)

    def memory(self) -> dict[str, Any]:
        return super().memory() | {"last_id": self._last_id}

    @classmethod
    def freeze(cls, setup: Setup, population: Population) -> Policy:
        market = _seated(setup, population)
        return EpisodePolicy(market, population, market.link_programs(_linked))

    @classmethod
    def untrained(cls, setup: Setup, size: int, seed: str) -> Population:
        language, rng = _bidding_language(setup), Random(seed)
        return Population(tuple(Agent(n + 1, language.name, language.random(rng), 0.0) for n in range(size)))


def _bidding_language(setup: Setup) -> Language[Any]:
    if (language := sole_language(setup, MaxExpr.name)).fixed_bids:
        raise HayekError(
            f"the maxexpr learner needs programs that compute a bid, which {language.name}'s do not"
        )
    return language


def _seated(setup: Setup, population: Population) -> Market:
    language, bidding = _bidding_language(setup), Bidding(setup.options.revisits or setup.world.revisits)
    market = Market(setup, bidding, **lookahead_tables(setup, setup.options.span))
    market.load([agent for agent in population.agents if not language.creates(agent.program)])
    return market


@kernel
def greatest(run: Run, senses: Call, books: Any) -> float:
    best, judge = 0.0, NOBODY
    for place in range(books.floor[0].population):
        slot = books.order[place]
        value, steps = run(senses, books.code, books.accounts[slot].start, books.trial)
        books.floor[0].work += steps
        if value > best or (value == best > 0 and books.accounts[slot].id < books.accounts[judge].id):
            best, judge = value, slot
    books.dials[0].last_judge = judge
    return best


@kernel
def play(call: Call, tick: Primitive, evaluate: Evaluate, books: Any, dice: int) -> int:
    """Charges each expression that valued a state with the difference from the next state's value."""
    dials = books.dials[0]
    begin(books, dice)
    while True:
        judge, value = dials.claimant, choose(call, evaluate, books)
        value += 0.0 if value == STUCK else respond(tick, books)
        if judge != NOBODY and not (dials.explored and value != STUCK):
            books.accounts[judge].wealth += max(0.0, value) - dials.claim
            books.accounts[judge].wins += 1
        if value == STUCK:
            return 0
        paid = books.floor[0].worth * (books.leading[POINTS] - books.state[POINTS])
        advance(books)
        dials.claimant, dials.claim = dials.judge if books.state[STATUS] == RUNNING else NOBODY, value - paid
        if must_pause(books):
            return 1


def _linked(runs: tuple[Run, ...], vocabulary: Vocabulary, tick: Primitive) -> Kernel:
    (run,), call, actions = runs, link_world(vocabulary), len(vocabulary.actions)

    @kernel
    def senses(number: int, state: Cells, a: int, b: int, c: int) -> int:
        return 0 if 0 <= number < actions else call(number, state, a, b, c)

    run = linked(run, senses)
    evaluate = kernel(lambda _, books: greatest(run, senses, books))
    return kernel(lambda books, dice: play(call, tick, evaluate, books, dice))
