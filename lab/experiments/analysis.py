"""What an experiment's runs show."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

import attrs

from hayek.lab.experiments import statistics
from hayek.lab.experiments.design import Cell, Design
from hayek.lab.experiments.job import MARKS, Outcome
from hayek.lab.experiments.statistics import ALPHA, Estimate
from hayek.lab.experiments.tuning.search import seeds_named
from hayek.lab.notebook.shown import Shown

TOO_FEW, NO_DIFFERENCE = "too few seeds to tell", "no difference shown"
NO_VERDICT, SAME_RUNS = "no verdict: runs failed", "no verdict: the same runs"


@attrs.frozen
class Runs:
    """One arm's runs in one world."""

    cell: Cell
    #: By seed.
    outcomes: dict[int, Outcome]
    #: Of the runs that finished.
    scores: list[float]

    @property
    def finished(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes.values() if not outcome.error]

    @property
    def failed(self) -> int:
        return len(self.outcomes) - len(self.scores)


class Failure(NamedTuple):
    """The runs that failed alike."""

    error: str
    #: By arm.
    seeds: dict[str, list[int]]


class Verdict(NamedTuple):
    world: str
    arm: str
    other: str
    #: None, like `p`, where there is no verdict.
    improvement: Estimate | None
    #: Corrected for every test in the experiment.
    p: float | None
    #: The better arm, if the test shows one.
    better: str | None
    words: str


class Comparison(Shown):
    def __init__(
        self,
        design: Design,
        outcomes: Mapping[str, Outcome],
        populations: Mapping[str, str] | None = None,
        reasons: Sequence[str] = (),
        untuned: Mapping[str, str] | None = None,
    ) -> None:
        """`outcomes` and the files of `populations` go by key. `reasons` say why runs were done again.

        `untuned` says, by its key, why a search has no result.
        """
        self.design, self.spec, self.populations, self.reasons = (
            design,
            design.spec,
            populations or {},
            reasons,
        )
        self.runs = []
        for cell in design.cells:
            if cell.search and untuned and cell.search.key in untuned:
                own = dict.fromkeys(cell.jobs, Outcome(f"tuning failed: {untuned[cell.search.key]}"))
            else:
                own = {seed: self._usable(outcomes[job.key]) for seed, job in cell.jobs.items()}
            scores = (outcome.score(self.spec.metric) for outcome in own.values())
            self.runs.append(Runs(cell, own, [score for score in scores if score is not None]))
        self.worlds = {world: list(own) for world, own in groupby(self.runs, lambda runs: runs.cell.world)}
        self._parents = {cell.arm: cell.parent for cell in design.cells if cell.control}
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
        # Runs need not fail at random, so those that are left make no fair test. It still counts for Holm.
        values = statistics.holm(
            [1.0 if a.failed or b.failed else statistics.p_value(a.scores, b.scores) for a, b in pairs]
        )
        enough, verdicts = self.seeds >= statistics.seeds_needed(len(pairs)), []
        for (one, other), p in zip(pairs, values, strict=True):
            names = one.cell.world, one.cell.arm, other.cell.arm
            if (failed := one.failed or other.failed) or one.cell.job.key == other.cell.job.key:
                verdicts.append(Verdict(*names, None, None, None, NO_VERDICT if failed else SAME_RUNS))
                continue
            chance = statistics.improvement([one.scores], [other.scores])
            better = (one if chance.value > 0.5 else other).cell.arm if p <= ALPHA else None
            words = f"{better} is better" if better else NO_DIFFERENCE if enough else TOO_FEW
            verdicts.append(Verdict(*names, chance, p, better, words))
        return verdicts

    @cached_property
    def overall(self) -> dict[str, list[list[float]]]:
        """Where there are several worlds: the scores in each, of the arms that finished every run."""
        scores: dict[str, list[list[float]]] = {}
        for runs in self.runs:
            if not runs.failed:
                scores.setdefault(runs.cell.arm, []).append(runs.scores)
        return {arm: own for arm, own in scores.items() if len(own) == len(self.worlds) > 1}

    @cached_property
    def failures(self) -> list[Failure]:
        causes: dict[str, Failure] = {}
        for runs in self.runs:
            arm = self.design.name(runs.cell.world, runs.cell.arm)
            for seed, outcome in runs.outcomes.items():
                if outcome.error:
                    alike = causes.setdefault(outcome.cause, Failure(outcome.error, {}))
                    alike.seeds.setdefault(arm, []).append(seed)
        return list(causes.values())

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
        return f"{self.effort} {self.design.rules}"

    @property
    def effort(self) -> str:
        design, seeds = self.design, f"{self.seeds} seed{'s' * (self.seeds > 1)}"
        named = seeds_named(design.cells[0].jobs).partition(" ")[2]
        return f"{seeds} an arm ({named}), each with {design.budget}. {design.tuning}"

    def cautions(self) -> Iterator[str]:
        if self.failed:
            yield (
                f"{self.failed} of {len(self.runs) * self.seeds} runs failed or were not run. They have no "
                "score: figures are of the other runs, and their arms get no verdict."
            )
        if self.seeds < (needed := statistics.seeds_needed(len(self.verdicts))):
            yield f"There are too few seeds to tell any arms apart: that takes at least {needed}."
        for cell in self.design.cells:
            if (
                cell.record
                and not cell.job.test
                and (errors := [t.error for t in cell.record.trials if t.error])
            ):
                arm = self.design.name(cell.world, cell.arm)
                yield f"In tuning {arm}, {len(errors)} of the trials failed. The first: {errors[0]}"
        yield from self.design.cautions()
        if mixed := [name for name, versions in self.versions.items() if len(versions) > 1]:
            yield f"The runs were made with more than one version of {', '.join(mixed)}."

    def _usable(self, outcome: Outcome) -> Outcome:
        if all(math.isfinite(means[self.spec.metric]) for means in outcome.measures.values()):
            return outcome
        return Outcome(f"its {self.spec.metric} is not a finite number")

    def _asked(self, one: str, other: str) -> bool:
        """A control is tested against its own arm alone, which stands before it."""
        if one in self._parents or other in self._parents:
            return self._parents.get(other) == one
        return self.spec.baseline in (None, one, other)
