"""Puts agents back as they were, until a pruned population has lost nothing."""

from collections.abc import Sequence

from hayek.core.errors import HayekError
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.trials import Trials


def mend(original: Snapshot, pruned: Snapshot, checks: Sequence[Trials]) -> Snapshot:
    """An agent that comes back may spoil another instance, so it goes round until all hold at once."""
    cases = [(trials, place) for trials in checks for place in range(len(trials.first))]
    at = sound = 0
    while sound < len(cases):
        trials, place = cases[at % len(cases)]
        if trials.result(pruned, place).loses(trials.first[place]):
            pruned, sound = _recovered(original, pruned, trials, place), 0
        else:
            at, sound = at + 1, sound + 1
    return pruned


def _recovered(original: Snapshot, pruned: Snapshot, trials: Trials, place: int) -> Snapshot:
    """Restores one agent if that is enough, or else all that took part in the instance."""
    kept, first = {agent.id: agent for agent in pruned.agents}, trials.first[place]

    def restoring(ids: set[int]) -> Snapshot:
        agents = (agent if agent.id in ids else kept.get(agent.id) for agent in original.agents)
        return pruned.with_agents(agent for agent in agents if agent)

    changed = {agent.id for agent in original.agents if kept.get(agent.id) != agent}
    # In a lottery, even an agent that never wins changes the draw.
    suspects = changed & (first.winners | trials.result(pruned, place).winners) or changed
    if not suspects:
        raise HayekError(
            f"{original.source} does not play an instance the same way twice, so it cannot be pruned"
        )
    for number in sorted(suspects):
        if not trials.result(trial := restoring({number}), place).loses(first):
            return trial
    return restoring(suspects)
