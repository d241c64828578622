"""Single instances: what `solve`, `trace` and `failures` return."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from hayek.lab.notebook.markup import (
    LARGEST_PICTURE,
    MOST_ROWS,
    bullets,
    code,
    folded,
    heading,
    notes,
    picture,
    states,
    table,
    text,
)
from hayek.lab.notebook.scores import headline
from hayek.lab.notebook.shown import Row, View, joined, row_of
from hayek.lab.solving import Solution
from hayek.lab.study.animating import animation, shown
from hayek.lab.study.failing import Failure, Failures
from hayek.lab.study.tracing import Auction, Trace

AUCTION_COLUMNS = "auction", "winner", "bid", "profit", "progress_after", "actions", "verdict"


class SolutionsView(View[Sequence[Solution]]):
    tables = "instances", "actions"

    def instances(self) -> Iterator[Row]:
        for number, own in enumerate(self.result, 1):
            row = {"instance": number, "title": own.title, "solved": own.solved, "ending": own.ending}
            yield row | {"actions": len(own.actions), "limit": own.limit}

    def actions(self) -> Iterator[Row]:
        for number, own in enumerate(self.result, 1):
            for step, action in enumerate(own.actions, 1):
                yield {"instance": number, "step": step, "action": action}

    def parts(self) -> Iterator[Markup]:
        yield heading(f"Solved {sum(own.solved for own in self.result):,} of {len(self.result):,}")
        yield table(self.instances())


class SolutionView(SolutionsView):
    def __init__(self, solution: Solution) -> None:
        super().__init__([solution])

    def parts(self) -> Iterator[Markup]:
        (own,) = self.result
        limit = f" ({own.limit})" * bool(own.limit)
        yield heading("Solved" if own.solved else f"Not solved: {own.ending}{limit}")
        yield states({"At the start": own.start, "At the end": own.end})
        yield text(f"Actions ({len(own.actions):,}):", joined(own.actions) or "none")
        if goals := own.open_goals:
            yield text("Still open:", joined(goals))


def _auction_row(auction: Auction) -> Row:
    before, after = auction.progress or (None, None)
    row = row_of(auction, "state", "progress", "runners_up", "rules")
    rules = joined(rule.number for rule in auction.rules)
    return row | {"progress_before": before, "progress_after": after, "rules": rules}


def _bid_rows(auction: Auction) -> Iterator[Row]:
    winning = [] if auction.winner is None else [(auction.winner, auction.bid)]
    for agent, bid in [*winning, *auction.runners_up]:
        yield {"agent": agent, "bid": bid, "won": agent == auction.winner}


class AuctionView(View[Auction]):
    tables = "auctions", "bids"

    def auctions(self) -> Iterator[Row]:
        yield _auction_row(self.result)

    def bids(self) -> Iterator[Row]:
        return _bid_rows(self.result)

    def parts(self) -> Iterator[Markup]:
        own = self.result
        yield heading("Nobody bids" if own.winner is None else f"Agent {own.winner} wins, and {own.payment}")
        yield states({"Before the auction": own.state})
        if own.winner is not None:
            rivals = joined(f"{agent} bid {bid:g}" for agent, bid in own.runners_up)
            story = [f"runners-up: {rivals or 'none'}", *map(str, own.rules[:MOST_ROWS])]
            story += [f"actions: {joined(own.actions)}", own.change and f"it {own.change}", own.earnings]
            yield bullets(story)
        yield text(f"The agent asked about: {own.verdict}" if own.verdict else "")


class TraceView(View[Trace]):
    tables = "auctions", "bids"

    def auctions(self) -> Iterator[Row]:
        return ({"auction": n} | _auction_row(own) for n, own in enumerate(self.result.auctions, 1))

    def bids(self) -> Iterator[Row]:
        for number, auction in enumerate(self.result.auctions, 1):
            yield from ({"auction": number} | row for row in _bid_rows(auction))

    def parts(self) -> Iterator[Markup]:
        trace, count = self.result, len(self.result.auctions)
        turn = trace.diagnosis.auction if trace.diagnosis else 1
        yield heading(f"{trace.outcome[:1].upper()}{trace.outcome[1:]}")
        yield bullets(trace.diagnosis.lines if trace.diagnosis else ())
        pictures = {"At the start": trace.auctions[0].state}
        if turn > 1:
            pictures[f"Before auction {turn:,}, where it went wrong"] = trace.auctions[turn - 1].state
        yield states(pictures | {"At the end": trace.end})
        if len(shown(trace)) * len(trace.end._repr_svg_()) < LARGEST_PICTURE:
            yield folded("Replay", picture(animation(trace), "It plays again and again"))
        else:
            yield text("Its replay is too large to show here; `save_animation` writes it to a file.")
        yield from self._around(turn)
        yield text(f"A {trace.origin} instance, in {count:,} auction{'s' * (count != 1)}.", trace.payments)

    def _around(self, turn: int) -> Iterator[Markup]:
        trace, count = self.result, len(self.result.auctions)
        first = max(0, min(turn - 1 - MOST_ROWS // 3, count - MOST_ROWS))
        shown = trace.auctions[first : first + MOST_ROWS]
        titles = {"progress_after": f"{trace.progress} after", "verdict": f"agent {trace.agent}"}
        rows = ({"auction": number} | _auction_row(own) for number, own in enumerate(shown, first + 1))
        yield table({titles.get(name, name): row[name] for name in AUCTION_COLUMNS} for row in rows)
        yield text(f"These are {len(shown)} of its {count:,} auctions." * (len(shown) < count))


def _failure_row(case: Failure) -> Row:
    start = case.start
    return row_of(case, "start", "end") | {"instance": start.world.write_instances([start.state]).strip()}


class FailureView(View[Failure]):
    tables = ("cases",)

    def cases(self) -> Iterator[Row]:
        yield _failure_row(self.result)

    def parts(self) -> Iterator[Markup]:
        case = self.result
        winner = f"; the last winner was agent {case.last_winner}" * (case.last_winner is not None)
        yield heading(f"At size {case.size}, {case.ending}{winner}")
        yield states({"At the start": case.start, "At the end": case.end})
        yield code(_failure_row(case)["instance"])


class FailuresView(View[Failures]):
    tables = "cases", "groups", "progress"

    def cases(self) -> Iterator[Row]:
        return map(_failure_row, self.result.cases)

    def groups(self) -> Iterator[Row]:
        return map(row_of, self.result.groups)

    def progress(self) -> Iterator[Row]:
        return ({"reached": name, "count": count} for name, count in self.result.by_progress.items())

    def parts(self) -> Iterator[Markup]:
        found = self.result
        yield heading(headline(found.evaluation))
        yield notes(found.evaluation.note, found.evaluation.shortfall)
        yield table(self.groups(), "The failures, by ending and last winner")
        yield table(self.progress(), "By progress")
        if found.cases:
            yield folded("The smallest failure", *FailureView(found.cases[0]).parts())
