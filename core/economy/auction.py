"""The paper's `solve` and `auction`: agents try plans on copies of the world, and the highest bid buys it."""

from hayek.core.economy.departures.controls import drawn, matters
from hayek.core.economy.departures.fixed_bids import ceiling_of, next_asked
from hayek.core.economy.departures.ties import break_tie, stalls
from hayek.core.economy.enacting import Enact
from hayek.core.economy.fertility import list_fertile
from hayek.core.economy.payment import pay
from hayek.core.economy.seams import Admits, Prefers, Price
from hayek.core.journal import begin_journals, mirror, mirror_with_log
from hayek.core.kernels.linking import RunAny
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import (
    ABSTAINED,
    BARRED,
    COMPUTED,
    NO_MOVE,
    NOBODY,
    NOT_ASKED,
    OVERRAN,
    REVISITED,
    UNPRICED,
    Account,
    Books,
)
from hayek.core.market.visits import digest, forget_visits, revisits, visit
from hayek.core.state import AUCTIONS, DICE, EXHAUSTED, LOG, MOVES, POINTS, RUNNING, SPENT, STATUS
from hayek.core.vocabulary import Primitive

# Effort besides the programs' own steps, weighed so that work keeps pace with time.
WORK_PER_PLAN = 10
WORK_PER_CALL = 200_000  # Python sees Ctrl-C and the clock only between compiled calls


@kernel
def solve(
    run: RunAny,
    enact: Enact,
    tick: Primitive,
    admits: Admits,
    prefers: Prefers,
    price: Price,
    books: Books,
    count: int,
) -> int:
    """Holds up to `count` auctions, pausing for births or by work. Returns 1 while the instance goes on."""
    floor, state = books.floor[0], books.state
    if floor.auctions == 0:
        floor.owner, floor.first_bid, floor.last_bid = NOBODY, 0.0, 0.0
        floor.owner_stalled = floor.newborn_won = False
        forget_visits(books)
    pause = floor.work + WORK_PER_CALL
    for _ in range(count):
        auction(run, admits, prefers, books)
        if floor.leader == NOBODY:
            return 0
        enact(books)
        tick(books.leading)
        if not floor.frozen:
            pay(price, books)
        hand_over(books)
        if state[STATUS] != RUNNING:
            return 0
        if (floor.breeding and list_fertile(books)) or floor.work >= pause:
            break
    return 1


@kernel
def auction(run: RunAny, admits: Admits, prefers: Prefers, books: Books) -> None:
    """Leaves the winner in `floor.leader`, its bid in `floor.best`, and its plan's end in `books.leading`."""
    floor, state, trial, order, accounts = (
        books.floor[0],
        books.state,
        books.trial,
        books.order,
        books.accounts,
    )
    dice, place = open_bidding(books), 0
    while place < floor.population:
        slot = order[place]
        agent = accounts[slot]
        agent.offer, agent.closes, agent.length = NOT_ASKED, False, 0
        ceiling = ceiling_of(floor, agent)
        if ceiling >= 0 and (matters(floor, ceiling) or outbids(books, agent, ceiling)):
            trial[DICE] = (dice + agent.id * 104729) & 0x7FFFFFFF
            wanted, steps = run(agent.language, books.code, agent.start, trial)
            agent.steps, agent.offer = agent.steps + steps, NO_MOVE
            floor.work, floor.actions = floor.work + steps + WORK_PER_PLAN, floor.actions + trial[MOVES]
            if trial[MOVES]:
                make_offer(admits, books, agent, wanted, ceiling)
                consider(prefers, books, slot)
                mirror(trial, state)
        place = next_asked(floor, agent, place)
    floor.second = min(floor.second, floor.best)


@kernel
def open_bidding(books: Books) -> int:
    """Returns this auction's dice."""
    floor, here = books.floor[0], digest(books, books.state)
    visit(books, here)
    floor.leader, floor.best, floor.second = NOBODY, -1.0, 0.0
    floor.best_priced, floor.best_established, floor.pool = -1.0, 0.0, 0.0
    begin_journals(books.state, books.trial, books.leading, floor.auctions == 0)
    return here + floor.now * 7919 + floor.auctions


@kernel
def make_offer(admits: Admits, books: Books, agent: Account, wanted: float, ceiling: float) -> None:
    """Which bids are admissible. The offer is the bid, or else the reason for none."""
    state, trial = books.state, books.trial
    agent.offer = min(wanted, ceiling) if agent.price == COMPUTED else ceiling
    agent.closes, agent.length = trial[STATUS] != RUNNING, trial[SPENT] - state[SPENT]
    if trial[STATUS] == EXHAUSTED and not books.floor[0].overruns:
        agent.offer = OVERRAN
    elif not wanted >= 0 or (agent.merged and trial[POINTS] == state[POINTS]):
        agent.offer = ABSTAINED
    elif not admits(agent, trial, True):
        agent.offer = BARRED


@kernel
def consider(prefers: Prefers, books: Books, slot: int) -> None:
    """Which of two is preferred: this agent, or the leader."""
    floor, agent = books.floor[0], books.accounts[slot]
    bid = agent.offer
    leads = drawn(books, bid) if floor.by_chance and bid > 0 else bid >= 0 and outbids(books, agent, bid)
    if bid >= 0 and floor.leader != NOBODY:
        leads = prefers(agent, books.accounts[floor.leader], leads)
    # Hashing is dear, so only a bid that matters is checked.
    if (leads or matters(floor, bid)) and revisits(books):
        agent.offer = REVISITED
        return
    floor.pool, floor.second = floor.pool + max(0.0, bid), max(floor.second, floor.best if leads else bid)
    if leads:
        floor.leader, floor.best = slot, bid
        floor.best_priced = floor.best_priced if agent.price == UNPRICED else bid
        floor.best_established = floor.best_established if agent.newborn else bid
        mirror_with_log(books.leading, books.trial, books.state[LOG])


@kernel
def outbids(books: Books, agent: Account, bid: float) -> bool:
    floor = books.floor[0]
    if bid != floor.best:
        return bid > floor.best
    return break_tie(floor, agent, books.accounts[floor.leader], stalls(floor, bid))[0]


@kernel
def hand_over(books: Books) -> None:
    """The winner's simulation becomes the world."""
    floor, state = books.floor[0], books.state
    mirror_with_log(state, books.leading, state[LOG])
    state[MOVES] = 0
    if floor.auctions == 0:
        floor.first_bid = floor.best
    floor.owner_stalled = stalls(floor, floor.best)
    floor.owner, floor.last_bid = floor.leader, floor.best
    books.accounts[floor.leader].won, books.buyers[floor.auctions] = True, floor.leader
    floor.auctions += 1
    if state[STATUS] == RUNNING and floor.auctions >= state[AUCTIONS]:
        state[STATUS] = EXHAUSTED
