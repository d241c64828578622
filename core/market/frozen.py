"""A population that plays with no births, payments or re-bids. Bids are still clamped to wealth."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hayek.core.economy.departures.controls import part_of
from hayek.core.economy.payment import earned, terms_of_sale
from hayek.core.economy.seams import MarketRule, about_two, seam
from hayek.core.learner import Policy, Setup
from hayek.core.market.books import UNPRICED
from hayek.core.market.market import AUCTIONS_PER_CALL, Bidding, Market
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
    #: The bid did not rise.
    stalled: bool


class FrozenMarket(Policy):
    def __init__(
        self, setup: Setup, population: Population, bidding: Bidding, extra_rules: Sequence[MarketRule] = ()
    ) -> None:
        self.market = Market(setup, bidding, extra_rules)
        self.market.floor.frozen, self.market.scene = True, population.scene
        self.market.load([agent for agent in population.agents if not agent.newborn])
        for account in self.market.accounts():
            if account.price == UNPRICED:
                account.price = 0.0
        prices = [account.price for account in self.market.accounts()]
        self.market.floor.ranked = len(prices) * (prices == sorted(prices, reverse=True))
        self.work = 0
        self._pays = False

    def show_payments(self, price: str, reward: str) -> None:
        """From now on a sale says what it would pay under those settings. Still no money moves."""
        self.market.charge(price, reward)
        self._pays = True

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        market = self.market
        if moves is None:
            market.sell(instance)
        else:
            moves += [move for sale in self.sales(instance) for move in sale.moves]
        self.work = market.floor.work
        return market.state()

    def state(self) -> State:
        """Where the latest instance ended."""
        return self.market.state()

    def buyers(self) -> list[int]:
        """The winner of each auction of the latest instance."""
        arrays = self.market.arrays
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

    def sales_at(self, instance: State, places: Iterable[int], offers: bool = False) -> Iterator[Sale]:
        """Only the auctions at these ascending places. The others pass at full speed."""
        market, floor = self.market, self.market.floor
        market.open(instance, logged=True)
        for place in places:
            while floor.auctions < place:
                if not market.trade(min(AUCTIONS_PER_CALL, place - floor.auctions)):
                    return
            market.books.state[LOG] = market.length
            sale = self._sell(market.state(), offers)
            yield sale
            if sale.last:
                return

    def _sell(self, before: State, offers: bool) -> Sale:
        market, floor, accounts = self.market, self.market.floor, self.market.books.accounts
        place, thorough, floor.thorough = floor.auctions, floor.thorough, floor.thorough or offers
        seller = accounts[floor.owner].id if place else None
        going, floor.thorough = market.trade(1), thorough
        after, sold = market.state(), floor.auctions > place
        return Sale(
            place,
            not going,
            before,
            seller,
            accounts[floor.owner].id if sold else None,
            floor.last_bid if sold else 0.0,
            market.take_moves(),
            after,
            self._payment(before, after) if sold and self._pays else Payment(),
            self._offers() if offers else {},
            floor.owner_stalled,
        )

    def _offers(self) -> dict[int, float]:
        arrays = self.market.arrays
        slots = arrays.order[: self.market.floor.population]
        return dict(zip(*(arrays.accounts[name][slots].tolist() for name in ("id", "offer")), strict=True))

    def _payment(self, before: State, after: State) -> Payment:
        market, floor, books = self.market, self.market.floor, self.market.books
        price, winner = about_two(seam(market.extra_rules, "price")), books.accounts[floor.owner]
        paid, proceeds = terms_of_sale(price, floor, winner, floor.second)
        received, reward = proceeds if floor.auctions > 1 else paid, earned(floor, before, after)
        if not (reward > 0 and floor.shares_rewards):
            return Payment(paid, received, reward)
        sharers = (
            account.id for account in market.accounts() if account.offer >= 0 and account.id != winner.id
        )
        return Payment(paid, received, part_of(books, reward), tuple(sharers))
