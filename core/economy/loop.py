"""The paper's main loop. It knows no world and no language, so one compile serves them all."""

from hayek.core.economy import auction
from hayek.core.economy.create import breed, create
from hayek.core.economy.dealing import deal
from hayek.core.economy.departures.steady import steady_births
from hayek.core.economy.turn import (
    CARRY,
    CHECK_TIME,
    EXTRA_BIRTHS,
    LAUNCH_MERGER,
    MATURE,
    PROPOSE_MERGER,
    RECORD,
    RETRY,
    SETTLE,
    TRADE,
    LoopBooks,
    draw,
)
from hayek.core.kernels.primitives import kernel, routine
from hayek.core.learner import WORK_PER_INSTANCE
from hayek.core.market.books import NOBODY
from hayek.core.market.engine import SETTLEMENT
from hayek.core.market.market import AUCTIONS_PER_CALL
from hayek.core.market.tables import errand
from hayek.core.state import SOLVED, STATUS


@kernel
def hayek(books: LoopBooks, count: int) -> int:
    """Plays instances until `count` are finished, or a limit on work or on actions is reached."""
    floor, turn = books.floor[0], books.turn[0]
    while turn.finished < count and floor.work < turn.most_work and floor.actions < turn.most_actions:
        # Until money has been earned, only the easiest instances can be solved, and children are free.
        funded, last_id = floor.endowment > 0, turn.last_id
        retried = funded and draw(books) < turn.replay and errand(books.errands, RETRY, 0) > 0
        if not retried:
            deal(books, funded)
        quiet = funded and (floor.settling or draw(books) < turn.quiet_share)
        if not quiet:
            first_births(books, funded)
        floor.breeding = funded and not quiet and turn.each_auction

        payoff = solve(books)
        merging = turn.merges and errand(books.errands, PROPOSE_MERGER, int(payoff > 0)) > 0
        settle(books)

        take_in(books, payoff, turn.last_id - last_id)
        # The course reads only instances in which nothing on trial took part.
        if not retried and (quiet or (turn.quiet_share == 0 and not floor.newborn_won)):
            errand(books.errands, RECORD, int(books.state[STATUS] == SOLVED))
        if merging:  # its trial is the instance that it came from
            errand(books.errands, LAUNCH_MERGER, 0)
            solve(books)
            settle(books)
        floor.work, turn.finished = floor.work + WORK_PER_INSTANCE, turn.finished + 1
    return 0


@kernel
def first_births(books: LoopBooks, funded: bool) -> None:
    for language in range(books.turn[0].languages):
        if funded:
            steady_births(books, language)
        else:
            breed(books, language, NOBODY, NOBODY)
    if funded and books.turn[0].extra_births:
        errand(books.errands, EXTRA_BIRTHS, 0)


@routine
def solve(books: LoopBooks) -> float:
    """Births and auctions, in turn. Returns what the world paid."""
    floor, rewards = books.floor[0], books.ledger[0].rewards
    check = floor.work + auction.WORK_PER_CALL
    while errand(books.errands, TRADE, 1 if floor.breeding and create(books) else AUCTIONS_PER_CALL):
        if floor.work >= check:
            errand(books.errands, CHECK_TIME, 0)
            check = floor.work + auction.WORK_PER_CALL
    payoff = books.ledger[0].rewards - rewards
    floor.endowment = max(floor.endowment, payoff)
    return payoff


@routine
def settle(books: LoopBooks) -> None:
    """Payment and tax. The newborns that won and still live have then passed their trial."""
    floor = books.floor[0]
    errand(books.errands, SETTLE, SETTLEMENT)
    for place in range(floor.auctions if floor.newborn_won else 0):
        winner = books.accounts[books.buyers[place]]
        if winner.id and winner.edits:
            errand(books.errands, MATURE, books.buyers[place])
    if books.turn[0].carries:
        errand(books.errands, CARRY, 0)
    if not floor.population and books.ledger[0].seed_wealth <= books.tariffs[0].rich * floor.endowment:
        floor.endowment = 0.0


@kernel
def take_in(books: LoopBooks, payoff: float, births: int) -> None:
    tally, floor, topic = books.tally[0], books.floor[0], books.topics[books.turn[0].topic]
    tally.instances += 1
    tally.solved += books.state[STATUS] == SOLVED
    tally.auctions += floor.auctions
    tally.first_bids += floor.first_bid
    tally.last_bids += floor.last_bid
    tally.payoff += payoff
    tally.births += births
    if payoff > 0:
        topic.auctions += 0.1 * (floor.auctions - topic.auctions)
