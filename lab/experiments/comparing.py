"""Runs what an experiment still lacks, and reports on all of it."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike
from hayek.lab.experiments.cluster import WAIT, run_on_cluster
from hayek.lab.experiments.design import Cell, Design
from hayek.lab.experiments.job import Job, Outcome, Runner
from hayek.lab.experiments.local import local_runner
from hayek.lab.experiments.planning import Plan, survey
from hayek.lab.experiments.planning import plan as plan
from hayek.lab.experiments.reading import read_design
from hayek.lab.experiments.store import Store, StoredRun, population_file
from hayek.lab.experiments.tuning.rounds import tune_cells
lazy from hayek.lab.experiments.analysis import Comparison  # scipy is slow to import
lazy from hayek.lab.experiments.writing.files import write_results

FAILURES_TO_STOP = 3

#: Is told how many runs are done, and of how many. Tuning's runs are counted first, and on their own.
Watcher = Callable[[int, int], None]

log = logging.getLogger(__name__)


def compare(
    experiment: Pathlike,
    out: Pathlike,
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    wait: float = WAIT,
    watch: Watcher = lambda done, runs: None,
) -> Comparison:
    """Runs on `jobs` processes, by default one a core, or on a Dask `scheduler`: an address or a cluster.

    It gives up on a cluster that has been without workers for `wait` seconds.
    """
    runner = runner_for(jobs, scheduler, wait)
    return carry_out(read_design(experiment), Store(Path(out)), runner, watch)


def runner_for(jobs: int | None, scheduler: Any, wait: float) -> AbstractContextManager[Runner]:
    if jobs is not None and (scheduler is not None or jobs < 1):
        raise HayekError("give either a scheduler, or jobs from 1 up")
    if not wait >= 0:
        raise HayekError(f"wait must be a number of seconds from 0 up, not {wait}")
    if scheduler:
        return nullcontext(partial(run_on_cluster, scheduler=scheduler, wait=wait))
    return local_runner(jobs or os.process_cpu_count() or 1)


def carry_out(
    design: Design, store: Store, runner: AbstractContextManager[Runner], watch: Watcher
) -> Comparison:
    with store.locked():
        with runner as run:
            planned, reasons, untuned = survey(design, store), list[str](), dict[str, str]()
            _announce(planned, reasons)
            if planned.searches:
                log.info("Tuning, for each arm and world: %s.", design.allowance)
                untuned = tune_cells((c for c in planned.design.cells if c.awaits_tuning), store, run, watch)
                planned = survey(planned.design, store)
                _announce(planned, reasons)
            outcomes = _Runs(planned, store, run, watch).finish()
        populations = {key: population_file(key) for key in planned.design.jobs} | planned.populations
        found = Comparison(planned.design, outcomes, populations, reasons, untuned)
        store.retire(set(populations.values()), {own.population: own.reason for own in planned.reruns})
        write_results(found, store.path)
    return found


def _announce(planned: Plan, said: list[str]) -> None:
    for line in planned.reasons():
        if line not in said:
            said.append(line)
            log.warning("%s", line)


class _Runs:
    """First the runs that train; then those that only test what another run has trained."""

    def __init__(self, planned: Plan, store: Store, run: Runner, watch: Watcher) -> None:
        self._store, self._run, self._watch, self._jobs = store, run, watch, planned.design.jobs
        self._cells = {j.key: c for c in planned.design.cells if not c.awaits_tuning for j in c.jobs.values()}
        self._outcomes, self._stopped = dict(planned.done), dict[str, Outcome]()
        self._trained, self._written, self._reported = planned.trained, dict[str, StoredRun](), -1

    def finish(self) -> dict[str, Outcome]:
        """By key."""
        missing = [job for key, job in self._jobs.items() if key not in self._outcomes]
        first: dict[str, str] = {}
        trainers = {
            job.key: first.setdefault(job.conditions.training.key, job.key)
            for job in missing
            if job.key not in self._trained
        }
        self._report()
        self._perform(job for job in missing if trainers.get(job.key) == job.key)
        self._perform(self._testing([job for job in missing if trainers.get(job.key) != job.key], trainers))
        self._report()
        return self._stopped | self._outcomes

    def _testing(self, jobs: list[Job], trainers: dict[str, str]) -> Iterator[Job]:
        for job in jobs:
            if (trainer := trainers.get(job.key)) and trainer not in self._written:
                self._stopped[job.key] = self._outcomes.get(trainer) or self._stopped[trainer]
                continue
            name, run = (trainer, self._written[trainer]) if trainer else self._trained[job.key]
            text = None if run.conditions and run.conditions.test else self._store.population(name, run)
            yield attrs.evolve(job, trained=(run.outcome, text) if text else None)

    def _perform(self, jobs: Iterable[Job]) -> None:
        with closing(self._run(jobs, lambda job: job.key not in self._stopped)) as findings:
            for job, (outcome, population) in findings:
                cell, self._outcomes[job.key] = self._cells[job.key], outcome
                if not outcome.error:
                    run = StoredRun(outcome, job.conditions, cell.world, cell.arm)
                    self._written[job.key] = self._store.write(job.key, run, population)
                elif job.key not in self._stopped:
                    self._stopped |= _hopeless(cell, self._outcomes)
                self._report()

    def _report(self) -> None:
        done = len(self._outcomes) + len(self._stopped.keys() - self._outcomes.keys())
        if done != self._reported:
            self._reported = done
            self._watch(done, len(self._cells))


def _hopeless(cell: Cell, outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
    """The rest of an arm's runs, if all so far have failed alike."""
    own = [outcomes[job.key] for job in cell.jobs.values() if job.key in outcomes]
    if len(own) < FAILURES_TO_STOP or len({outcome.cause for outcome in own}) > 1 or own[0].lost:
        return {}
    skipped = Outcome(f"not run, since the arm's first {FAILURES_TO_STOP} runs failed alike")
    return {job.key: skipped for job in cell.jobs.values() if job.key not in outcomes}
