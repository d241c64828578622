"""A population that plays with no births, payments or re-bids. Bids are still clamped to wealth."""

from collections.abc import Iterator
from typing import NamedTuple

from hayek.core.learner import Policy, Setup
from hayek.core.market.auction import break_tie
from hayek.core.market.books import UNPRICED
from hayek.core.market.market import Bidding, Market
from hayek.core.population import Population
from hayek.core.state import EXHAUSTED, POINTS, STATUS, State
from hayek.core.vocabulary import Use


class Sale(NamedTuple):
    """One auction. The last of an instance has no winner if nobody bid."""

    before: State
    winner: int | None
    bid: float
    moves: list[Use]
    after: State
    reward: float
    #: By id, each agent's bid or its reason for none, as in `books`. Empty unless asked for.
    offers: dict[int, float]
    #: By id, the rule of `auction` by which an equal bid lost.
    ties: dict[int, int]
    #: The bid did not rise.
    stalled: bool


class FrozenMarket(Policy):
    def __init__(self, setup: Setup, population: Population, bidding: Bidding) -> None:
        self.market = Market(setup, bidding)
        self.market.floor.frozen, self.market.scene = True, population.scene
        self.market.load([agent for agent in population.agents if not agent.newborn])
        for account in self.market.accounts():
            if account.price == UNPRICED:
                account.price = 0.0
        self.work = 0

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        market = self.market
        if moves is None:
            market.play(instance)
        else:
            moves += [move for sale in self.sales(instance) for move in sale.moves]
        self.work = market.floor.work
        return market.state()

    def winners(self) -> set[int]:
        """The agents that have won an auction since the last call."""
        accounts = self.market.tables.arrays.accounts
        ids = set(accounts["id"][accounts["won"]].tolist())
        accounts["won"] = False
        return ids

    def sales(self, instance: State, offers: bool = False) -> Iterator[Sale]:
        """Plays an instance auction by auction. For `offers`, even those who cannot win are asked."""
        market, floor = self.market, self.market.floor
        market.open(instance, logged=True)
        before, going = market.state(), True
        while going:
            held, floor.thorough = floor.auctions, offers
            going, floor.thorough = bool(market.engine.trade(1)), False
            after, sold = market.state(), floor.auctions > held
            points = 0 if after[STATUS] == EXHAUSTED else after[POINTS] - before[POINTS]
            asked = market.accounts() if offers else []
            winner = market.tables.books.accounts[floor.owner]
            tied = [account for account in asked if sold and account.offer == floor.last_bid]
            yield Sale(
                before,
                winner.id if sold else None,
                floor.last_bid if sold else 0.0,
                market.take_moves(),
                after,
                floor.worth * max(0, points),
                {account.id: account.offer for account in asked},
                {account.id: break_tie(floor, account, winner, floor.owner_stalled)[1] for account in tied},
                floor.owner_stalled,
            )
            before = after
