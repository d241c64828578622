"""One instance, auction by auction."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, read_text
from hayek.core.market.verdicts import verdict
from hayek.core.population import Agent
from hayek.core.state import FAILED, SOLVED, STATUS, State
from hayek.lab.evaluation import checked_sizes, deal
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.position import Position
from hayek.lab.solving import read_instances
from hayek.lab.study.markets import market_of, origin
from hayek.lab.study.payments import Win, paying, resold
from hayek.lab.study.showing import find_agent

SEARCHED = 300  # instances of each size, for a failure


@frozen
class Auction:
    state: Position
    #: None if nobody bid.
    winner: int | None
    bid: float
    #: Who was paid: the last winner, or None for the world.
    seller: int | None
    actions: list[str]
    #: What the winner paid, and what the seller got. Both are the bid under first prices.
    paid: float
    received: float
    #: The winner's. Where rewards are shared, each of `sharers` gets as much.
    reward: float
    sharers: list[int]
    #: What the winner sold for and its reward, less what it paid.
    profit: float
    runners_up: list[tuple[int, float]]
    #: How the chosen agent fared, if there is one.
    verdict: str | None

    @property
    def payment(self) -> str:
        """In words, to follow the winner's name."""
        seller = "the world" if self.seller is None else f"agent {self.seller}"
        if self.paid != self.received:
            return f"pays {self.paid:g} on a bid of {self.bid:g}, while {seller} gets {self.received:g}"
        return f"pays {self.paid:g} to {seller}" + f" on a bid of {self.bid:g}" * (self.paid != self.bid)

    @property
    def earnings(self) -> str:
        shared = f" (its part, among {len(self.sharers) + 1} bidders)" * bool(self.sharers)
        return f"reward {self.reward:g}{shared}, " * bool(self.reward) + f"profit {self.profit:+.4g}"


@frozen
class Trace:
    auctions: list[Auction]
    end: Position
    #: Where the instance came from: "given", "random", "held-out" or "trained-on".
    origin: str
    #: By which rules the payments are reckoned.
    payments: str
    agent: int | None = None

    @property
    def solved(self) -> bool:
        return self.end.solved

    @property
    def measures(self) -> dict[str, float]:
        return self.end.world.measure(self.end.state)

    @property
    def outcome(self) -> str:
        """With the score, where that is not whether it was solved."""
        measures = self.measures
        name, score = next(iter(measures.items()))
        verdict = "solved" if self.solved else f"not solved: {self.end.ending}"
        if name == "solved":
            return verdict
        if "solved" not in measures:  # there is nothing to solve, as in a life of foraging
            verdict = (
                "the instance is over" if self.end.state[STATUS] in (SOLVED, FAILED) else self.end.ending
            )
        return f"{verdict}; {name} {score:.3g}"

    def as_dict(self) -> dict[str, Any]:
        names = [name for name in Auction.__match_args__ if name != "state"]
        auctions = [
            {"state": repr(a.state), **{name: getattr(a, name) for name in names}} for a in self.auctions
        ]
        outcome = {
            "solved": self.solved,
            "ending": self.end.ending,
            "end": repr(self.end),
            "measures": self.measures,
        }
        return {**outcome, "origin": self.origin, "payments": self.payments, "auctions": auctions}


def trace(
    run: Source,
    instance: str | None = None,
    *,
    file: Pathlike | None = None,
    size: int | None = None,
    seed: int = 0,
    failing: bool = False,
    agent: int | None = None,
    runners_up: int = 3,
) -> Trace:
    """Follows `instance`, the first in `file`, or a random one; or the first `failing` one of those.

    The population is frozen, so the payments shown are those that training would make.
    """
    snapshot, payments = paying(load(run))
    chosen = None if agent is None else find_agent(snapshot, agent)
    world, sizes = snapshot.setup.world, checked_sizes(snapshot.setup.world, size)
    if (instance is not None) + (file is not None) + (size is not None) > 1:
        raise HayekError("give only one of an instance, a file and a size")
    candidates: Iterable[State]
    if instance is not None:
        candidates = read_instances(world, instance, "<instance>")
    elif file is not None:
        candidates = read_instances(world, read_text(Path(file)), str(file))
    else:
        tried = sizes if failing else sizes[:2][-1:]
        candidates = (state for each in tried for state in deal(world, each, SEARCHED, seed))
    start = _first_failure(snapshot, candidates) if failing else next(iter(candidates))

    wins = list(resold(market_of(snapshot).sales(start, offers=True)))
    auctions = [_auction(snapshot, win, chosen, runners_up) for win in wins]
    source = origin(world) if instance is None and file is None else "given"
    return Trace(auctions, Position(world, wins[-1].sale.after), source, payments, agent)


def _auction(snapshot: Snapshot, win: Win, chosen: Agent | None, runners_up: int) -> Auction:
    world, sale = snapshot.setup.world, win.sale
    rivals = [(number, bid) for number, bid in sale.offers.items() if bid >= 0 and number != sale.winner]
    return Auction(
        state=Position(world, sale.before),
        winner=sale.winner,
        bid=sale.bid,
        seller=sale.seller,
        actions=world.write_moves(sale.before, sale.moves),
        paid=sale.payment.paid,
        received=sale.payment.received,
        reward=sale.payment.reward,
        sharers=sorted(sale.payment.sharers),
        profit=win.profit,
        runners_up=sorted(rivals, key=lambda rival: (-rival[1], rival[0]))[:runners_up],
        verdict=verdict(market_of(snapshot), chosen, sale) if chosen else None,
    )


class NoFailure(HayekError):
    pass


def _first_failure(snapshot: Snapshot, candidates: Iterable[State]) -> State:
    played = 0
    for instance in candidates:
        if snapshot.policy.play(instance)[STATUS] != SOLVED:
            return instance
        played += 1
    raise NoFailure(f"found no failing instance among {played}")
