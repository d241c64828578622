"""Auctions: each agent tries its plan on a copy of the world, and the highest bid buys the real one."""

from hayek.core.kernels.linking import RunAny
from hayek.core.kernels.primitives import copy, kernel, roll
from hayek.core.market.books import (
    ABSTAINED,
    COMPUTED,
    NO_MOVE,
    NOBODY,
    NOT_ASKED,
    OVERRAN,
    REVISITED,
    UNPRICED,
    Account,
    Books,
    Floor,
)
from hayek.core.market.sale import pay
from hayek.core.market.settlement import list_fertile
from hayek.core.market.visits import digest, forget_visits, visit, visited
from hayek.core.state import (
    AUCTIONS,
    DICE,
    EXHAUSTED,
    LOG,
    MOVES,
    POINTS,
    RUNNING,
    SCENERY,
    SPENT,
    STATUS,
)
from hayek.core.vocabulary import Primitive

# Effort besides the programs' own steps, weighed so that work keeps pace with time.
WORK_PER_PLAN = 10
WORK_PER_CALL = 200_000  # Python sees Ctrl-C and the clock only between compiled calls
LOTS = 2**30

BY_CLOSING, BY_LENGTH, BY_RECORD, BY_AGE = range(4)


@kernel
def trade(run: RunAny, tick: Primitive, books: Books, count: int) -> int:
    """Holds up to `count` auctions, pausing for births or by work. Returns 1 while the instance goes on."""
    floor, state = books.floor[0], books.state
    if floor.auctions == 0:
        floor.owner, floor.first_bid, floor.last_bid = NOBODY, 0.0, 0.0
        floor.owner_stalled = floor.newborn_won = False
        forget_visits(books)
    pause = floor.work + WORK_PER_CALL
    for _ in range(count):
        winner, bid, second, established = auction(run, books)
        if winner == NOBODY:
            return 0
        tick(books.leading)
        if not floor.frozen:
            pay(books, winner, bid, second, established)
        hand_over(books, winner, bid)
        if state[STATUS] == RUNNING and floor.auctions >= state[AUCTIONS]:
            state[STATUS] = EXHAUSTED
        if state[STATUS] != RUNNING:
            return 0
        if (floor.breeding and list_fertile(books)) or floor.work >= pause:
            break
    return 1


@kernel
def auction(run: RunAny, books: Books) -> tuple[int, float, float, float]:
    """Returns the winner's slot, its bid, the next bid, and the best bid of an agent that is not newborn."""
    floor, state, trial = books.floor[0], books.state, books.trial
    here = digest(books, state)
    visit(books, here)
    dice = here + floor.now * 7919 + floor.auctions
    leader, best, second, priced, established = NOBODY, -1.0, 0.0, -1.0, 0.0
    pool = 0.0
    copy(trial, state, 0, state[SCENERY])

    for place in range(floor.population):
        slot = books.order[place]
        agent = books.accounts[slot]
        agent.offer, agent.closes, agent.length = NOT_ASKED, False, 0
        ceiling = ceiling_of(floor, agent, priced)
        if ceiling < 0 or not (
            matters(floor, ceiling, second) or outbids(books, agent, ceiling, leader, best)
        ):
            continue

        trial[DICE] = (dice + agent.id * 104729) & 0x7FFFFFFF
        wanted, steps = run(agent.language, books.code, agent.start, trial)
        agent.steps += steps
        floor.work += steps + WORK_PER_PLAN
        floor.actions += trial[MOVES]
        if trial[MOVES] == 0:
            agent.offer = NO_MOVE
            continue

        bid = min(wanted, ceiling) if agent.price == COMPUTED else ceiling
        unpaid = agent.merged and trial[POINTS] == state[POINTS]
        agent.offer = bid if wanted >= 0 and not unpaid else ABSTAINED
        agent.closes, agent.length = trial[STATUS] != RUNNING, trial[SPENT] - state[SPENT]
        if trial[STATUS] == EXHAUSTED and not floor.overruns:
            agent.offer = OVERRAN
        leads = agent.offer >= 0 and outbids(books, agent, bid, leader, best)
        if floor.by_chance and agent.offer > 0:
            leads = roll(trial, LOTS) * (pool + bid) < bid * LOTS
        # Hashing is dear, so only a bid that matters is checked.
        if (leads or matters(floor, agent.offer, second)) and revisits(books):
            agent.offer = REVISITED
        elif leads:
            leader, best, second = slot, bid, max(best, second)
            priced = priced if agent.price == UNPRICED else bid
            established = established if agent.newborn else bid
            copy(books.leading, trial, 0, max(trial[SCENERY], trial[LOG]))
        else:
            second = max(second, agent.offer)
        pool += max(0.0, agent.offer)
        copy(trial, state, 0, state[SCENERY])
    return leader, best, min(second, best), established


@kernel
def matters(floor: Floor, bid: float, second: float) -> bool:
    """Whether a bid must be found out although it does not lead."""
    return floor.thorough or floor.by_chance or floor.shares_rewards or (floor.pays_second and bid > second)


@kernel
def ceiling_of(floor: Floor, agent: Account, rival: float) -> float:
    """The most that an agent can bid now, or less than 0 if it sits this auction out."""
    if agent.debut > floor.auctions or agent.creates or (agent.merged and floor.auctions > 0):
        return -1.0
    if agent.price != UNPRICED:
        return min(agent.price, agent.wealth)
    entry = 0.0 if rival < 0 else rival + floor.epsilon
    return entry if entry <= agent.wealth else -1.0


@kernel
def outbids(books: Books, agent: Account, bid: float, leader: int, best: float) -> bool:
    if bid != best:
        return bid > best
    floor = books.floor[0]
    return break_tie(floor, agent, books.accounts[leader], stalls(floor, bid))[0]


@kernel
def stalls(floor: Floor, bid: float) -> bool:
    return floor.auctions > 0 and bid <= floor.last_bid


@kernel
def break_tie(floor: Floor, agent: Account, rival: Account, stalled: bool) -> tuple[bool, int]:
    """Whether `agent` wins, and by which rule."""
    if floor.closers_yield and agent.closes != rival.closes:
        return rival.closes, BY_CLOSING
    if (floor.stalls_by_length if stalled else floor.ties_by_length) and agent.length != rival.length:
        return agent.length < rival.length, BY_LENGTH
    if agent.newborn != rival.newborn:
        return rival.newborn, BY_AGE
    if floor.ties_by_record:
        mine = agent.record_after_stall if stalled else agent.record_after_raise
        theirs = rival.record_after_stall if stalled else rival.record_after_raise
        if mine != theirs:
            return mine > theirs, BY_RECORD
    return agent.id < rival.id, BY_AGE


@kernel
def revisits(books: Books) -> bool:
    """Whether the plan just tried is barred for ending where this instance has already been."""
    if books.floor[0].revisits or books.trial[STATUS] != RUNNING:
        return False
    return visited(books, digest(books, books.trial))


@kernel
def hand_over(books: Books, winner: int, bid: float) -> None:
    """The winner's simulation becomes the world."""
    floor = books.floor[0]
    copy(books.state, books.leading, 0, max(books.leading[SCENERY], books.leading[LOG]))
    books.state[MOVES] = books.state[DICE] = 0
    if floor.auctions == 0:
        floor.first_bid = bid
    floor.owner_stalled = stalls(floor, bid)
    floor.owner, floor.last_bid = winner, bid
    books.accounts[winner].won, books.buyers[floor.auctions] = True, winner
    floor.auctions += 1
