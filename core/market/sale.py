"""The money that changes hands when an auction is won."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import NOBODY, UNPRICED, Account, Books, Floor
from hayek.core.state import EXHAUSTED, POINTS, SPENT, STATUS, Cells


@kernel
def pay(books: Books, slot: int, bid: float, second: float, established: float) -> None:
    """The winner pays the last owner, and collects what its actions earn."""
    floor, ledger, winner = books.floor[0], books.ledger[0], books.accounts[slot]
    if winner.price == UNPRICED:
        winner.price = bid
    if not winner.won:
        winner.first_paid = bid
    winner.wins += 1
    winner.actions += books.leading[SPENT] - books.state[SPENT]
    books.tariffs[winner.language].wins += 1
    floor.newborn_won = floor.newborn_won or winner.newborn

    price, proceeds = prices(floor, bid, second)
    credit(winner, -price)
    if floor.owner == NOBODY:
        ledger.first_bids += price
    else:
        seller = books.accounts[floor.owner]
        if floor.void_premiums and winner.newborn:
            proceeds = min(proceeds, established)
        credit(seller, proceeds)
        ledger.premiums += max(0.0, price - proceeds)
        ledger.minted += max(0.0, proceeds - price)
        if floor.ties_by_record and not winner.newborn:
            keep_record(floor, seller, bid)

    reward = earned(floor, books.state, books.leading)
    if reward > 0:
        ledger.rewards += reward
        if floor.shares_rewards:
            share(books, reward)
        else:
            credit(winner, reward)


@kernel
def prices(floor: Floor, bid: float, second: float) -> tuple[float, float]:
    """What the winner pays, and what the seller gets."""
    return second if floor.pays_second else bid, second if floor.gets_second else bid


@kernel
def earned(floor: Floor, before: Cells, after: Cells) -> float:
    """What the world pays for a plan."""
    return 0.0 if after[STATUS] == EXHAUSTED else floor.worth * max(0, after[POINTS] - before[POINTS])


@kernel
def share(books: Books, reward: float) -> None:
    part = part_of(books, reward)
    for place in range(books.floor[0].population):
        agent = books.accounts[books.order[place]]
        if has_bid(agent):
            agent.wealth += part


@kernel
def part_of(books: Books, reward: float) -> float:
    """What each bidder gets of a shared reward."""
    bidders = 0
    for place in range(books.floor[0].population):
        bidders += has_bid(books.accounts[books.order[place]])
    return reward / bidders


@kernel
def has_bid(agent: Account) -> bool:
    return agent.offer >= 0


@kernel
def credit(agent: Account, amount: float) -> None:
    agent.wealth += amount
    agent.gain += amount


@kernel
def keep_record(floor: Floor, seller: Account, bid: float) -> None:
    raised = 1.0 if bid > floor.last_bid else 0.0
    if floor.owner_stalled:
        seller.record_after_stall += floor.record_rate * (raised - seller.record_after_stall)
    else:
        seller.record_after_raise += floor.record_rate * (raised - seller.record_after_raise)
