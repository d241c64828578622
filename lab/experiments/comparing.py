"""Runs what an experiment still lacks, and reports on all of it."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike
from hayek.lab.experiments.cluster import WAIT, run_on_cluster
from hayek.lab.experiments.design import Cell, read_design
from hayek.lab.experiments.job import Job, Outcome
from hayek.lab.experiments.local import run_locally
from hayek.lab.experiments.planning import plan as plan
from hayek.lab.experiments.planning import survey
from hayek.lab.experiments.store import Store, StoredRun, population_file
lazy from hayek.lab.experiments.analysis import Comparison  # scipy is slow to import
lazy from hayek.lab.experiments.writing.files import write_results

FAILURES_TO_STOP = 3

log = logging.getLogger(__name__)


def compare(
    experiment: Pathlike,
    out: Pathlike,
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    wait: float = WAIT,
    watch: Callable[[int, int], None] = lambda done, runs: None,
) -> Comparison:
    """Runs on `jobs` processes, by default one a core, or on a Dask `scheduler`: an address or a cluster.

    It gives up on a cluster that has been without workers for `wait` seconds.
    """
    if jobs is not None and (scheduler is not None or jobs < 1):
        raise HayekError("give either a scheduler, or jobs from 1 up")
    if not wait >= 0:
        raise HayekError(f"wait must be a number of seconds from 0 up, not {wait}")
    design, store = read_design(experiment), Store(Path(out))
    cells = {job.key: cell for cell in design.cells for job in cell.jobs.values()}
    with store.locked():
        planned = survey(design, store)
        for line in planned.reasons():
            log.warning("%s", line)
        outcomes = dict(planned.done)
        missing = [job for key, job in design.jobs.items() if key not in outcomes]
        stopped: dict[str, Outcome] = {}

        def wanted(job: Job) -> bool:
            return job.key not in stopped

        watch(len(outcomes), len(cells))
        findings = (
            run_on_cluster(missing, wanted, scheduler, wait)
            if scheduler and missing
            else run_locally(missing, wanted, jobs or os.process_cpu_count() or 1)
        )
        with closing(findings):
            for job, (outcome, population) in findings:
                cell, outcomes[job.key] = cells[job.key], outcome
                if not outcome.error:
                    store.write(job.key, StoredRun(outcome, job.conditions, cell.world, cell.arm), population)
                elif wanted(job):
                    stopped |= _hopeless(cell, outcomes)
                watch(len(outcomes) + len(stopped.keys() - outcomes.keys()), len(cells))

        populations = {key: population_file(key) for key in cells} | planned.populations
        found = Comparison(design, stopped | outcomes, populations, list(planned.reasons()))
        store.retire(set(populations.values()), {own.population: own.reason for own in planned.reruns})
        write_results(found, store.path)
    return found


def _hopeless(cell: Cell, outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
    """The rest of an arm's runs, if all so far have failed alike."""
    own = [outcomes[job.key] for job in cell.jobs.values() if job.key in outcomes]
    if len(own) < FAILURES_TO_STOP or len({outcome.cause for outcome in own}) > 1 or own[0].lost:
        return {}
    skipped = Outcome(f"not run, since the arm's first {FAILURES_TO_STOP} runs failed alike")
    return {job.key: skipped for job in cell.jobs.values() if job.key not in outcomes}
