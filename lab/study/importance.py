"""What is lost without an agent, or without a group of them.

An agent can matter only in an instance in which it wins, so only those are played again without it. There is
seldom time for all, so each replay goes where it should remove the most doubt for its cost.
"""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import sqrt
from statistics import fmean

from attrs import Factory, define, frozen

from hayek.core.market.what_if import absent
from hayek.lab.activity import busy
from hayek.lab.allowance import STEPS_A_SECOND, STEPS_AN_INSTANCE, Allowance
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.markets import market_of
from hayek.lab.study.observing import Played

LEAST_SCALE = 0.05  # of a loss, before any has been seen


@frozen
class Loss:
    """How far the score falls without some agents. Below 0, it rises."""

    #: The mean over sizes. A size that there was no time for counts as 0.
    mean: float
    #: Its standard error from playing only some of the instances again; 0 if all were.
    error: float
    #: By size; None where there was no time for it.
    by_size: dict[int, float | None]
    #: In how many instances they won, and how many of those were played again.
    involved: int
    replayed: int

    def __str__(self) -> str:
        return f"{self.mean:.1%}" + f" ± {self.error:.1%}" * (self.error >= 0.0005)


@define
class _Trial:
    """Some agents, at one size."""

    ids: frozenset[int]
    size: int
    #: The instances in which they won, and their share of all.
    cases: list[Played]
    share: float
    scale: float
    losses: list[float] = Factory(list)

    @property
    def loss(self) -> float | None:
        return self.share * fmean(self.losses) if self.losses else None if self.cases else 0.0

    @property
    def variance(self) -> float:
        """A few equal losses show little, so a doubt of its own counts as one more."""
        if not (done := len(self.losses)):
            return (self.share * self.scale) ** 2
        mean = fmean(self.losses)
        spread = (sum((loss - mean) ** 2 for loss in self.losses) + self.scale**2) / (done + 1)
        return self.share**2 * spread / done * (1 - done / len(self.cases))

    @property
    def promise(self) -> float:
        """Of one more replay. Those that seem to matter get more, since they head the ranking."""
        done = len(self.losses)
        spread = (sum(loss**2 for loss in self.losses) + self.scale**2) / (done + 1)
        return self.share**2 * spread / (done + 0.5) / (done + 1.5)


def losses(
    snapshot: Snapshot,
    played: Mapping[int, Sequence[Played]],
    groups: Iterable[frozenset[int]],
    allowance: Allowance,
) -> dict[frozenset[int], Loss]:
    scales = {size: max(LEAST_SCALE, fmean(each.score for each in own) / 2) for size, own in played.items()}
    trials: dict[frozenset[int], list[_Trial]] = {}
    for ids in groups:
        cases = {
            size: [each for each in own if not ids.isdisjoint(each.winners)] for size, own in played.items()
        }
        trials[ids] = [
            _Trial(ids, size, own, len(own) / len(played[size]), scales[size])
            for size, own in sorted(cases.items())
        ]
    _replay(snapshot, played, [trial for own in trials.values() for trial in own if trial.cases], allowance)
    return {
        ids: Loss(
            fmean(trial.loss or 0.0 for trial in own),
            sqrt(sum(trial.variance for trial in own)) / len(own),
            {trial.size: trial.loss for trial in own},
            sum(len(trial.cases) for trial in own),
            sum(len(trial.losses) for trial in own),
        )
        for ids, own in trials.items()
    }


def _replay(
    snapshot: Snapshot, played: Mapping[int, Sequence[Played]], trials: list[_Trial], allowance: Allowance
) -> None:
    market, world = market_of(snapshot), snapshot.setup.world
    costs = {
        size: (fmean(each.steps for each in own) + STEPS_AN_INSTANCE) / STEPS_A_SECOND
        for size, own in played.items()
    }
    queue = [(-trial.promise / costs[trial.size], place) for place, trial in enumerate(trials)]
    heapify(queue)
    with busy("playing again without each agent") as activity:
        while queue and allowance.fits():
            trial = trials[place := heappop(queue)[1]]
            if not allowance.fits(costs[trial.size]):
                continue
            case, earlier = trial.cases[len(trial.losses)], market.work
            with absent(market, trial.ids):
                if (end := allowance.play(market, case.instance)) is None:
                    return
            allowance.charge(market.work - earlier)
            trial.losses.append(case.score - world.score(end))
            if len(trial.losses) < len(trial.cases):
                heappush(queue, (-trial.promise / costs[trial.size], place))
            activity.share = allowance.share
