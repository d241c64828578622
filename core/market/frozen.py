"""A population that plays with no births, payments or re-bids. Bids are still clamped to wealth."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hayek.core.learner import Policy, Setup
from hayek.core.market.auction import break_tie
from hayek.core.market.books import UNPRICED, Floor
from hayek.core.market.market import AUCTIONS_PER_CALL, Bidding, Market
from hayek.core.market.sale import earned, has_bid, part_of, prices
from hayek.core.population import Population
from hayek.core.state import LOG, State
from hayek.core.vocabulary import Use


class Payment(NamedTuple):
    """The money that an auction would move in training, before tax and the parent's share."""

    #: By the winner.
    paid: float = 0.0
    #: By the seller.
    received: float = 0.0
    #: From the world to the winner, and as much again to each of `sharers`.
    reward: float = 0.0
    sharers: tuple[int, ...] = ()


class Sale(NamedTuple):
    """One auction. The last of an instance has no winner if nobody bid."""

    #: How many auctions came before it.
    place: int
    last: bool
    before: State
    #: The last winner, or None for the world.
    seller: int | None
    winner: int | None
    bid: float
    moves: list[Use]
    after: State
    payment: Payment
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
        self._pays = False

    def pay_like(self, training: Floor) -> None:
        """From now on a sale says what it would pay on that floor. Still no money moves."""
        floor, self._pays = self.market.floor, True
        floor.pays_second, floor.gets_second = training.pays_second, training.gets_second
        floor.shares_rewards = training.shares_rewards

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        market = self.market
        if moves is None:
            market.play(instance)
        else:
            moves += [move for sale in self.sales(instance) for move in sale.moves]
        self.work = market.floor.work
        return market.state()

    def buyers(self) -> list[int]:
        """The winner of each auction of the latest instance."""
        arrays = self.market.tables.arrays
        buyers: list[int] = arrays.accounts["id"][arrays.buyers[: self.market.floor.auctions]].tolist()
        return buyers

    def sales(self, instance: State, offers: bool = False) -> Iterator[Sale]:
        """Plays an instance auction by auction. For `offers`, even those who cannot win are asked."""
        self.market.open(instance, logged=True)
        sale = self._sell(self.market.state(), offers)
        yield sale
        while not sale.last:
            sale = self._sell(sale.after, offers)
            yield sale

    def sales_at(self, instance: State, places: Iterable[int]) -> Iterator[Sale]:
        """Only the auctions at these ascending places. The others pass at full speed."""
        market, floor = self.market, self.market.floor
        market.open(instance, logged=True)
        for place in places:
            while floor.auctions < place:
                if not market.engine.trade(min(AUCTIONS_PER_CALL, place - floor.auctions)):
                    return
            market.tables.books.state[LOG] = market.length
            sale = self._sell(market.state(), offers=False)
            yield sale
            if sale.last:
                return

    def _sell(self, before: State, offers: bool) -> Sale:
        market, floor, accounts = self.market, self.market.floor, self.market.tables.books.accounts
        place, floor.thorough = floor.auctions, offers
        seller = accounts[floor.owner].id if place else None
        going, floor.thorough = market.engine.trade(1), False
        after, sold = market.state(), floor.auctions > place
        asked = market.accounts() if offers else []
        winner = accounts[floor.owner]
        tied = [account for account in asked if sold and account.offer == floor.last_bid]
        return Sale(
            place,
            not going,
            before,
            seller,
            winner.id if sold else None,
            floor.last_bid if sold else 0.0,
            market.take_moves(),
            after,
            self._payment(before, after) if sold and self._pays else Payment(),
            {account.id: account.offer for account in asked},
            {account.id: break_tie(floor, account, winner, floor.owner_stalled)[1] for account in tied},
            floor.owner_stalled,
        )

    def _payment(self, before: State, after: State) -> Payment:
        market, floor, books = self.market, self.market.floor, self.market.tables.books
        paid, proceeds = prices(floor, floor.last_bid, self._next_bid() if floor.pays_second else 0.0)
        received, reward = proceeds if floor.auctions > 1 else paid, earned(floor, before, after)
        if not (reward and floor.shares_rewards):
            return Payment(paid, received, reward)
        winner = books.accounts[floor.owner].id
        sharers = (account.id for account in market.accounts() if has_bid(account) and account.id != winner)
        return Payment(paid, received, part_of(books, reward), tuple(sharers))

    def _next_bid(self) -> float:
        """The best losing bid, which a lottery's winner may not have reached."""
        floor, arrays = self.market.floor, self.market.tables.arrays
        slots = arrays.order[: floor.population]
        best = arrays.accounts["offer"][slots[slots != floor.owner]].max(initial=0.0)
        return min(float(best), floor.last_bid)
