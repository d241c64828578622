"""Which of an experiment's runs its folder already holds, and why any of those must be done again."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import attrs

from hayek.core.files import Pathlike
from hayek.lab.experiments.conditions import listed, recorded
from hayek.lab.experiments.design import Design, read_design
from hayek.lab.experiments.job import Job, Outcome
from hayek.lab.experiments.store import CURRENT, EARLIER, Store, StoredRun, population_file
from hayek.lab.experiments.writing.rows import inert

UNRECORDED = "hayek 0.2.0 recorded neither the code nor the settings"


class Rerun(NamedTuple):
    world: str
    arm: str
    seed: int
    reason: str
    #: What the earlier run found, and its population's file within the folder.
    outcome: Outcome
    population: str


@attrs.frozen
class Plan:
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

    @property
    def missing(self) -> int:
        return len(self.design.jobs) - len(self.done)

    def reasons(self) -> Iterator[str]:
        """A line for each cause."""
        causes = defaultdict(list)
        for rerun in self.reruns:
            causes[rerun.reason].append(self.design.name(rerun.world, rerun.arm))
        for reason, arms in causes.items():
            yield f"Rerunning {_runs(len(arms))} of {listed(list(dict.fromkeys(arms)))}: {reason}."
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
    shelf, names, reruns = _Shelf(store), {}, []
    for cell in design.cells:
        defaults = recorded(cell.settings, defaults=True)
        for seed, job in cell.jobs.items():
            if job.key in shelf.runs:
                names[job.key] = job.key
                continue
            changes = {
                name: list(job.conditions.changes_since(then, defaults)) if then else [UNRECORDED]
                for name in shelf.forerunners(cell.world, cell.arm, job)
                for then in [shelf.runs[name].conditions]
            }
            if not changes:
                continue
            # The nearest of those that can say what changed.
            name = min(changes, key=lambda own: (not shelf.runs[own].conditions, len(changes[own])))
            if changes[name]:
                found = shelf.runs[name].outcome, population_file(name)
                reruns.append(Rerun(cell.world, cell.arm, seed, "; ".join(changes[name]), *found))
            else:
                names[job.key] = name
    populations = {key: population_file(name) for key, name in names.items()}
    known = {*populations.values(), *(rerun.population for rerun in reruns), *shelf.retired}
    strays = [run for name, run in shelf.runs.items() if population_file(name) not in known]
    done = {key: shelf.runs[name].outcome for key, name in names.items()}
    return Plan(design, done, populations, reruns, len(strays), sum(not run.conditions for run in strays))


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
                values = (*then.plugins, then.budget, *then.sizes, then.count, *then.settings.values())
                self._by_settings[tuple(then.settings)].setdefault(values, []).append(name)

    def forerunners(self, world: str, arm: str, job: Job) -> Iterator[str]:
        now = job.conditions
        yield from self._by_arm.get((inert(world), inert(arm), str(now.seed)), ())
        for names, runs in self._by_settings.items():
            values = (*now.plugins, now.budget, *now.sizes, now.count, *map(now.settings.get, names))
            yield from runs.get(values, ())


def _runs(count: int) -> str:
    return f"{count} run{'s' * (count != 1)}"
