"""Says where a failed instance went wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import frozen

from hayek.core.journal import AFTER_JOURNAL, HASH_LOW, JOURNALED
from hayek.core.market.frozen import Sale
from hayek.core.market.what_if import SILENCES
from hayek.core.state import AUCTIONS, FAILED, IDENTITY, LIMIT, RUNNING, SCENERY, SPENT, STATUS, State
from hayek.core.world import World
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.gauges import Trend
from hayek.lab.study.plans import spelled
from hayek.lab.study.poverty import poverty

LATE = 0.9  # of the auctions: progress after this was cut short, not stalled
NAMED, GOALS = 3, 8


@frozen
class Diagnosis:
    """Where a failed instance went wrong."""

    #: The auction to look at first, counted from 1.
    auction: int
    #: What happened, as sentences.
    lines: list[str]


def diagnose(snapshot: Snapshot, start: State, sales: Sequence[Sale], progress: Trend | None) -> Diagnosis:
    """Unless a limit ended it, the last sale must have its offers."""
    world, end, last = snapshot.setup.world, sales[-1].after, len(sales)
    states = [sales[0].before, *(sale.after for sale in sales)]
    heights = [progress.sign * progress.gauge(state) if progress else 0 for state in states]
    peak = heights.index(max(heights))  # as many auctions in
    lines, auction = [_ending(world, sales[-1], progress)], last
    abrupt = end[STATUS] == FAILED and end[SPENT] < end[LIMIT]
    if progress and heights[peak] > heights[-1]:
        fall = next(place for place in range(peak + 1, last + 1) if heights[place] < heights[peak])
        lines.append(
            f"It came furthest {_when(peak)}, with {_standing(progress, states[peak])}. "
            f"In auction {fall:,} agent {sales[fall - 1].winner} took that to "
            f"{progress.gauge(states[fall])}, and it never got further."
        )
        auction = last if abrupt and peak > LATE * last else fall
    elif progress and not abrupt and peak < LATE * last - 1:
        lines.append(f"It got no further than it was {_when(peak)}.")
        auction = peak + 1
    elif progress and not abrupt and end[STATUS] != RUNNING:
        lines.append(f"It was still making progress {_when(peak)}, but too slowly.")
    if goals := world.open_goals(end):
        more = f" and {len(goals) - GOALS} more" * (len(goals) > GOALS)
        lines.append(f"Still open: {', '.join(goals[:GOALS])}{more}.")
    if not world.has_chance and (loop := _loop(states[:-1])):
        lines.append(f"After auction {loop[1]:,} it was back where it had been {_when(loop[0])}.")
        auction = min(auction, loop[0] + 1)
    if last - auction >= NAMED:
        lines += _busiest(sales[auction - 1 :])
    return Diagnosis(auction, [*lines, *poverty(snapshot, start, sales)])


def _ending(world: World, sale: Sale, progress: Trend | None) -> str:
    end, number = sale.after, f"{sale.place + 1:,}"
    standing = f", with {_standing(progress, end)}" if progress else ""
    if end[STATUS] == RUNNING:
        return f"Nobody bid in auction {number}{standing}.{_silence(sale, 'agents')}"
    if end[STATUS] == FAILED and "solved" not in world.measure(end):
        return f"It ran to its end in auction {number}{standing}."
    if end[STATUS] == FAILED and end[SPENT] >= end[LIMIT]:
        return (
            f"It had used up the limit of {end[LIMIT]:,} actions when agent {sale.winner} ended it "
            f"in auction {number}{standing}."
        )
    if end[STATUS] == FAILED:
        moves = spelled(world.write_moves(sale.before, sale.moves))
        rivals = [bid for number, bid in sale.offers.items() if bid >= 0 and number != sale.winner]
        tied = rivals.count(sale.bid)
        rivalry = (
            f"as did {tied} more"
            if tied
            else f"and the next {max(rivals):g}"
            if rivals
            else "and nobody else bid"
        )
        return (
            f"Agent {sale.winner} ended it unsolved in auction {number}{standing}. Its moves were: {moves}. "
            f"It bid {sale.bid:g}, {rivalry}.{_silence(sale, 'rest')}"
        )
    if end[SPENT] > end[LIMIT]:
        return f"It passed the limit of {end[LIMIT]:,} actions in auction {number}{standing}."
    return f"It reached the limit of {end[AUCTIONS]:,} auctions{standing}."


def _silence(sale: Sale, who: str) -> str:
    reasons = Counter(SILENCES[offer] for offer in sale.offers.values() if offer < 0)
    why = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
    return f" Of the {who}, {why}." if why else ""


def _standing(progress: Trend, state: State) -> str:
    goal = (
        f" where {progress.goal(state)} would solve it" if progress.goal and progress.distance(state) else ""
    )
    return f"{progress.name} at {progress.gauge(state)}{goal}"


def _when(auctions: int) -> str:
    return f"after auction {auctions:,}" if auctions else "at the start"


def _loop(states: Sequence[State]) -> tuple[int, int] | None:
    """The first return to a state, if the instance ends among states that it had been in."""
    keys = [state[state[IDENTITY] : state[SCENERY]].tobytes() for state in states]
    if states[0][IDENTITY] == JOURNALED:
        keys = [state[HASH_LOW:AFTER_JOURNAL].tobytes() for state in states]
    if not keys[-1] or keys[-1] not in keys[:-1]:
        return None
    first = keys.index(keys[-1])
    length = keys.index(keys[-1], first + 1) - first
    while first and keys[first - 1] == keys[first - 1 + length]:
        first -= 1
    return first, first + length


def _busiest(sales: Sequence[Sale]) -> Iterator[str]:
    winners = Counter(sale.winner for sale in sales if sale.winner is not None)
    named = ", ".join(f"agent {number} won {count:,}" for number, count in winners.most_common(NAMED))
    yield f"Of the {winners.total():,} auctions from {sales[0].place + 1:,} on, {named}."
