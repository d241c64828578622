"""Plays two populations on the same instances."""

from collections.abc import Mapping
from math import inf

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

    def played(snapshot: Snapshot, counts: Mapping[int, int], seconds: float) -> dict[int, Result]:
        trained_on, needed = snapshot.setup.world.trained_on, needed_sizes(size, sizes)
        lots = [Lot(each, deal(dealer, each, number, seed), trained_on) for each, number in counts.items()]
        results = play_lots(snapshot, lots, most, allowance_for(snapshot, seconds), needed)
        return {result.size: result for result in results}

    old = played(first, dict.fromkeys(sizes, most), seconds)
    new = played(second, {each: result.count for each, result in old.items()}, seconds)
    fewer = {each: result.count for each, result in new.items() if result.count < old[each].count}
    old |= played(first, fewer, inf)
    return [(old[each], new[each]) for each in new], shortfall(sizes, list(new.values()), most)
