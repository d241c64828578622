"""Finds the few agents, and the parts of them, that matter.

It searches on one set of instances, steps back until a second set agrees, and reports on a third.
"""

from collections.abc import Callable
from math import sqrt

import attrs

from hayek.core.errors import HayekError
from hayek.lab.evaluation import Evaluation, Sizes, checked_count, checked_sizes, evaluate
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.editing import simplify
from hayek.lab.study.search import Search
from hayek.lab.study.trials import Trials

TOLERANCE = 0.02
COUNT = 1000
RARE_CASES = 4  # times the instances, where nothing may be lost: some rules matter once in a thousand
EFFORT = 1.2e7  # steps of search for each of `count`: about a minute in all


@attrs.frozen
class Pruning:
    pruned: Snapshot
    #: On the same instances, which pruning never saw.
    before: Evaluation
    after: Evaluation


def prune(
    run: Source,
    *,
    tolerance: float = TOLERANCE,
    size: Sizes = None,
    count: int = COUNT,
    seed: int = 0,
    note: Callable[[str], None] = lambda _: None,
) -> Pruning:
    """Success, as a mean over sizes, may fall by `tolerance`. A population that fails nothing loses nothing.

    Pinned agents stay as they are.
    """
    if not 0 <= tolerance <= 1:
        raise HayekError(f"tolerance is a share from 0 to 1, such as 0.02 for two points, not {tolerance}")
    original = load(run)
    sizes = checked_sizes(original.setup.world, size)
    before = evaluate(original, sizes, max(1, checked_count(count) // 5), seed)
    if not before.score:
        raise HayekError(
            f"{original.source} solves none of these instances, so no agent can be shown to matter"
        )
    # Where nothing is solved there is nothing to lose.
    live = [result.size for result in before.sizes if result.score]
    allowed = tolerance * len(sizes) / len(live)

    effort, count = EFFORT * count, count * (RARE_CASES if before.score == 1 else 1)
    search = Search(simplify(original), Trials(original, live, count, seed, "pruning"), allowed, note)
    stages = [search.snapshot, *search.stages(effort)]
    note("checking on held-out instances")
    pruned = _last_sound(stages, Trials(original, live, count, seed, "held out"), allowed)
    return Pruning(pruned, before, evaluate(pruned, sizes, before.sizes[0].count, seed))


def _last_sound(stages: list[Snapshot], trials: Trials, allowed: float) -> Snapshot:
    """Bisects for a late stage whose loss is within `allowed` by a standard error."""
    first = trials.play(stages[0])
    if all(result.score == 1 for result in first):
        allowed = 0
    sound, unsound, place = 0, len(stages), len(stages) - 1
    while sound < place:
        changes = trials.changes(first, trials.play(stages[place]))
        error = sqrt(sum(change**2 for change in changes))
        if -sum(changes) + error <= allowed + 1e-12 or min(changes) >= 0:
            sound = place
        else:
            unsound = place
        place = (sound + unsound) // 2
    return stages[sound]
