"""Who wins at equal bids: `ties`, `closers_yield` and `record_rate`."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Account, Floor

BY_CLOSING, BY_LENGTH, BY_RECORD, BY_AGE = range(4)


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
def keep_record(floor: Floor, seller: Account, buyer: Account) -> None:
    if floor.ties_by_record and not buyer.newborn:
        raised = 1.0 if floor.best > floor.last_bid else 0.0
        if floor.owner_stalled:
            seller.record_after_stall += floor.record_rate * (raised - seller.record_after_stall)
        else:
            seller.record_after_raise += floor.record_rate * (raised - seller.record_after_raise)
