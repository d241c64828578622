"""One arm's tuning in one world: what it is to try, and the record of what it found."""

import json
import math
from collections.abc import Iterable
from functools import cached_property
from statistics import fmean

import attrs

from hayek.core.options import Range
from hayek.lab.experiments.conditions import Conditions, listed
from hayek.lab.experiments.job import Job
from hayek.lab.experiments.sources import digest
from hayek.lab.experiments.tuning.space import Values, applied
from hayek.lab.training.budget import Budget

FINALISTS = 3
PACE = 0.01  # what learning sooner is worth: enough to part trials that all end at one score


@attrs.frozen
class Allowance:
    """What every tuned arm gets in each world."""

    budget: Budget
    trials: int
    seeds: tuple[int, ...]
    #: On these the finalists are run again, since the best of many noisy scores is partly luck.
    final_seeds: tuple[int, ...]
    count: int
    only: tuple[str, ...] = ()

    @property
    def finalists(self) -> int:
        return min(FINALISTS, self.trials) if self.final_seeds else 0

    @property
    def runs(self) -> int:
        return self.trials * len(self.seeds) + self.finalists * len(self.final_seeds)

    def __str__(self) -> str:
        finals = (
            f", then {self.finalists} finalists on {seeds_named(self.final_seeds)}" if self.finalists else ""
        )
        trials = f"{self.trials} trial{'s' * (self.trials > 1)}"
        return f"{trials} on {seeds_named(self.seeds)}{finals}: {self.runs} runs of {self.budget}"


@attrs.frozen(slots=False)
class Search:
    #: A run of the arm untuned.
    job: Job
    allowance: Allowance
    metric: str
    ranges: dict[str, Range]
    #: By name, the first trials.
    starts: dict[str, Values]

    def jobs(self, values: Values, seeds: Iterable[int]) -> list[Job]:
        return list(self.job.under(applied(self.job.settings, values), seeds).values())

    @property
    def terms(self) -> dict[str, str]:
        """What decides the result besides the job."""
        own = self.allowance
        return {
            "the number of trials": str(own.trials),
            "the seeds": str((own.seeds, own.final_seeds)),
            "the metric": self.metric,
            "the ranges": digest(repr(self.ranges)),
            "the starting points": digest(repr(list(self.starts.values()))),
        }

    @cached_property
    def key(self) -> str:
        return digest(json.dumps([self.job.key, self.terms]))


@attrs.define
class Trial:
    #: The name of a starting point, or nothing if the sampler proposed it.
    start: str
    values: Values
    #: By seed, the metric on tuning's instances, and the mean of the learning curve.
    scores: dict[int, float] = attrs.Factory(dict)
    paces: dict[int, float] = attrs.Factory(dict)
    #: Why a run of it failed. It is then never chosen.
    error: str = ""

    @property
    def score(self) -> float:
        return fmean(self.scores.values())

    @property
    def merit(self) -> float:
        return -math.inf if self.error else self.score + PACE * fmean(self.paces.values())


@attrs.frozen
class Record:
    conditions: Conditions
    terms: dict[str, str]
    world: str
    arm: str
    trials: list[Trial]
    #: The place of the trial that won.
    chosen: int

    @property
    def best(self) -> Trial:
        return self.trials[self.chosen]


def seeds_named(seeds: Iterable[int]) -> str:
    first, *rest = own = list(seeds)
    if len(rest) > 1 and own == list(range(first, first + len(own))):
        return f"seeds {first} to {own[-1]}"
    return f"seed{'s' * bool(rest)} {listed(list(map(str, own)))}"
