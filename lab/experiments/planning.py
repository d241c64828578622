"""Which of an experiment's runs its folder already holds, and why any of those must be done again."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import attrs

from hayek.core.files import Pathlike
from hayek.lab.experiments.conditions import Conditions, listed, recorded
from hayek.lab.experiments.design import Cell, Design
from hayek.lab.experiments.job import Job, Outcome
from hayek.lab.experiments.reading import read_design
from hayek.lab.experiments.store import CURRENT, EARLIER, Store, StoredRun, population_file
from hayek.lab.experiments.tuning.search import Record, Search
from hayek.lab.experiments.writing.rows import inert
from hayek.lab.notebook.shown import Shown

UNRECORDED = "hayek 0.2.0 recorded neither the code nor the settings"
TAMPERED = "its population's file was changed or removed"
RETUNED = "tuning chose other settings"


class Rerun(NamedTuple):
    world: str
    arm: str
    seed: int
    reason: str
    #: What the earlier run found, and its population's file within the folder.
    outcome: Outcome
    population: str
    #: False if a stored population need only be tested again.
    trains: bool = True


@attrs.frozen
class Plan(Shown):
    #: With the settings of every tuning that is finished.
    design: Design
    #: By key, the runs that need not be done again. A failed one is tried again.
    done: dict[str, Outcome] = attrs.Factory(dict)
    #: By key, their populations' files.
    populations: dict[str, str] = attrs.Factory(dict)
    #: The runs that were finished once, but under other conditions.
    reruns: list[Rerun] = attrs.Factory(list)
    #: How many runs in the folder match no arm and seed, and are not yet listed in earlier.csv.
    strays: int = 0
    #: How many of those are of format 1.
    unrecorded: int = 0
    #: By the key of a missing run, the name and file of a stored one that had the same training.
    trained: dict[str, tuple[str, StoredRun]] = attrs.Factory(dict)
    #: By cause, the arms that were tuned once and must be again.
    retunings: dict[str, list[str]] = attrs.Factory(dict)

    @property
    def missing(self) -> int:
        untuned = sum(len(cell.jobs) for cell in self.design.cells if cell.awaits_tuning)
        return len(self.design.jobs) - len(self.done) + untuned

    @property
    def searches(self) -> list[Search]:
        """Those that are not finished."""
        own = {c.search.key: c.search for c in self.design.cells if c.search and c.awaits_tuning}
        return list(own.values())

    @property
    def trainings(self) -> int:
        """How many of the missing runs must train. The others test a population that another has trained."""
        jobs = (
            job for key, job in self.design.jobs.items() if key not in self.done and key not in self.trained
        )
        untuned = sum(len(c.jobs) for c in self.design.cells if c.awaits_tuning and not c.job.test)
        return len({job.conditions.training.key for job in jobs}) + untuned

    def reasons(self) -> Iterator[str]:
        """A line for each cause."""
        for reason, arms in self.retunings.items():
            yield f"Tuning {listed(arms)} again: {reason}."
        causes = defaultdict(list)
        for rerun in self.reruns:
            causes[rerun.reason, rerun.trains].append(self.design.name(rerun.world, rerun.arm))
        for (reason, trains), arms in causes.items():
            runs = f"{_runs(len(arms))} of {listed(list(dict.fromkeys(arms)))}"
            yield (
                f"Rerunning {runs}: {reason}."
                if trains
                else f"Evaluating {runs} again, with no training: {reason}."
            )
        if self.strays:
            why = f" Of {self.unrecorded}, {UNRECORDED}." if self.unrecorded else ""
            yield f"Not used, for want of a matching arm and seed: {_runs(self.strays)} in the folder.{why}"
        if self.reruns or self.strays:
            yield "The earlier runs stay in runs/."


def plan(experiment: Pathlike, out: Pathlike | None = None) -> Plan:
    """Checks an experiment's file, and runs nothing."""
    design = read_design(experiment)
    return Plan(design) if out is None else survey(design, Store(Path(out)))


def survey(design: Design, store: Store) -> Plan:
    design, retunings = _with_stored_tuning(design, store.searches())
    shelf, names, reruns, trained, waiting = _Shelf(store), {}, [], {}, set[str]()
    for cell in design.cells:
        defaults = recorded(cell.settings, defaults=True)
        for seed, job in cell.jobs.items():
            if cell.awaits_tuning:
                waiting.update(map(population_file, shelf.of_arm(cell, seed)))
                continue
            if job.key in shelf.runs:
                names[job.key] = job.key
                continue
            now, earlier = job.conditions, shelf.forerunners(cell, job)
            changes = {
                name: list(now.changes_since(then, defaults)) if then else [UNRECORDED]
                for name, then in earlier.items()
                if not then or then.test == now.test
            }
            if same := [name for name in changes if not changes[name]]:
                names[job.key] = same[0]
                continue
            alike = [
                name
                for name, then in earlier.items()
                if then and not then.test and not any(now.training.changes_since(then.training, defaults))
            ]
            if whole := next((name for name in alike if store.population(name, shelf.runs[name])), None):
                trained[job.key] = whole, shelf.runs[whole]
            if changes:
                # The nearest of those that can say what changed.
                name = min(changes, key=lambda own: (own not in alike, not earlier[own], len(changes[own])))
                causes = _in_short(changes[name], cell) + [TAMPERED] * bool(alike and not whole)
                found = shelf.runs[name].outcome, population_file(name)
                reruns.append(Rerun(cell.world, cell.arm, seed, "; ".join(causes), *found, not whole))
    populations = {key: population_file(name) for key, name in names.items()}
    known = {*populations.values(), *(rerun.population for rerun in reruns), *shelf.retired, *waiting}
    strays = [run for name, run in shelf.runs.items() if population_file(name) not in known]
    done = {key: shelf.runs[name].outcome for key, name in names.items()}
    unrecorded = sum(not run.conditions for run in strays)
    return Plan(design, done, populations, reruns, len(strays), unrecorded, trained, retunings)


def _in_short(changes: list[str], cell: Cell) -> list[str]:
    tuned = {*cell.search.ranges, *cell.record.best.values} if cell.search and cell.record else set()
    return list(dict.fromkeys(RETUNED if change.split()[0] in tuned else change for change in changes))


def _with_stored_tuning(design: Design, records: dict[str, Record]) -> tuple[Design, dict[str, list[str]]]:
    """And by cause, the arms whose stored tuning no longer counts."""
    retunings = defaultdict(list)
    for cell in design.cells:
        if not (search := cell.search) or search.key in records or cell.job.test:
            continue
        now, defaults = search.job.conditions, recorded(cell.settings, defaults=True)
        changes = [
            (
                [f"{name} changed" for name, term in search.terms.items() if term != record.terms.get(name)]
                + list(now.changes_since(record.conditions, defaults)),
                record,
            )
            for record in records.values()
            if (record.world, record.arm) == (cell.world, cell.arm)
        ]
        if changes:
            causes, nearest = min(changes, key=lambda own: len(own[0]))
            if causes:
                retunings["; ".join(causes)].append(design.name(cell.world, cell.arm))
            else:
                records[search.key] = nearest
    return design.tuned(records), dict(retunings)


class _Shelf:
    """The stored runs, to be looked up by arm and by settings."""

    def __init__(self, store: Store) -> None:
        self.runs: dict[str, StoredRun] = store.runs()
        earlier = store.rows(EARLIER)
        self.retired = {row["population"] for row in earlier}
        self._by_arm: dict[tuple[object, ...], list[str]] = defaultdict(list)
        #: By the names that a run recorded, then by their values.
        self._by_settings: dict[tuple[str, ...], dict[tuple[object, ...], list[str]]] = defaultdict(dict)
        # The sheets know an arm by its latest name, and they alone know the arms of format 1.
        for row in store.rows(CURRENT) + earlier:
            if (name := Path(row["population"]).stem) in self.runs:
                self._by_arm[row.get("world"), row.get("arm"), row.get("seed")].append(name)
        for name, run in self.runs.items():
            if then := run.conditions:
                self._by_arm[inert(run.world), inert(run.arm), str(then.seed)].append(name)
                names = tuple(then.settings)
                self._by_settings[names].setdefault(_training(then, names), []).append(name)

    def of_arm(self, cell: Cell, seed: int) -> list[str]:
        return self._by_arm.get((inert(cell.world), inert(cell.arm), str(seed)), [])

    def forerunners(self, cell: Cell, job: Job) -> dict[str, Conditions | None]:
        now = job.conditions
        found = [
            name for names, runs in self._by_settings.items() for name in runs.get(_training(now, names), ())
        ]
        return {name: self.runs[name].conditions for name in [*self.of_arm(cell, now.seed), *found]}


def _training(own: Conditions, names: tuple[str, ...]) -> tuple[object, ...]:
    return *own.plugins, own.budget, *own.validation_sizes, own.start, *map(own.settings.get, names)


def _runs(count: int) -> str:
    return f"{count} run{'s' * (count != 1)}"
