"""Lays out the arms of one world, with their controls and their tuning."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs

from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.syntax import READING
from hayek.core.errors import HayekError, quoted, unknown
from hayek.core.language import Language
from hayek.core.options import plain
from hayek.lab.evaluation import checked_count, checked_sizes, deal, note_on
from hayek.lab.experiments.arms import Arm, first_population, settings_of
from hayek.lab.experiments.conditions import Code
from hayek.lab.experiments.controls import Control, Pointless, find_control
from hayek.lab.experiments.design import Cell
from hayek.lab.experiments.job import SCORE, TUNING, Job
from hayek.lab.experiments.spec import Spec, WorldSpec, within
from hayek.lab.experiments.tuning.search import Allowance, Search
from hayek.lab.experiments.tuning.space import applied, ranges_of, starts_of
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_population
from hayek.lab.settings import Settings
from hayek.lab.training.budget import Budget
from hayek.lab.training.recipes import Recipes

Coder = Callable[[Settings], Code]


@attrs.define
class Layout:
    spec: Spec
    budget: Budget
    seeds: list[int]
    allowance: Allowance | None
    coder: Coder
    #: By control, arm and reason, the worlds in which it is left out.
    omitted: dict[tuple[str, str, str], list[str]] = attrs.Factory(dict)

    def cells(self, label: str, place: WorldSpec, arms: list[Arm]) -> list[Cell]:
        if not arms:
            raise HayekError("no arm runs in it")
        every = []
        for arm in arms:
            with within(f"arm {quoted(arm.spec.name)}"):
                every.append(settings_of(self.spec, place, arm, self.spec.rules == "own"))
        world = every[0].make_world()
        sizes, validation_sizes = (
            checked_sizes(world, sorted(set(given))) for given in (place.sizes, place.validation_sizes)
        )
        count = checked_count(self.spec.count if place.count is None else place.count)
        first = Job(every[0], self.budget, sizes, count, Code({}, {}), Recipes(), validation_sizes)
        rivals = list(dict.fromkeys(language for settings in every for language in settings.languages))
        ground, cells = _Ground(label, place, first, _samples(first, world), rivals), list[Cell]()
        for arm, settings in zip(arms, every, strict=True):
            with within(f"arm {quoted(arm.spec.name)}"):
                cells += self._arm_and_controls(ground, arm, settings)
        return cells

    def _arm_and_controls(self, ground: _Ground, arm: Arm, settings: Settings) -> Iterator[Cell]:
        settings.warn_of_bare_names()
        start = first_population(arm.origin, Snapshot.empty(settings))
        setup, shared = start.setup, settings_of(self.spec, ground.place, arm, own_rules=False)
        if _samples(ground.job, setup.world) != ground.samples:
            raise HayekError(
                "its settings change the instances, which all arms must share; make it a world of its own"
            )
        measures = list(setup.world.measure(ground.samples[0]))
        self._require_measurable(settings, measures)
        settings.learner.vet(setup, start.population)
        job = attrs.evolve(
            ground.job, code=self.coder(settings), start=write_population(start) if arm.origin else ""
        )
        cell = Cell(
            ground.label,
            arm.spec.name,
            settings.training.compiled and all(getattr(each, "kernel", True) for each in setup.languages),
            [language.name for language in settings.languages if settings != shared and language.suits],
            setup.world.trained_on,
            note_on(setup.world),
            measures[0],
            job.under(settings, self.seeds),
            [word for language in setup.languages for word in _reads(language)],
            [name for language in setup.languages for name in _idle_edits(language)],
            arm.spec.start or "",
            search=self._search(ground, job, settings, shared) if arm.spec.tune else None,
        )
        yield cell
        for control in self._controls(arm, settings):
            changes = setup, cell.search is not None, f"the control {control.label}"
            try:
                own = control.settings(settings, *changes)
            except Pointless as cause:
                self.omitted.setdefault((control.label, cell.arm, str(cause)), []).append(cell.world)
                continue
            search = cell.search
            if search and not control.test:
                search = self._search(ground, job, own, control.settings(shared, *changes))
            jobs = attrs.evolve(job, test=control.test).under(own, self.seeds)
            name = f"{cell.arm}, {control.label}"
            yield attrs.evolve(cell, arm=name, jobs=jobs, control=control, parent=cell.arm, search=search)

    def _controls(self, arm: Arm, settings: Settings) -> list[Control]:
        names = (
            self.spec.controls * settings.learner.learns if arm.spec.controls is None else arm.spec.controls
        )
        return list(dict.fromkeys(map(find_control, names)))

    def _require_measurable(self, settings: Settings, measures: list[str]) -> None:
        learner = settings.learner
        if self.spec.metric not in (known := [SCORE, *measures, *learner.scores]):
            raise HayekError(unknown("metric", self.spec.metric, known))
        budgets = self.budget, (self.allowance or self).budget
        if learner.actions is None and any(budget.measure == "actions" for budget in budgets):
            raise HayekError(f"the {learner.name} learner does not count actions; choose another budget")

    def _search(self, ground: _Ground, job: Job, settings: Settings, shared: Settings) -> Search | None:
        """None if there is nothing to tune."""
        if not (allowance := self.allowance) or not settings.learner.learns:
            return None
        ranges = ranges_of(settings)
        if allowance.only:
            ranges = {key: ranges[key] for key in ranges if any(reaches(own, key) for own in allowance.only)}
        if not ranges:
            return None
        for key in (key for key in ranges if key.startswith("world.")):
            worlds = (applied(settings, {key: value}).make_world() for value in ranges[key])
            if any(_samples(job, world) != ground.samples for world in worlds):
                raise HayekError(f"tuning {key} would change the instances; give it a value")
        starts = starts_of(settings, shared, ground.rivals, ranges, bool(allowance.only))
        starts = dict(list(starts.items())[: max(1, allowance.trials // 2)])
        # The test's sizes and count are no business of tuning's.
        job = attrs.evolve(
            job, budget=allowance.budget, sizes=job.validation_sizes, count=allowance.count, test=TUNING
        )
        (job,) = job.under(settings, allowance.seeds[:1]).values()
        return Search(job, allowance, self.spec.metric, ranges, starts)


@attrs.frozen
class _Ground:
    """What the arms of a world have in common."""

    label: str
    place: WorldSpec
    job: Job
    samples: list[Any]
    rivals: list[Any]


def _reads(language: Language[Any]) -> list[str]:
    senses = isinstance(language, DerivedLanguage) and any(r.name == READING for r in language.syntax.rules)
    return [*language.needs, *["senses"] * senses]


def _idle_edits(language: Language[Any]) -> list[str]:
    if not isinstance(language, DerivedLanguage):
        return []
    return [
        name
        for name in language.edits
        if getattr(language.options, name, 0) and not language.edit_weight(name)
    ]


def _samples(job: Job, world: Any) -> list[Any]:
    return [instance for size in checked_sizes(world, job.sizes) for instance in deal(world, size, 3, 0)]


def reaches(key: str, full_name: str) -> bool:
    """Whether a name such as `tax` or `post.tax` stands for a setting."""
    (*qualifiers, name), (*section, own) = key.strip().lower().split("."), full_name.split(".")
    return plain(name) == own and set(qualifiers) <= set(section)
