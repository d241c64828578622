"""Finds the few agents, and the parts of them, that matter.

It searches on one set of instances, checks the result on a second, and reports on a third.
"""

from collections.abc import Callable
from math import sqrt

import attrs

from hayek.core.errors import HayekError
from hayek.lab.evaluation import HELD_OUT, Evaluation, Sizes, checked_count, checked_sizes, evaluate
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.mending import mend
from hayek.lab.study.search import Search
from hayek.lab.study.trials import Result, Trials, affordable, counts

TOLERANCE = 0.0
COUNT = 1000
RARE_CASES = 4  # times the instances, where nothing is failed: some rules matter once in a thousand
EFFORT = 1.2e7  # steps of search for each of `count`: about a minute in all


@attrs.frozen
class Pruning(Shown):
    """A smaller population, and what it scores. It can stand wherever a run can."""

    #: The population that is left.
    pruned: Snapshot
    #: On the same instances, evaluation's, which the search did not use.
    before: Evaluation
    after: Evaluation
    #: How many of those it lost at first, and then won back. If any, `after` is not an unseen figure.
    recovered: int = 0


def prune(
    run: Source,
    *,
    tolerance: float = TOLERANCE,
    size: Sizes = None,
    count: int | None = None,
    seed: int = 0,
    note: Callable[[str], None] = lambda _: None,
) -> Pruning:
    """No program comes to act where it did not, and no instance that pruning plays may score less.

    With a `tolerance`, the mean score over sizes may fall by that much. Pinned agents stay as they are.
    With no `count` it tries 1,000 instances of each size, or fewer where those would take minutes.
    """
    if not 0 <= tolerance <= 1:
        raise HayekError(f"tolerance is a share from 0 to 1, such as 0.02 for two points, not {tolerance}")
    original = load(run)
    sizes = checked_sizes(original.setup.world, size)
    if count is None:
        count, slowness = affordable(original, sizes, COUNT)
        effort = EFFORT * COUNT / slowness
    else:
        count = checked_count(count)
        effort = EFFORT * count
    few = max(1, count // 5)
    before = evaluate(original, sizes, few, seed)
    known = before.sizes
    if original.setup.world.has_stock and not before.trained_on:
        known += evaluate(original, sizes, few, seed, trained_on=True).sizes
    # Where nothing is solved there is nothing to lose.
    if not (live := sorted({result.size for result in known if result.score})):
        raise HayekError(
            f"{original.source} solves none of these instances, so no agent can be shown to matter"
        )
    allowed = tolerance * len(sizes) / len(live)

    tried = counts(live, count * (RARE_CASES if all(result.score == 1 for result in known) else 1))
    searched = Trials(original, tried, seed, "pruning")
    stages = [original, *Search(original, searched, allowed, note).stages(effort)]
    note("checking on other instances")
    checked = Trials(original, tried, seed, "checking")
    if tolerance:
        pruned = _last_sound(stages, checked, allowed)
        return Pruning(pruned, before, evaluate(pruned, sizes, few, seed))

    pruned = mend(original, stages[-1], [checked, searched])
    after = evaluate(pruned, sizes, few, seed)
    if lost := _lost(before, after):
        reported = Trials(original, dict.fromkeys(sizes, few), seed, HELD_OUT)
        pruned = mend(original, pruned, [reported, checked, searched])
        after = evaluate(pruned, sizes, few, seed)
    return Pruning(pruned, before, after, lost)


def _lost(before: Evaluation, after: Evaluation) -> int:
    old, new = (
        [Result(*each, set()) for own in whole.sizes for each in zip(own.scores, own.outcomes, strict=True)]
        for whole in (before, after)
    )
    return sum(map(Result.loses, new, old, strict=True))


def _last_sound(stages: list[Snapshot], trials: Trials, allowed: float) -> Snapshot:
    """Bisects for a late stage whose loss is within `allowed` by a standard error."""
    if all(result.score == 1 for result in trials.first):
        allowed = 0
    sound, unsound, place = 0, len(stages), len(stages) - 1
    while sound < place:
        changes = trials.changes(trials.play(stages[place]))
        error = sqrt(sum(change**2 for change in changes))
        if -sum(changes) + error <= allowed + 1e-12 or min(changes) >= 0:
            sound = place
        else:
            unsound = place
        place = (sound + unsound) // 2
    return stages[sound]
