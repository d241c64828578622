"""Finds the few agents, and the parts of them, that matter.

It searches on one set of instances, steps back until a second set agrees, and reports on a third.
"""

from collections.abc import Callable, Iterator
from math import sqrt

import attrs

from hayek.core.errors import HayekError
from hayek.core.population import Agent
from hayek.lab.evaluation import Evaluation, Sizes, checked_count, checked_sizes, evaluate
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.editing import rewritten, simplify
from hayek.lab.study.trials import Record, Trials

TOLERANCE = 0.02
COUNT = 400
EFFORT = 2e7  # steps of search for each of `count`: about 40 seconds in all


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
    """Success, as a mean over sizes, may fall by `tolerance`, but never by more than the share that failed.

    So a population that failed nothing loses nothing. Pinned agents stay as they are.
    """
    if not 0 <= tolerance <= 1:
        raise HayekError(f"tolerance is a share from 0 to 1, such as 0.02 for two points, not {tolerance}")
    original = load(run)
    sizes = checked_sizes(original.setup.world, size)
    before = evaluate(original, sizes, max(1, checked_count(count) // 2), seed)
    if not before.solved:
        raise HayekError(
            f"{original.source} solves none of these instances, so no agent can be shown to matter"
        )
    # Where nothing is solved there is nothing to lose.
    live = [result.size for result in before.sizes if result.solved]
    allowed = min(tolerance * len(sizes) / len(live), 1 - before.share)

    search = _Search(
        simplify(original), Trials(original, live, count, seed, "pruning"), allowed / 2, count, note
    )
    stages = [search.snapshot, *search.drop_agents(), *search.drop_parts(), *search.drop_agents()]
    note("checking on held-out instances")
    pruned = _last_sound(stages, Trials(original, live, 2 * count, seed, "held out"), allowed)
    return Pruning(pruned, before, evaluate(pruned, sizes, before.sizes[0].count, seed))


class _Search:
    def __init__(
        self, start: Snapshot, trials: Trials, allowed: float, count: int, note: Callable[[str], None]
    ) -> None:
        self.snapshot, self._trials, self._note = start, trials, note
        self._record: Record = trials.play(start)
        self._floor, self._effort = trials.score(self._record) - allowed, trials.work + EFFORT * count

    def drop_agents(self) -> Iterator[Snapshot]:
        """Those that win least go first, many at a time while that works."""
        wins = self._trials.wins(self._record)
        waiting = sorted(
            (a.id for a in self.snapshot.agents if not a.pinned), key=lambda number: wins[number]
        )
        batch = max(1, sum(not wins[number] for number in waiting))
        while waiting and (self._trials.work < self._effort or not wins[waiting[0]]):
            leaving = set(waiting[:batch])
            if self._accept([agent for agent in self.snapshot.agents if agent.id not in leaving], leaving):
                yield self.snapshot
                waiting = waiting[batch:]
                batch = max(1, min(2 * batch, len(waiting) // 3))
            elif batch > 1:
                batch //= 2
            else:
                waiting = waiting[1:]

    def drop_parts(self) -> Iterator[Snapshot]:
        for place, agent in enumerate(self.snapshot.agents):
            language, tried = self.snapshot.setup.language(agent.language), 0
            while not agent.pinned and self._trials.work < self._effort:
                parts = list(language.parts(agent.program))
                if tried >= len(parts):
                    break
                agents = list(self.snapshot.agents)
                agents[place] = rewritten(agent, language.simplify(parts[tried]))
                if _length(self.snapshot, agents[place]) < _length(self.snapshot, agent) and self._accept(
                    agents
                ):
                    agent = agents[place]
                    yield self.snapshot
                else:
                    tried += 1

    def _accept(self, agents: list[Agent], leaving: set[int] | None = None) -> bool:
        candidate = self.snapshot.with_agents(agents)
        record = self._trials.replay(candidate, self._record, leaving, self._floor)
        if record is not None:
            # A copy, since the candidate holds on to its market.
            self.snapshot, self._record = self.snapshot.with_agents(agents), record
            self._note(f"{len(agents)} agents")
        return record is not None


def _length(snapshot: Snapshot, agent: Agent) -> int:
    return len(snapshot.setup.language(agent.language).format(agent.program).split())


def _last_sound(stages: list[Snapshot], trials: Trials, allowed: float) -> Snapshot:
    """Steps back, further each time, until the loss is within `allowed` by a standard error."""
    first, back = trials.play(stages[0]), 1
    while back < len(stages):
        changes = trials.changes(first, trials.play(stages[-back]))
        error = sqrt(sum(change**2 for change in changes))
        if -sum(changes) + error <= allowed + 1e-12 or min(changes) >= 0:
            return stages[-back]
        back *= 2
    return stages[0]
