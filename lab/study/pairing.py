"""Plays two populations on the same instances."""

from collections import defaultdict
from math import inf

from hayek.core.state import State
from hayek.core.world import World
from hayek.lab.evaluation import (
    Lot,
    Result,
    Sizes,
    allowance_for,
    checked_count,
    checked_sizes,
    deal,
    needed_sizes,
    play_lots,
    result_of,
    shortfall,
    whole,
)
from hayek.lab.populations.snapshot import Snapshot

SECONDS = 2.0  # for each, where no count is given


def play_both(
    first: Snapshot, second: Snapshot, dealer: World, size: Sizes, count: int | None, seed: int
) -> tuple[list[tuple[Result, Result]], str]:
    """A pair of results for each size, and what was left out to save time."""
    sizes, most, seed = checked_sizes(dealer, size), checked_count(count), whole("seed", seed)
    seconds = SECONDS if count is None else inf
    needed, ends = needed_sizes(size, sizes), defaultdict[int, list[tuple[State, State]]](list)

    def lot(snapshot: Snapshot, size: int, count: int) -> Lot:
        return Lot(size, deal(dealer, size, count, seed), snapshot.setup.world.trained_on)

    def keep(lot: Lot, start: State, end: State) -> None:
        ends[lot.size].append((start, end))

    lots = [lot(first, each, most) for each in dict.fromkeys(sizes)]
    results = play_lots(first, lots, most, allowance_for(first, seconds), needed, None if count else keep)
    old = {result.size: result for result in results}
    lots = [lot(second, result.size, result.count) for result in results]
    new = play_lots(second, lots, most, allowance_for(second, seconds), needed)
    for result in new:
        if result.count < old[result.size].count:  # the second is the dearer
            shared = ends[result.size][: result.count]
            fewer = result_of(first.setup.world, lot(first, result.size, result.count), shared)
            assert fewer
            old[result.size] = fewer
    return [(old[result.size], result) for result in new], shortfall(sizes, new, most)
