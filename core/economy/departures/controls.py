"""Rules to compare with: a second `price`, a `winner` by lot, and a shared `reward`."""

from hayek.core.economy.money import REWARDS, ROUNDING, TILL, transfer
from hayek.core.kernels.primitives import kernel, roll
from hayek.core.market.books import Books, Floor

LOTS = 2**30


@kernel
def matters(floor: Floor, bid: float) -> bool:
    """Whether a bid must be found out although it does not lead."""
    return floor.thorough | floor.by_chance | floor.shares_rewards | floor.pays_second & (bid > floor.second)


@kernel
def prices(floor: Floor, bid: float, second: float) -> tuple[float, float]:
    """What the winner pays, and what the seller gets."""
    return second if floor.pays_second else bid, second if floor.gets_second else bid


@kernel
def drawn(books: Books, bid: float) -> bool:
    """Taking the lead with this chance leaves each bid a chance in proportion to its size."""
    return roll(books.trial, LOTS) * (books.floor[0].pool + bid) < bid * LOTS


@kernel
def share_reward(books: Books, reward: float) -> None:
    part = part_of(books, reward)
    transfer(books, REWARDS, TILL, reward)
    for place in range(books.floor[0].population):
        if books.accounts[books.order[place]].offer >= 0:
            transfer(books, TILL, books.order[place], part)
    transfer(books, TILL, ROUNDING, books.ledger[0].till)


@kernel
def part_of(books: Books, reward: float) -> float:
    """What each bidder gets of a shared reward."""
    bidders = 0
    for place in range(books.floor[0].population):
        bidders += books.accounts[books.order[place]].offer >= 0
    return reward / bidders
