"""A population that plays with no births, payments or re-bids. Bids are still clamped to wealth."""

from hayek.core.learner import Policy, Setup
from hayek.core.market.books import UNPRICED
from hayek.core.market.market import Market
from hayek.core.population import Population
from hayek.core.state import State
from hayek.core.vocabulary import Use

AUCTIONS_PER_CALL = 64  # Python sees Ctrl-C only between compiled calls


class FrozenMarket(Policy):
    def __init__(self, setup: Setup, population: Population, revisits: bool, ties_by_record: bool) -> None:
        self.market = Market(setup)
        floor = self.market.floor
        floor.frozen, floor.revisits, floor.ties_by_record = True, revisits, ties_by_record
        self.market.load(agent for agent in population.agents if not agent.newborn)
        for account in self.market.accounts():
            if account.price == UNPRICED:
                account.price = 0.0
        self.work = 0

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        market = self.market
        market.open(instance, logged=moves is not None)
        if moves is None:
            while market.engine.trade(AUCTIONS_PER_CALL):
                pass
        else:
            while market.engine.trade(1):
                moves += market.take_moves()
            moves += market.take_moves()
        self.work = market.floor.work
        return market.state()
