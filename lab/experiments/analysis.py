"""What an experiment's runs show."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

import attrs

from hayek.lab.experiments import statistics
from hayek.lab.experiments.design import RULES, Cell, Design
from hayek.lab.experiments.job import MARKS, Outcome
from hayek.lab.experiments.statistics import ALPHA, Estimate

TOO_FEW, NO_DIFFERENCE = "too few seeds to tell", "no difference shown"


@attrs.frozen
class Runs:
    """One arm's runs in one world."""

    cell: Cell
    #: By seed.
    outcomes: dict[int, Outcome]
    scores: list[float]

    @property
    def failed(self) -> int:
        return sum(bool(outcome.error) for outcome in self.outcomes.values())


class Verdict(NamedTuple):
    world: str
    arm: str
    other: str
    improvement: Estimate
    #: Corrected for every test in the experiment.
    p: float
    #: The better arm, if the test shows one.
    better: str | None
    words: str


class Comparison:
    def __init__(self, design: Design, outcomes: Mapping[str, Outcome]) -> None:
        self.design, self.spec = design, design.spec
        self.runs = []
        for cell in design.cells:
            own = {seed: outcomes[job.key] for seed, job in cell.jobs.items()}
            self.runs.append(Runs(cell, own, [outcome.score(self.spec.metric) for outcome in own.values()]))
        self.worlds = {world: list(own) for world, own in groupby(self.runs, lambda runs: runs.cell.world)}
        self.seeds = len(design.cells[0].jobs)
        self.failed = sum(runs.failed for runs in self.runs)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        pairs = [
            pair
            for own in self.worlds.values()
            for pair in combinations(own, 2)
            if self._asked(*(runs.cell.arm for runs in pair))
        ]
        values = statistics.holm([statistics.p_value(one.scores, other.scores) for one, other in pairs])
        enough, verdicts = self.seeds >= statistics.seeds_needed(len(pairs)), []
        for (one, other), p in zip(pairs, values, strict=True):
            chance = statistics.improvement([one.scores], [other.scores])
            better = (one if chance.value > 0.5 else other).cell.arm if p <= ALPHA else None
            words = f"{better} is better" if better else NO_DIFFERENCE if enough else TOO_FEW
            verdicts.append(Verdict(one.cell.world, one.cell.arm, other.cell.arm, chance, p, better, words))
        return verdicts

    @cached_property
    def overall(self) -> dict[str, list[list[float]]]:
        """Where there are several worlds: for each arm that ran in them all, its scores in each."""
        scores: dict[str, list[list[float]]] = {}
        for runs in self.runs:
            scores.setdefault(runs.cell.arm, []).append(runs.scores)
        return {arm: own for arm, own in scores.items() if len(own) == len(self.worlds) > 1}

    def overall_pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in combinations(self.overall, 2) if self._asked(*pair)]

    def reached(self, outcome: Outcome) -> float | None:
        """How much of the budget was spent when validation first met the threshold."""
        marks = (mark for mark, score in enumerate(outcome.curve, 1) if score >= self.spec.threshold)
        return next((self.design.budget.amount * mark / MARKS for mark in marks), None)

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        found = {
            pair
            for runs in self.runs
            for outcome in runs.outcomes.values()
            for pair in outcome.versions.items()
        }
        return {
            name: [version for _, version in own]
            for name, own in groupby(sorted(found), lambda pair: pair[0])
        }

    @property
    def method(self) -> str:
        return f"{self.seeds} seeds an arm, each with {self.design.budget}. {RULES[self.spec.rules]}"

    def cautions(self) -> Iterator[str]:
        if self.failed:
            yield f"{self.failed} of {len(self.runs) * self.seeds} runs failed. Each counts as a score of 0."
        if self.seeds < (needed := statistics.seeds_needed(len(self.verdicts))):
            yield f"There are too few seeds to tell any arms apart: that takes at least {needed}."
        yield from self.design.cautions()
        if mixed := [name for name, versions in self.versions.items() if len(versions) > 1]:
            yield f"The runs were made with more than one version of {', '.join(mixed)}."

    def _asked(self, *arms: str) -> bool:
        return self.spec.baseline is None or self.spec.baseline in arms
