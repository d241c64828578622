"""One instance, auction by auction."""

from typing import Any

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.market.books import ABSTAINED, NO_MOVE, REVISITED
from hayek.core.market.frozen import Sale
from hayek.core.population import Agent
from hayek.core.state import SOLVED, STATUS, State
from hayek.lab.evaluation import checked_sizes, deal
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.position import Position
from hayek.lab.solving import read_instances
from hayek.lab.study.markets import market_of
from hayek.lab.study.showing import find_agent

SEARCHED = 300  # instances of each size, for a failure
NO_BID = {
    NO_MOVE: "it did not bid: its plan does nothing here",
    ABSTAINED: "it did not bid: its program abstained or ran out of steps",
    REVISITED: "it could not bid: its plan ends in a state that this instance has been in",
}


@frozen
class Auction:
    state: Position
    #: None if nobody bid.
    winner: int | None
    bid: float
    #: Who was paid: the last winner, or None for the world.
    seller: int | None
    actions: list[str]
    reward: float
    #: The next bid and the reward, less the winner's own bid.
    profit: float
    runners_up: list[tuple[int, float]]
    #: How the chosen agent fared, if there is one.
    verdict: str | None


@frozen
class Trace:
    auctions: list[Auction]
    end: Position
    agent: int | None = None

    @property
    def solved(self) -> bool:
        return self.end.solved

    def as_dict(self) -> dict[str, Any]:
        names = [name for name in Auction.__match_args__ if name != "state"]
        auctions = [
            {"state": repr(a.state), **{name: getattr(a, name) for name in names}} for a in self.auctions
        ]
        return {"solved": self.solved, "ending": self.end.ending, "end": repr(self.end), "auctions": auctions}


def trace(
    run: Source,
    instance: str | None = None,
    *,
    size: int | None = None,
    seed: int = 0,
    failing: bool = False,
    agent: int | None = None,
    runners_up: int = 3,
) -> Trace:
    """Follows `instance`, or a random one, or the first `failing` one, from the smallest size up.

    The population is frozen, so the payments shown are those that training would make.
    """
    snapshot = load(run)
    chosen = None if agent is None else find_agent(snapshot, agent)
    world, agents = snapshot.setup.world, {each.id: each for each in snapshot.agents}
    if instance is not None and (failing or size is not None):
        raise HayekError("give an instance, or ask for a size or a failing one, but not both")
    if instance is not None:
        start = read_instances(world, instance, "<instance>")[0]
    elif failing:
        start = _failure(snapshot, checked_sizes(world, size), seed)
    else:
        sizes = checked_sizes(world, size)
        start = next(deal(world, sizes[min(1, len(sizes) - 1)], 1, seed))

    auctions: list[Auction] = []
    sales = []
    for sale in market_of(snapshot).sales(start, offers=True):
        bids = sorted(
            (-bid, number) for number, bid in sale.offers.items() if bid >= 0 and number != sale.winner
        )
        verdict = chosen and _verdict(chosen, sale, agents, snapshot, sales[-1][0].bid if sales else None)
        sales.append(
            (sale._replace(offers={}), [(number, -bid) for bid, number in bids[:runners_up]], verdict)
        )
    for place, (sale, rivals, verdict) in enumerate(sales):
        resale = sales[place + 1][0].bid if place + 1 < len(sales) else 0.0
        seller = auctions[-1].winner if auctions else None
        actions, profit = [world.write_move(move) for move in sale.moves], resale + sale.reward - sale.bid
        state = Position(world, sale.before)
        auctions.append(
            Auction(state, sale.winner, sale.bid, seller, actions, sale.reward, profit, rivals, verdict)
        )
    return Trace(auctions, Position(world, sales[-1][0].after), agent)


class NoFailure(HayekError):
    pass


def _failure(snapshot: Snapshot, sizes: tuple[int, ...], seed: int) -> State:
    for size in sizes:
        for instance in deal(snapshot.setup.world, size, SEARCHED, seed):
            if snapshot.policy.play(instance)[STATUS] != SOLVED:
                return instance
    tried = ", ".join(map(str, sizes))
    raise NoFailure(f"found no failing instance among {SEARCHED} of each size tried ({tried})")


def _verdict(
    agent: Agent, sale: Sale, agents: dict[int, Agent], snapshot: Snapshot, last: float | None
) -> str:
    if agent.id == sale.winner:
        return "it won"
    if agent.newborn:
        return "it is newborn, and a frozen newborn does not bid; remove its `newborn` flag"
    offer = sale.offers[agent.id]
    if offer < 0 or sale.winner is None:
        return NO_BID[offer]
    capped = " (all its wealth)" if offer == agent.wealth else ""
    if offer < sale.bid:
        return f"it was outbid: it bid {offer:.9g}{capped} against {sale.bid:.9g}"
    stalled = last is not None and sale.bid <= last
    own, theirs = agent.record[stalled], agents[sale.winner].record[stalled]
    if snapshot.setup.options.ties == "record" and own != theirs:
        return f"it tied at {offer:g}{capped}, and lost on its record: {own:.4g} against {theirs:.4g}"
    return f"it tied at {offer:g}{capped}, and ties go to the lower id"
