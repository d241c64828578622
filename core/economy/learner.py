"""The Hayek machine: the loop of the paper's appendix B."""

import math
from collections import defaultdict
from random import Random
from typing import Any

import attrs

from hayek.core.course import Lesson
from hayek.core.curriculum import Curriculum, course_for
from hayek.core.deadline import OutOfTime, check_deadline
from hayek.core.economy import audit
from hayek.core.economy.create import Nursery
from hayek.core.economy.departures.mergers import Mergers
from hayek.core.economy.departures.replay import Failures
from hayek.core.economy.departures.steady import steady_births
from hayek.core.economy.rules import CREATORS, PAPER, Rules, Terms
from hayek.core.economy.seams import read_rules
from hayek.core.economy.tally import Tally, accounts_report
from hayek.core.learner import WORK_PER_INSTANCE, Learner, Setup, restore_rng
from hayek.core.market.books import NOBODY, RECENT, Tariff
from hayek.core.market.engine import CENSUS, SETTLEMENT
from hayek.core.market.frozen import FrozenMarket
from hayek.core.market.market import AUCTIONS_PER_CALL, Bidding, Market
from hayek.core.plugin import hookimpl
from hayek.core.population import Agent, Population
from hayek.core.state import EXHAUSTED, POINTS, SOLVED, STATUS, State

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
        self.rng = Random(seed)
        self.curriculum = course_for(setup.world, self.rules, start.level)
        ids = [max(agent.id, agent.parent, agent.source, *agent.holders) for agent in start.agents]
        self.nursery = Nursery(self.market, self.rules, self.terms, self.rng, max(ids, default=0))
        self.failures = Failures(setup.world, self.rules)
        self.tally = Tally()
        self._setup, self._start = setup, start
        self._auctions: defaultdict[int, float] = defaultdict(float)  # by topic, how many are usual
        self.mergers = Mergers(self.nursery)
        if memory is None:
            self._begin(start)
        else:
            self._restore(memory)
        self.work = self.market.floor.work
        self.market.settle(CENSUS)

    def train(self, explore: bool = True) -> None:
        floor = self.market.floor
        if not floor.work and not floor.endowment and floor.population:
            self._find_footing()
        # Until money has been earned, only the easiest instances can be solved, and children are free.
        funded, course, last_id = floor.endowment > 0, self.curriculum, self.nursery.last_id
        retried = self.failures.draw(self.rng) if funded else None
        topic, instance = lesson = retried or (course.draw if funded else course.easiest)(self.rng)
        quiet = funded and (not explore or self.rng.random() < self.rules.quiet_share)

        if not quiet:
            self._breed_for(topic)
        payoff = self._solve(instance, breed=funded and not quiet and self.nursery.each_auction)
        merger = self.mergers.propose(topic, payoff)
        self._settle(explore)

        tells = not retried and (quiet or (self.rules.quiet_share == 0 and not floor.newborn_won))
        self._take_in(lesson, payoff, tells, self.nursery.last_id - last_id)
        if merger:  # its trial is the instance that it came from
            self.mergers.launch(merger)
            self._solve(instance, breed=False)
            self._settle(explore)
        floor.work = self.work = floor.work + WORK_PER_INSTANCE
        self.actions = floor.actions

    def _breed_for(self, topic: int) -> None:
        if self.market.floor.endowment:
            steady_births(self.nursery, self._auctions[topic])
            self.nursery.create_by_extra_rules()
        else:
            for language in range(len(self.terms)):
                self.nursery.breed(language, NOBODY, NOBODY)

    def _find_footing(self) -> None:
        """Gives an endowment to agents that came without one: the most that they were born with, or can earn.

        Beside the reward of the easiest instance, all of them would count as rich, and flood the market.
        """
        population, world, rng = self.population(), self.market.world, Random("auditions")
        stake = max(agent.stake for agent in population.agents)
        if stake and isinstance(self.curriculum, Curriculum):
            # They made their money on such rewards. On much larger instances, one lost bid would ruin them.
            self.curriculum = course_for(world, self.rules, self.curriculum.level_paying(stake))
        policy = self.freeze(self._setup, population)
        ends = [policy.play(self.curriculum.draw(rng).instance) for _ in range(AUDITIONS)]
        rewards = [world.worth(end) * end[POINTS] for end in ends if end[STATUS] != EXHAUSTED]
        self.market.floor.endowment = max([stake, *rewards])

    def _solve(self, instance: State, breed: bool) -> float:
        """Returns what the world paid."""
        market, rewards = self.market, self.market.ledger.rewards
        market.open(instance)
        market.floor.breeding = breed
        try:
            while market.trade(1 if breed and self.nursery.create() else AUCTIONS_PER_CALL):
                check_deadline()
        except OutOfTime:
            self._settle(explore=False)  # as if nobody had bid
            raise
        payoff = market.ledger.rewards - rewards
        market.floor.endowment = max(market.floor.endowment, payoff)
        return payoff

    def _settle(self, explore: bool) -> None:
        floor = self.market.floor
        floor.settling = not explore
        self.market.settle(SETTLEMENT)
        if floor.newborn_won:
            self.nursery.edits.mature()
        self.market.carry()
        if not floor.population and self.market.ledger.seed_wealth <= self.terms[0].rich * floor.endowment:
            floor.endowment = 0.0

    def _take_in(self, lesson: Lesson, payoff: float, tells: bool, births: int) -> None:
        """An instance `tells` the course something if nothing on trial took part in it."""
        tally, floor, solved = self.tally, self.market.floor, self.market.books.state[STATUS] == SOLVED
        if tells:
            self.curriculum.record(lesson.topic, solved)
            if not solved:
                self.failures.add(lesson, self.curriculum.level)
        if payoff:
            self._auctions[lesson.topic] += 0.1 * (floor.auctions - self._auctions[lesson.topic])
        tally.instances += 1
        tally.solved += solved
        tally.auctions += floor.auctions
        tally.first_bids += floor.first_bid
        tally.last_bids += floor.last_bid
        tally.payoff += payoff
        tally.births += births

    def population(self) -> Population:
        return attrs.evolve(
            self._start,
            agents=self.market.agents(),
            level=self.curriculum.level,
            endowment=self.market.floor.endowment,
            scene=self.market.scene,
        )

    def report(self) -> dict[str, float]:
        audit.close_books(self.market)
        means, self.tally = self.tally.means(), Tally()
        return {
            "level": self.curriculum.level,
            **means,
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
            "last_id": self.nursery.last_id,
            "auctions": sorted([size, usual] for size, usual in self._auctions.items() if usual),
            "droughts": sorted(map(list, (+self.mergers.droughts).items())),
            "curriculum": self.curriculum.memory(),
            "edits": self.nursery.edits.memory(),
            "failures": self.failures.memory(),
            "tally": attrs.asdict(self.tally),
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
        self.nursery.last_id = max(self.nursery.last_id, memory["last_id"])
        self._auctions.update(memory["auctions"])
        self.mergers.droughts.update(dict(memory["droughts"]))
        self.curriculum.restore(memory["curriculum"])
        self.nursery.edits.restore(memory["edits"])
        self.failures.restore(memory["failures"])
        self.tally = Tally(**memory["tally"])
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
    market, rules = (
        Market(setup, _bidding(setup), read_rules(setup.options.extra_rules, setup.find)),
        setup.options,
    )
    floor = market.floor
    market.charge(rules.price, rules.reward)
    floor.void_premiums, floor.epsilon, floor.record_rate = (
        rules.void_premiums,
        rules.epsilon,
        rules.record_rate,
    )
    floor.profit_share, floor.endowment = rules.profit_share, start.endowment
    for tariff, own in zip(market.books.tariffs, terms, strict=True):
        for name, value in attrs.asdict(own).items():
            if hasattr(Tariff, name):
                setattr(tariff, name, value)
    market.load(start.agents)
    market.scene = start.scene
    return market


@hookimpl
def hayek_learners() -> list[type[Learner]]:
    return [Economy]
