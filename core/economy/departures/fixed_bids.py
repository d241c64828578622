"""For programs that only act, the economy keeps the bid: `epsilon`, `rebid` and `margin`."""

from hayek.core.economy.departures.controls import matters
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import COMPUTED, UNPRICED, Account, Books, Floor


@kernel
def ceiling_of(floor: Floor, agent: Account) -> float:
    """The most that an agent can bid now, or less than 0 if it sits this auction out."""
    if agent.debut > floor.auctions or agent.creates or (agent.merged and floor.auctions > 0):
        return -1.0
    if agent.price != UNPRICED:
        return min(agent.price, agent.wealth)
    entry = 0.0 if floor.best_priced < 0 else floor.best_priced + floor.epsilon
    return entry if entry <= agent.wealth else -1.0


@kernel
def next_asked(floor: Floor, agent: Account, place: int) -> int:
    """Once one of the ranked cannot reach the best bid, the rest of them are passed over."""
    beaten = agent.price < floor.best and not matters(floor, floor.best + 1)
    return max(place + 1, floor.ranked) if beaten else place + 1


@kernel
def rebid(books: Books, agent: Account, profit: float) -> None:
    if agent.price != COMPUTED:
        tariff = books.tariffs[agent.language]
        agent.price = max(0.0, agent.price + tariff.rebid * (profit - tariff.margin * agent.first_paid))


@kernel
def put_in_order(books: Books) -> None:
    """Insertion sort: the order hardly changes."""
    order, accounts = books.order, books.accounts
    for place in range(1, books.floor[0].population):
        slot, gap = order[place], place
        while gap > 0 and asked_before(accounts[slot], accounts[order[gap - 1]]):
            order[gap] = order[gap - 1]
            gap -= 1
        order[gap] = slot


@kernel
def asked_before(one: Account, other: Account) -> bool:
    """High fixed bids first, so that the low ones need not run; last, those who must see the rest bid."""
    if (one.price == UNPRICED) != (other.price == UNPRICED):
        return other.price == UNPRICED
    if one.newborn != other.newborn:
        return other.newborn
    return one.price > other.price if one.price != other.price else one.id < other.id
