"""The runs that an experiment asks for, and what must be said of how they are laid out."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from typing import Any

import attrs

from hayek.lab.experiments.conditions import listed
from hayek.lab.experiments.controls import Control
from hayek.lab.experiments.job import SCORE, Job
from hayek.lab.experiments.spec import Spec
from hayek.lab.experiments.tuning.search import Allowance, Record, Search
from hayek.lab.experiments.tuning.space import applied, favours
from hayek.lab.settings import SUITS, Settings
from hayek.lab.training.budget import Budget


@attrs.frozen
class Cell:
    """One arm in one world."""

    world: str
    arm: str
    compiled: bool
    #: The languages whose own rules are in force, before any tuning.
    suited: list[str]
    #: Whether its scores are on instances that training deals too, and what to say of the instances.
    trained_on: bool
    note: str
    #: The name of the world's first measure.
    measure: str
    #: By seed. Until it is tuned, they have the settings that tuning begins with.
    jobs: dict[int, Job]
    #: What of the world its languages read, and those of their edits that would do nothing there.
    reads: list[str]
    idle_edits: list[str]
    #: The file that training begins with.
    start: str = ""
    #: If it is a control: which, and of which arm.
    control: Control | None = None
    parent: str = ""
    search: Search | None = None
    record: Record | None = None

    @property
    def job(self) -> Job:
        return next(iter(self.jobs.values()))

    @property
    def settings(self) -> Settings:
        return self.job.settings

    @property
    def languages(self) -> list[Any]:
        """Not a learner's own notation."""
        return [plugin for (kind, _), plugin in self.settings.plugins.items() if kind == "language"]

    @property
    def awaits_tuning(self) -> bool:
        return self.search is not None and self.record is None

    def tuned(self, records: Mapping[str, Record]) -> Cell:
        if not self.search or self.record or not (record := records.get(self.search.key)):
            return self
        jobs = self.job.under(applied(self.settings, record.best.values), self.jobs)
        return attrs.evolve(self, jobs=jobs, record=record)


@attrs.frozen
class Design:
    spec: Spec
    text: str
    budget: Budget
    cells: list[Cell]
    allowance: Allowance | None = None
    #: Why controls that were asked for are not there.
    omissions: list[str] = attrs.Factory(list)

    @property
    def jobs(self) -> dict[str, Job]:
        """By key, seed after seed, so that an experiment cut short has some of every arm.

        Those of an arm that is yet to be tuned are not known.
        """
        rounds = zip(*(cell.jobs.values() for cell in self.cells if not cell.awaits_tuning), strict=True)
        return {job.key: job for jobs in rounds for job in jobs}

    def tuned(self, records: Mapping[str, Record]) -> Design:
        """`records` go by the keys of their searches."""
        return attrs.evolve(self, cells=[cell.tuned(records) for cell in self.cells])

    def name(self, world: str, arm: str) -> str:
        return f"{arm} in {world}" if len(self.spec.worlds) > 1 else arm

    @property
    def rules(self) -> str:
        if self.spec.rules == "shared":
            return "All languages start from one set of economy rules."
        suited = dict.fromkeys(name for cell in self.cells for name in cell.suited)
        if not suited:
            return "No language has rules of its own in force here."
        spoken = dict.fromkeys(language.name for cell in self.cells for language in cell.languages)
        rest = [name for name in spoken if name not in suited]
        others = f" Without rules of their own here: {', '.join(rest)}." if rest else ""
        return f"Languages under rules that suit them: {', '.join(suited)}.{others}"

    @property
    def tuning(self) -> str:
        if not self.allowance:
            return "No arm was tuned here."
        untuned = [cell for cell in self.cells if not cell.search]
        tuned = {cell.arm for cell in self.cells if cell.search}
        names = dict.fromkeys(self.name(c.world, c.arm) if c.arm in tuned else c.arm for c in untuned)
        but = f" Not tuned: {', '.join(names)}." if names else ""
        return f"Each arm was first tuned in each world, by {self.allowance}.{but}"

    @property
    def meanings(self) -> dict[str, str]:
        """By world, what a run's value is."""
        return {cell.world: _meaning(cell, self.spec.metric) for cell in self.cells}

    def cautions(self) -> Iterator[str]:
        plain = list(dict.fromkeys(cell.arm for cell in self.cells if not cell.compiled))
        if self.budget.measure == "cpu_seconds" and plain and any(cell.compiled for cell in self.cells):
            yield f"CPU time favours compiled arms, and these are not compiled: {', '.join(plain)}."
        for world, note in dict.fromkeys((cell.world, cell.note) for cell in self.cells if cell.note):
            yield f"In {world}, {note}."
        for world, own in self._paired():
            yield f"In {world}, some arms begin with settings chosen for them there: {', '.join(own)}."
        racing = dict.fromkeys(cell.arm for cell in self.cells if cell.job.recipes.values)
        if racing and not all(cell.job.recipes.values for cell in self.cells):
            yield f"Only these arms race recipes: {listed(list(racing))}."
        yield from self.omissions
        for first, twin in twins(self.cells):
            yield f"{first.arm} and {self.name(twin.world, twin.arm)} are one configuration, and share runs."

    def _paired(self) -> Iterator[tuple[str, list[str]]]:
        """By world, the help that it or a learner gives to one plugin by name, if some arm there lacks it."""
        for world, cells in groupby(self.cells, lambda cell: cell.world):
            arms = [_paired((cell.search or cell).job.settings) for cell in cells]
            common = set(arms[0]).intersection(*arms)
            if own := [key for key in dict.fromkeys(chain(*arms)) if key not in common]:
                yield world, own


def _paired(settings: Settings) -> list[str]:
    named = favours(settings).items()
    return [
        key
        for section, name, value in settings.values()
        if (key := f"{section[-1]}.{name}", value) in named
        and settings.origin(section, name).startswith(SUITS)
    ]


def _meaning(cell: Cell, metric: str) -> str:
    if metric in cell.settings.learner.scores:
        return f"the learner's own {metric}, from training"
    measure, (*others, last) = cell.measure if metric == SCORE else metric, cell.job.sizes
    sizes = f"each of the sizes {', '.join(map(str, others))} and {last}" if others else f"size {last}"
    what = "the share solved of" if measure == "solved" else f'the mean of the measure "{measure}" over'
    return f"{what} {cell.job.count:,} {played_on([cell]).lower()} instances of {sizes}"


def twins(cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    seen: dict[tuple[str, ...], Cell] = {}
    for cell in cells:
        own = cell.job.conditions
        key = attrs.evolve(own, plugins=sorted(own.plugins), code={}).key
        searched = cell.search.ranges if cell.search and cell.awaits_tuning else {}
        if (first := seen.setdefault((key, *sorted(searched)), cell)) is not cell:
            yield first, cell


def played_on(cells: Iterable[Cell]) -> str:
    """What to call these cells' scores."""
    kinds = {"Trained-on" if cell.trained_on else "Held-out" for cell in cells}
    return kinds.pop() if len(kinds) == 1 else "Partly trained-on"
