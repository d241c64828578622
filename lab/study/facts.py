"""The few sentences with which an explanation opens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import median

from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.findings import Explanation, Importance

MOST = 0.9
NOTABLE_LOSS = 0.01
NAMED = 3


def facts_of(snapshot: Snapshot, found: Explanation) -> list[str]:
    parts = _success(found), _bids(snapshot, found), _work(found), _needs(found), _failures(found)
    return [fact for part in parts for fact in part]


def _success(found: Explanation) -> Iterator[str]:
    """Of held-out instances, where there are any."""
    results = [each for each in found.results if each["trained_on"] == found.results[0]["trained_on"]]
    kind = " trained-on" if results[0]["trained_on"] else " held-out" if found.trained_on else ""
    ends = {each["size"]: each["measures"][found.measure] for each in (results[0], results[-1])}
    if found.measure != "solved":
        means = " and ".join(f"{mean:.3g} at size {size}" for size, mean in ends.items())
        yield f"Its mean {found.measure}{f' on{kind} instances' * bool(kind)} is {means}."
        return
    solved, count = (sum(each[key] for each in results) for key in ("solved", "count"))
    if solved in (0, count) or len(ends) == 1:
        shares = f", of size {' to '.join(map(str, ends))}"
    else:
        shares = ": " + " and ".join(f"{share:.0%} at size {size}" for size, share in ends.items())
    yield f"It solves {solved:,} of {count:,}{kind} instances{shares}."


def _bids(snapshot: Snapshot, found: Explanation) -> Iterator[str]:
    if found.bids and (shared := found.bids[0]) and len(shared.agents) > 1:
        among = f"{shared.among}" if shared.among == len(snapshot.agents) else f"the {shared.among} busiest"
        yield (
            f"{len(shared.agents)} of {among} agents share one bid, {shared.formula}. "
            f"They win {shared.win_share:.0%} of the auctions."
        )
    elif found.bids and len(found.ranking) > 1:
        busiest = max(found.bids, key=lambda shared: shared.win_share)
        yield f"No two agents share a bid. Agent {busiest.agents[0]} bids {busiest.formula}."
    bids = {agent.id: agent.bid for agent in snapshot.agents}
    levels = [
        (median(own), role.name)
        for role in found.roles
        if (own := [bid for member in role.members if (bid := bids[member]) is not None])
    ]
    if len(levels) > 1:
        order = ", ".join(f"{name} {bid:.3g}" for bid, name in sorted(levels, reverse=True))
        yield f"Fixed bids put the agents in order, and the highest that can act does. The medians: {order}."


def _work(found: Explanation) -> Iterator[str]:
    if not found.wins:
        yield "No agent bids."
        return
    wins = sorted((each.wins for each in found.ranking), reverse=True)
    idle = f", and {len(found.idle)} win none" * bool(found.idle)
    busy = _enough(wins)
    share = sum(wins[:busy]) / sum(wins)
    yield f"{_counted(busy, 'agent')} win{'s' * (busy == 1)} {share:.0%} of the auctions{idle}."
    if shares := [rule.share for rule in found.rules]:
        busy = _enough(shares)
        yield f"{_counted(busy, 'rule')} make{'s' * (busy == 1)} {sum(shares[:busy]):.0%} of the firings."


def _needs(found: Explanation) -> Iterator[str]:
    measured = [each for each in found.ranking if each.loss and each.loss.replayed]
    if found.agent or not measured:
        return
    needed = [each for each in measured if each.loss and each.loss.mean > max(NOTABLE_LOSS, each.loss.error)]
    if not needed:
        yield "No single agent was found to be needed: without any one, the score stays about the same."
        return
    first, *rest = map(_need, needed[:NAMED])
    others = (
        f" Then come {', and '.join(rest)}." if len(rest) > 1 else f" Then comes {rest[0]}." if rest else ""
    )
    yield f"The score falls most without {first}.{others}"


def _need(agent: Importance) -> str:
    assert agent.loss
    return f"agent {agent.id} ({agent.role}), by {100 * agent.loss.mean:.0f} points"


def _failures(found: Explanation) -> Iterator[str]:
    if not found.failures or "solved" not in found.results[0]["measures"]:
        return
    endings = Counter[str]()
    for group in found.failures:
        endings[group.ending] += group.count
    ((ending, count),), total = endings.most_common(1), endings.total()
    usual = next(group for group in found.failures if group.ending == ending)
    blame = f", {usual.count} of them after a win by agent {usual.last_winner}"
    blamed = usual.last_winner is not None and 2 * usual.count > count
    mixed = ", held out or trained on," * (len({each["trained_on"] for each in found.results}) > 1)
    yield f"In {count} of its {_counted(total, 'failure')}{mixed} {ending}{blame * blamed}."
    if found.stages:
        worst = max(found.stages, key=lambda stage: stage.stuck)
        yield f"It stops most often, {worst.stuck} times, at stage {worst.number}: {worst.name}."


def _enough(amounts: Sequence[float]) -> int:
    """How many of the first make up most of the whole."""
    return next(count for count, total in enumerate(accumulate(amounts), 1) if total >= MOST * sum(amounts))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
