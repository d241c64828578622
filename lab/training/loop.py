"""Spends a run's budget, and saves as it goes."""

import logging
import os
from collections.abc import Callable
from time import perf_counter, process_time
from typing import NamedTuple

from hayek.lab.evaluation import measure_of
from hayek.lab.runs.folder import Folder
from hayek.lab.training.attempt import Status
from hayek.lab.training.crew import Crew, workers
from hayek.lab.training.interrupts import deferred_interrupt

LEG = 0.25  # seconds between looks at the budget, the display and Ctrl-C
SAVE_EVERY = 5.0  # seconds, at the least
TRAINING_PER_SAVE = 40

log = logging.getLogger(__name__)


class Progress(NamedTuple):
    #: The share of the budget that is spent.
    share: float
    seconds: float
    attempts: list[Status]
    #: What the scores are means of.
    measure: str


Watcher = Callable[[Progress], None]


def spend(folder: Folder, jobs: int, watch: Watcher | None) -> None:
    state, settings = folder.state, folder.settings
    measure = measure_of(settings.make_world()) if watch else ""
    jobs = min(jobs, len(state.attempts), max(2, os.process_cpu_count() or 1))
    with deferred_interrupt() as interrupt, workers(jobs - 1) as lines:
        crew = Crew(lines, interrupt, settings, state.start, state.attempts)
        budget, spent = state.budget, state.spent
        quotas = budget.quotas([history.instances for history in state.attempts])
        origin = perf_counter() - spent.seconds
        next_save, finished = perf_counter() + SAVE_EVERY, False
        while not (finished or interrupt) and (left := budget.seconds_left(spent, crew.jobs)) > 0:
            statuses, cpu = crew.advance(min(LEG, left), quotas, left, by_cpu=budget.measure == "cpu_seconds")
            spent.seconds, spent.cpu_seconds = perf_counter() - origin, spent.cpu_seconds + cpu
            spent.instances = sum(status.instances for status in statuses)
            # Only under an instance budget must each attempt run out, for the run to repeat exactly.
            finished = (all if budget.measure == "instances" else any)(status.finished for status in statuses)
            if watch:
                share = min(1, budget.used(spent) / (budget.amount or 1))
                watch(Progress(share, spent.seconds, statuses, measure))
            if perf_counter() > next_save:
                began, cpu = perf_counter(), process_time()
                folder.save(crew.save())
                spent.cpu_seconds += process_time() - cpu
                next_save = perf_counter() + max(SAVE_EVERY, TRAINING_PER_SAVE * (perf_counter() - began))
        folder.save(crew.save())
        if interrupt:
            log.warning("interrupted, and saved; `hayek resume %s` goes on", folder.path)
