"""The paper's `update.agent.wealth` and `payment`: a winner pays for the world, and shares its profit."""

from hayek.core.economy.departures.controls import prices, share_reward
from hayek.core.economy.departures.fixed_bids import rebid
from hayek.core.economy.departures.premiums import without_premium
from hayek.core.economy.departures.royalties import pay_creator, pay_royalty
from hayek.core.economy.departures.ties import keep_record
from hayek.core.economy.money import FIRST_BIDS, MINT, PENALTIES, PREMIUMS, REWARDS, TILL, transfer
from hayek.core.economy.seams import Price
from hayek.core.economy.tax import tax_due
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import NOBODY, RECENT, UNPRICED, Account, Books, Floor
from hayek.core.state import EXHAUSTED, POINTS, SPENT, STATUS, Cells


@kernel
def pay(price: Price, books: Books) -> None:
    """The winner pays the last owner, and collects what its actions earn."""
    floor = books.floor[0]
    winner = books.accounts[floor.leader]
    note_win(books, winner)
    paid, proceeds = terms_of_sale(price, floor, winner, floor.second)
    transfer(books, floor.leader, FIRST_BIDS if floor.owner == NOBODY else TILL, paid)
    winner.gain -= paid
    if floor.owner != NOBODY:
        proceeds = without_premium(floor, winner, proceeds)
        transfer(books, TILL, floor.owner, proceeds)
        transfer(books, TILL, PREMIUMS if paid > proceeds else MINT, paid - proceeds)
        books.accounts[floor.owner].gain += proceeds
        keep_record(floor, books.accounts[floor.owner], winner)

    reward = earned(floor, books.state, books.leading)
    if reward > 0 and floor.shares_rewards:
        share_reward(books, reward)
    elif reward > 0:
        transfer(books, REWARDS, floor.leader, reward)
        winner.gain += reward
    elif reward < 0:
        transfer(books, floor.leader, PENALTIES, min(-reward, winner.wealth))
        winner.gain += reward


@kernel
def terms_of_sale(price: Price, floor: Floor, winner: Account, second: float) -> tuple[float, float]:
    """What the winner pays, and what the seller gets. No rule can make it pay more than it has."""
    usual, proceeds = prices(floor, floor.best, second)
    asked = price(winner, second, usual)
    paid = min(asked, winner.wealth) if asked > 0 else 0.0
    return (usual, proceeds) if asked == usual else (paid, paid)


@kernel
def note_win(books: Books, winner: Account) -> None:
    floor = books.floor[0]
    winner.price = floor.best if winner.price == UNPRICED else winner.price
    winner.first_paid = winner.first_paid if winner.won else floor.best
    winner.wins += 1
    winner.actions += books.leading[SPENT] - books.state[SPENT]
    books.tariffs[winner.language].wins += 1
    floor.newborn_won |= winner.newborn


@kernel
def earned(floor: Floor, before: Cells, after: Cells) -> float:
    """What the world pays for a plan, or charges. Passing the limit forfeits a gain, but escapes no loss."""
    reward = floor.worth * (after[POINTS] - before[POINTS])
    return min(reward, 0.0) if after[STATUS] == EXHAUSTED else reward


@kernel
def payment(books: Books) -> None:
    """After an instance, each winner shares its profit with its parent."""
    floor = books.floor[0]
    rewarded = books.state[POINTS] > 0 and books.state[STATUS] != EXHAUSTED
    for place in range(floor.population):
        slot = books.order[place]
        agent = books.accounts[slot]
        if floor.creators:
            pay_creator(books, slot)
        if agent.won:
            profit = agent.gain - tax_due(books, agent)
            if profit > 0:
                pay_royalty(books, slot, floor.profit_share * profit)
            rebid(books, agent, profit)
            if rewarded and not agent.merged:
                entry = 2 * (floor.recent % RECENT)
                books.recent[entry], books.recent[entry + 1], floor.recent = slot, agent.id, floor.recent + 1
            agent.last_win, agent.newborn, agent.won, agent.gain = floor.now, False, False, 0.0
