"""One instance, auction by auction."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import groupby, islice
from math import inf
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, field, frozen

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, read_text, unused, write_text
from hayek.core.market.frozen import Sale
from hayek.core.market.verdicts import verdict
from hayek.core.population import Agent
from hayek.core.state import FAILED, POINTS, RUNNING, SOLVED, STATUS, State
from hayek.lab.activity import busy
from hayek.lab.allowance import Allowance
from hayek.lab.evaluation import Lot, Sizes, allowance_for, checked_sizes, deal, play_lots, whole
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.position import Position
from hayek.lab.solving import read_instances
from hayek.lab.study.animating import animation
from hayek.lab.study.diagnosing import Diagnosis, diagnose
from hayek.lab.study.failing import Endings
from hayek.lab.study.firing import RuleReader
from hayek.lab.study.gauges import Trend
from hayek.lab.study.markets import market_of, origin
from hayek.lab.study.payments import Win, paying, resold
from hayek.lab.study.showing import find_agent

SEARCHED, SEARCHING = 300, 4.0  # instances of each size, and seconds, to find a failure
SAMPLED, SAMPLING = 20, 0.3  # the same, to find the progress sense
LONG = 1000  # a size that is not traced unless it is asked for
MOST_FIRINGS = 1000  # of one plan
NEIGHBOURS = 3  # on each side


@frozen
class Fired:
    """A rule that fired, once or several times in a row."""

    #: Its place in the program, from 1, and the rule itself.
    number: int
    text: str
    #: How many times in a row.
    times: int

    def __str__(self) -> str:
        return f"rule {self.number}{f' x {self.times}' * (self.times > 1)}: {self.text}"


@frozen
class Auction(Shown):
    """One auction, and what its winner did."""

    #: Before it.
    state: Position
    #: None if nobody bid.
    winner: int | None
    #: The winner's.
    bid: float
    #: Who was paid: the last winner, or None for the world.
    seller: int | None
    #: The winner's moves.
    actions: list[str]
    #: What the winner paid, and what the seller got. Both are the bid under first prices.
    paid: float
    received: float
    #: The winner's. Where rewards are shared, each of `sharers` gets as much.
    reward: float
    sharers: list[int]
    #: What the winner sold for and its reward, less what it paid.
    profit: float
    #: The progress sense before and after, if the world has one.
    progress: tuple[int, int] | None
    #: What the moves changed, if the world can say.
    change: str
    #: The next highest bids, as (id, bid).
    runners_up: list[tuple[int, float]] = field(factory=list)
    #: In a rule language: the winner's rules that fired, in their order.
    rules: list[Fired] = field(factory=list, eq=False)
    #: How the chosen agent fared, if there is one.
    verdict: str | None = None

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
class Trace(Shown):
    """One instance, auction by auction."""

    #: In their order. The last has no winner if nobody bid.
    auctions: list[Auction] = field(repr=lambda auctions: f"<{len(auctions)} auctions>")
    #: Where play stopped.
    end: Position
    #: Where the instance came from: "given", "random", "held-out" or "trained-on".
    origin: str
    #: By which rules the payments are reckoned.
    payments: str
    #: The name of the sense that stands for progress, if one does.
    progress: str | None
    #: Where it went wrong, unless it was solved.
    diagnosis: Diagnosis | None
    #: The instance as it was dealt.
    start: State = field(repr=False)
    #: The one whose verdicts were asked for.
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
            verdict += f"; {self.end.state[POINTS]:,} {self.end.world.points}"
        return f"{verdict}; {name} {score:.3g}"

    @property
    def positions(self) -> list[Position]:
        """Before each auction, and at the end."""
        return [*(auction.state for auction in self.auctions), self.end]

    def places(self, around: int | None = None) -> range:
        """Of all its auctions, from 0; or of the one with that number, from 1, and its neighbours."""
        count = len(self.auctions)
        if around is None:
            return range(count)
        if not 1 <= whole("around", around) <= count:
            raise HayekError(f"this instance has {count} auctions, so there is no auction {around}")
        return range(max(0, around - 1 - NEIGHBOURS), min(count, around + NEIGHBOURS))

    def save_animation(self, path: Pathlike) -> None:
        """Writes a new SVG file that plays in a browser."""
        write_text(unused(path), animation(self))

    def as_dict(self) -> dict[str, Any]:
        names = [name for name in Auction.__match_args__ if name != "state"]
        auctions = [
            {
                "state": repr(a.state),
                **{name: getattr(a, name) for name in names},
                "rules": list(map(asdict, a.rules)),
            }
            for a in self.auctions
        ]
        outcome = {
            "solved": self.solved,
            "ending": self.end.ending,
            "end": repr(self.end),
            "measures": self.measures,
            "progress": self.progress,
            "diagnosis": self.diagnosis and asdict(self.diagnosis),
        }
        return {**outcome, "origin": self.origin, "payments": self.payments, "auctions": auctions}


def trace(
    run: Source,
    instance: str | None = None,
    *,
    file: Pathlike | None = None,
    size: Sizes = None,
    seed: int = 0,
    failing: bool = False,
    agent: int | None = None,
    runners_up: int = 3,
    around: int | None = None,
) -> Trace:
    """Follows `instance`, the first in `file`, or a random one; or the first `failing` one of those.

    The population is frozen, so the payments shown are those that training would make. With `around`,
    only that auction and its neighbours get their runners-up, rules and verdicts, which is quicker.
    """
    snapshot, payments = paying(load(run))
    chosen = None if agent is None else find_agent(snapshot, agent)
    world, sizes, seed = snapshot.setup.world, checked_sizes(snapshot.setup.world, size), whole("seed", seed)
    if (instance is not None) + (file is not None) + (size is not None) > 1:
        raise HayekError("give only one of an instance, a file and a size")
    candidates: Iterable[State]
    if instance is not None:
        candidates = read_instances(world, instance, "<instance>")
    elif file is not None:
        candidates = read_instances(world, read_text(Path(file)), str(file))
    else:
        tried = (
            sizes
            if failing or size is not None
            else [each for each in sizes[:2] if each <= LONG][-1:] or sizes
        )
        candidates = (state for each in tried for state in deal(world, each, SEARCHED, seed))
    source = origin(world) if instance is None and file is None else "given"
    with busy("tracing"):
        seconds = SEARCHING if source != "given" and size is None else inf
        start = _first_failure(snapshot, candidates, seconds) if failing else next(iter(candidates))
        found = follow(snapshot, start, _progress(snapshot), source, payments)
        asked = detailed(snapshot, found, found.places(around), runners_up, chosen)
    auctions = [asked.get(place, auction) for place, auction in enumerate(found.auctions)]
    return evolve(found, auctions=auctions, agent=chosen.id if chosen else None)


def follow(snapshot: Snapshot, start: State, progress: Trend | None, source: str, payments: str) -> Trace:
    """Quick, since it asks no loser what it bid. Its auctions are yet to be `detailed`."""
    market, world = market_of(snapshot), snapshot.setup.world
    wins = list(resold(market.sales(start)))
    sales = [win.sale for win in wins]
    if sales[-1].after[STATUS] in (RUNNING, FAILED):
        sales[-1:] = market.sales_at(start, [sales[-1].place], offers=True)
    end = Position(world, sales[-1].after)
    diagnosis = None if end.solved else diagnose(snapshot, start, sales, progress)
    auctions = [_auction(snapshot, win, progress) for win in wins]
    return Trace(auctions, end, source, payments, progress and progress.name, diagnosis, start=start)


def detailed(
    snapshot: Snapshot,
    found: Trace,
    places: Sequence[int],
    runners_up: int = 3,
    chosen: Agent | None = None,
    allowance: Allowance | None = None,
) -> dict[int, Auction]:
    """By place, with the runners-up, the rules that fired and the verdict; as many as the allowance lets."""
    market, reader = market_of(snapshot), RuleReader(snapshot.setup)
    agents, auctions = {agent.id: agent for agent in snapshot.agents}, {}
    with busy("asking the agents who lost") as activity:
        for sale in market.sales_at(found.start, places, offers=True):
            rivals = (
                (-bid, number) for number, bid in sale.offers.items() if bid >= 0 and number != sale.winner
            )
            auctions[sale.place] = evolve(
                found.auctions[sale.place],
                runners_up=[(number, -bid) for bid, number in nsmallest(runners_up, rivals)],
                verdict=verdict(market, chosen, sale) if chosen else None,
                rules=[] if sale.winner is None else list(_fired(reader, agents[sale.winner], sale)),
            )
            activity.share = len(auctions) / len(places)
            if allowance and not allowance.fits():
                break
    return auctions


def _fired(reader: RuleReader, agent: Agent, sale: Sale) -> Iterator[Fired]:
    for place, run in groupby(firing.place for firing in islice(reader.firings(agent, sale), MOST_FIRINGS)):
        yield Fired(place + 1, reader.rules(agent)[place].text, len(list(run)))


def _auction(snapshot: Snapshot, win: Win, progress: Trend | None) -> Auction:
    world, sale = snapshot.setup.world, win.sale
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
        progress=progress and (progress.gauge(sale.before), progress.gauge(sale.after)),
        change=world.write_change(sale.before, sale.after) if sale.moves else "",
    )


def _progress(snapshot: Snapshot) -> Trend | None:
    """From a few small instances, whichever one is traced."""
    world, endings = snapshot.setup.world, Endings(snapshot)
    lots = [Lot(size, deal(world, size, SAMPLED, 0), False) for size in world.sizes[:3]]
    play_lots(snapshot, lots, SAMPLED, allowance_for(snapshot, SAMPLING), (), endings.watch)
    return endings.progress


class NoFailure(HayekError):
    pass


def _first_failure(snapshot: Snapshot, candidates: Iterable[State], seconds: float) -> State:
    policy, played, allowance = snapshot.policy, 0, allowance_for(snapshot, seconds)
    with busy("looking for a failure") as activity:
        for instance in candidates:
            earlier = policy.work
            if not allowance.fits() or (end := allowance.play(policy, instance)) is None:
                raise NoFailure(
                    f"found no failing instance among {played} in a few seconds; a `--size` has no limit"
                )
            if end[STATUS] != SOLVED:
                return instance
            allowance.charge(policy.work - earlier)
            played, activity.share = played + 1, allowance.share or None
    raise NoFailure(f"found no failing instance among {played}")
