"""The Hayek machine as a learner: it sets the loop up, and saves and reports what the loop has done."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from random import Random
from time import perf_counter
from typing import Any

import attrs
import numpy as np

from hayek.core.ancestry import Birth
from hayek.core.curriculum import Curriculum, course_for
from hayek.core.deadline import OutOfTime, check_deadline
from hayek.core.derived.draft import Desk
from hayek.core.economy import audit, loop, turn
from hayek.core.economy.dealing import Dealer
from hayek.core.economy.departures.creators import creator_creates, seed_creates
from hayek.core.economy.departures.mergers import Mergers
from hayek.core.economy.drafter import Drafter, drafted
from hayek.core.economy.edits import EditCounts
from hayek.core.economy.nursery import Nursery
from hayek.core.economy.rules import CREATORS, PAPER, Rules, Terms
from hayek.core.economy.seams import read_rules
from hayek.core.economy.tally import accounts_report, sums, take_means
from hayek.core.learner import Learner, Setup, restore_rng
from hayek.core.market.books import RECENT, Tariff
from hayek.core.market.engine import CENSUS
from hayek.core.market.frozen import FrozenMarket
from hayek.core.market.market import Bidding, Market
from hayek.core.market.tables import Step
from hayek.core.plugin import hookimpl
from hayek.core.population import Agent, Population
from hayek.core.state import EXHAUSTED, POINTS, STATUS

ENDLESS = 2**62
#: A call should be back within so many seconds, and so much work. Neither changes what is learned.
CALL_SECONDS, CALL_WORK = 0.005, 2_000_000
AUDITIONS = 50  # instances from which a population that names no endowment gets one


class Economy(Learner):
    """Agents bid for the right to act, pay each other, breed when rich and die when broke."""

    name = "economy"
    Options = Rules
    Terms = Terms
    actions = 0
    presets = {"paper": PAPER, "creators": CREATORS}

    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        self.rules: Rules = setup.options
        self.terms: list[Terms] = [setup.terms[language.name] for language in setup.languages]
        self.market = _open_market(setup, self.terms, start)
        self.rng, self._setup, self._start, self._batch = Random(seed), setup, start, 1
        course = course_for(setup.world, self.rules, start.level)
        self.dealer = Dealer(self.market, self.rules, course, self.rng, min(own.thrift for own in self.terms))
        self.nursery = Nursery(self.market, self.rng, EditCounts(self.market, self.rules.shift))
        self.mergers = Mergers(self.nursery, self.dealer, self.rules.merge_after)
        self._turn: turn.Turn = self.market.books.turn[0]
        ids = [max(agent.id, agent.parent, agent.source, *agent.holders) for agent in start.agents]
        self._turn.last_id, self._turn.dice = max(ids, default=0), self.rng.getrandbits(63)
        if memory is None:
            self._begin(start)
        else:
            self._restore(memory)
        self.inherit([Birth(*row) for row in (memory or {}).get("ancestry", ())])
        self.work = self.market.floor.work
        self.market.settle(CENSUS)
        self._post_errands()

    def _post_errands(self) -> None:
        errands = {
            turn.TRADE: self.market.trade,
            turn.SETTLE: self.market.settle,
            turn.CHECK_TIME: lambda _: check_deadline(),
            turn.SEED_CREATES: partial(seed_creates, self.nursery),
            turn.CREATOR_CREATES: partial(creator_creates, self.nursery, self.rules.property_rights),
            turn.PROPOSE_MERGER: self.mergers.propose,
            turn.LAUNCH_MERGER: self.mergers.launch,
            **self.dealer.errands(),
            **self.nursery.errands(),
        }
        self.market.tables.post("errands", errands)

    @cached_property
    def _loop(self) -> Step:
        if language := drafted(self.market.languages):
            Drafter(language, self.market, self.rng, self.nursery.edits.shifts)
        return self.market.bind(loop.hayek)

    def train(self, explore: bool = True) -> None:
        self._run(explore, 1, ENDLESS, ENDLESS)

    def train_many(self, explore: bool, instances: float, work: float, actions: float) -> int:
        if type(self).train is not Economy.train:  # a subclass wants to see each instance
            return super().train_many(explore, instances, work, actions)
        began = perf_counter()
        try:
            self._run(explore, min(instances, self._batch), min(work, self.work + CALL_WORK), actions)
        except OutOfTime:
            if not self._turn.finished:  # otherwise those are counted first
                raise
        quick = perf_counter() < began + CALL_SECONDS
        self._batch = max(1, 2 * self._turn.finished if quick else self._batch // 2)
        return self._turn.finished

    def _run(self, explore: bool, instances: float, work: float, actions: float) -> None:
        floor, run, own = self.market.floor, self._loop, self._turn
        own.finished, own.most_work, own.most_actions = 0, math.ceil(work), math.ceil(min(actions, ENDLESS))
        if not floor.work and not floor.endowment and floor.population:
            self._find_footing()
        floor.settling = not explore
        try:
            run(math.ceil(instances))
        except OutOfTime:
            floor.settling = True
            loop.settle(self.market.books)  # as if nobody had bid
            raise
        finally:
            self.work, self.actions = floor.work, floor.actions

    def _find_footing(self) -> None:
        """Gives an endowment to agents that came without one: the most that they were born with, or can earn.

        Beside the reward of the easiest instance, all of them would count as rich, and flood the market.
        """
        population, world, rng = self.population(), self.market.world, Random("auditions")
        stake = max(agent.stake for agent in population.agents)
        if stake and isinstance(course := self.dealer.course, Curriculum):
            # They made their money on such rewards. On much larger instances, one lost bid would ruin them.
            self.dealer.follow(course_for(world, self.rules, course.level_paying(stake)))
        policy = self.freeze(self._setup, population)
        ends = [policy.play(self.dealer.course.draw(rng).instance) for _ in range(AUDITIONS)]
        rewards = [world.worth(end) * end[POINTS] for end in ends if end[STATUS] != EXHAUSTED]
        self.market.floor.endowment = max([stake, *rewards])

    def population(self) -> Population:
        return attrs.evolve(
            self._start,
            agents=self.market.agents(),
            level=self.dealer.course.level,
            endowment=self.market.floor.endowment,
            scene=self.market.scene,
        )

    def ancestry(self) -> list[Birth]:
        return self.nursery.edits.pedigree.births()

    def inherit(self, births: Sequence[Birth]) -> None:
        self.nursery.edits.pedigree.inherit(births)

    def report(self) -> dict[str, float]:
        audit.close_books(self.market)
        return {
            "level": self.dealer.course.level,
            **take_means(self.market),
            **accounts_report(self.market),
            **self.nursery.edits.report(),
        }

    @classmethod
    def freeze(cls, setup: Setup, population: Population) -> FrozenMarket:
        return FrozenMarket(
            setup, population, _bidding(setup), read_rules(setup.options.extra_rules, setup.find)
        )

    @classmethod
    def untrained(cls, setup: Setup, size: int, seed: str) -> Population:
        """Random programs with money to bid, and random fixed bids where a language needs them."""
        rng, wealth = Random(seed), setup.world.top_reward(setup.world.max_size)
        agents = []
        for number in range(1, size + 1):
            language = setup.languages[number % len(setup.languages)]
            bid = rng.random() if language.fixed_bids else None
            agents.append(Agent(number, language.name, language.random(rng), wealth, bid))
        return Population(tuple(agents))

    # Saving and resuming

    def memory(self) -> dict[str, Any]:
        audit.audit(self.market)
        market, floor, books = self.market, self.market.floor, self.market.books
        return {
            "floor": {
                "now": floor.now,
                "recent": floor.recent,
                "seed_wealth": market.ledger.seed_wealth,
                "work": floor.work,
            },
            "ledger": audit.entries(market.ledger),
            "held": audit.held(market),
            "incomes": [[account.id, account.gain] for account in market.accounts() if account.gain],
            "last_wins": [[account.id, account.last_win] for account in market.accounts()],
            "recent": [books.recent[2 * entry + 1] for entry in range(RECENT)],
            "wins": [tariff.wins for tariff in books.tariffs],
            "last_id": self._turn.last_id,
            "droughts": sorted(map(list, (+self.mergers.droughts).items())),
            "edits": self.nursery.edits.memory(),
            "ancestry": self.nursery.edits.pedigree.memory(),
            **self.dealer.memory(),
            "tally": sums(market),
            "dice": self._turn.dice,
            "rng": self.rng.getstate(),
        }

    def _begin(self, start: Population) -> None:
        floor = self.market.floor
        floor.now = max((agent.born + 1 for agent in start.agents), default=0)
        for account in self.market.accounts():
            account.last_win = floor.now
        self.market.ledger.by_hand = math.fsum(agent.wealth for agent in start.agents)

    def _restore(self, memory: dict[str, Any]) -> None:
        market, books, slots = self.market, self.market.books, self.market.slots()
        for name, value in (memory["floor"] | memory["ledger"]).items():
            setattr(market.ledger if hasattr(market.ledger, name) else market.floor, name, value)
        market.ledger.by_hand += audit.held(market) - memory["held"]
        last_wins, incomes = dict(memory["last_wins"]), dict(memory["incomes"])
        for account in market.accounts():
            account.last_win = last_wins.get(account.id, market.floor.now)
            account.gain = incomes.get(account.id, 0.0)
        for entry, winner in enumerate(memory["recent"]):
            books.recent[2 * entry], books.recent[2 * entry + 1] = slots.get(winner, 0), winner
        for tariff, wins in zip(books.tariffs, memory["wins"], strict=False):
            tariff.wins = wins
        self._turn.last_id = max(self._turn.last_id, memory["last_id"])
        self._turn.dice = memory["dice"]
        self.mergers.droughts.update(dict(memory["droughts"]))
        self.nursery.edits.restore(memory["edits"])
        self.dealer.restore(memory)
        for name, value in memory["tally"].items():
            market.arrays.tally[name] = value
        restore_rng(self.rng, memory["rng"])


def _bidding(setup: Setup) -> Bidding:
    rules = setup.options
    return Bidding(
        revisits=rules.revisits or setup.world.revisits,
        overruns=rules.overruns,
        closers_yield=rules.closers_yield or rules.ties == "cautious",
        ties_by_record=rules.ties != "oldest",
        ties_by_length=rules.ties in ("shortest", "cautious"),
        stalls_by_length=rules.ties == "cautious",
        by_chance=rules.winner == "proportional",
    )


def _open_market(setup: Setup, terms: list[Terms], start: Population) -> Market:
    rules, rows = setup.options, {"turn": turn.Turn, "tally": turn.Tally, "topics": turn.Topic, "desk": Desk}
    tables: dict[str, Any] = {name: np.zeros(1, kind) for name, kind in rows.items()}
    tables |= {name: np.zeros(0, np.int32) for name in ("stock", "dealt", "draft")}
    tables |= {"children": np.zeros(64, np.int64), "errands": np.zeros(0, np.int64)}
    market = Market(setup, _bidding(setup), read_rules(rules.extra_rules, setup.find), **tables)
    floor, loops = market.floor, market.books.turn[0]
    market.charge(rules.price, rules.reward)
    floor.void_premiums, floor.epsilon, floor.record_rate = (
        rules.void_premiums,
        rules.epsilon,
        rules.record_rate,
    )
    floor.profit_share, floor.endowment = rules.profit_share, start.endowment
    for tariff, own, language in zip(market.books.tariffs, terms, setup.languages, strict=True):
        for field in attrs.fields(Terms):
            value, choices = getattr(own, field.name), field.metadata["choices"]
            if hasattr(Tariff, field.name):
                setattr(tariff, field.name, choices.index(value) if choices else value)
        if own.breeding == "creators":
            language.random_creator(Random(0))  # a language that has none says so now
    market.keeps_programs = bool(drafted(setup.languages))
    market.load(start.agents)
    market.scene, creators = start.scene, any(account.creates for account in market.accounts())
    loops.languages, loops.carries, loops.merges = len(terms), bool(setup.world.tick), rules.merge_after > 0
    loops.quiet_share, loops.replay, loops.skew = rules.quiet_share, rules.replay, rules.skew
    loops.each_auction = creators or any(own.breeding != "steady" for own in terms)
    return market


@hookimpl
def hayek_learners() -> list[type[Learner]]:
    return [Economy]
