"""Runs what an experiment still lacks, and reports on all of it."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike
from hayek.lab.experiments.cluster import run_on_cluster
from hayek.lab.experiments.design import Design, read_design
from hayek.lab.experiments.job import Outcome
from hayek.lab.experiments.local import run_locally
from hayek.lab.experiments.store import Store
lazy from hayek.lab.experiments.analysis import Comparison  # scipy is slow to import
lazy from hayek.lab.experiments.writing.files import write_results


class Plan(NamedTuple):
    design: Design
    #: By key, the runs that need not be done again. A failed one is tried again.
    done: dict[str, Outcome]

    @property
    def missing(self) -> int:
        return len(self.design.jobs) - len(self.done)


def plan(experiment: Pathlike, out: Pathlike | None = None) -> Plan:
    """Checks an experiment's file, and runs nothing."""
    design = read_design(experiment)
    if out is None:
        return Plan(design, {})
    store = Store(Path(out))
    return Plan(design, {key: found for key in design.jobs if (found := store.read(key)) and not found.error})


def compare(
    experiment: Pathlike,
    out: Pathlike,
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    watch: Callable[[int, int], None] = lambda done, runs: None,
) -> Comparison:
    """Runs on `jobs` processes, by default one a core, or on a Dask `scheduler`: an address or a cluster."""
    if jobs is not None and (scheduler is not None or jobs < 1):
        raise HayekError("give either a scheduler, or jobs from 1 up")
    design, outcomes = plan(experiment, out)
    store, wanted = Store(Path(out)), design.jobs
    with store.locked():
        missing = [job for key, job in wanted.items() if key not in outcomes]
        watch(len(outcomes), len(wanted))
        findings = (
            run_on_cluster(missing, scheduler)
            if scheduler and missing
            else run_locally(missing, jobs or os.cpu_count() or 1)
        )
        with closing(findings):
            for job, finding in findings:
                store.write(job.key, finding)
                outcomes[job.key] = finding[0]
                watch(len(outcomes), len(wanted))

        found = Comparison(design, outcomes)
        write_results(found, store.path)
    return found
