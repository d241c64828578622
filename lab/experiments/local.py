"""Runs jobs in processes on this machine. A job that kills its process costs no other job anything."""

import pickle
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from hayek.lab.experiments.job import Finding, Job, Outcome, Runner, perform_packed
from hayek.lab.workers import LOST, Line, worker

TRIES = 2
DIED = "its process died twice. In a script, compare only under `if __name__ == '__main__':`"


class Turn(NamedTuple):
    job: Job
    tries: int


@contextmanager
def local_runner(processes: int) -> Iterator[Runner]:
    """The processes last from one call to the next, since each takes seconds to load its kernels."""
    with ExitStack() as stack:
        yield partial(_run, processes, [], lambda: stack.enter_context(worker(_serve)))


def _run(
    processes: int,
    idle: list[Line],
    hire: Callable[[], Line],
    jobs: Iterable[Job],
    wanted: Callable[[Job], bool],
) -> Generator[tuple[Job, Finding]]:
    fresh, again = (Turn(job, 1) for job in jobs), list[Turn]()
    busy: dict[Any, Turn] = {}
    while True:
        while len(busy) < processes and (turn := again.pop() if again else next(fresh, None)):
            if wanted(turn.job):
                line = idle.pop() if idle else hire()
                busy[line] = turn
                with suppress(*LOST):  # it shows below
                    line.send(pickle.dumps(turn.job))
        if not busy:
            return
        answering: list[Any] = wait(list(busy))
        for ready in answering:
            job, tries = busy.pop(ready)
            try:
                finding = ready.recv()
            except LOST:
                if tries < TRIES:
                    again.append(Turn(job, tries + 1))
                    continue
                finding = Outcome(DIED), ""
            else:
                idle.append(ready)
            yield job, finding


def _serve(line: Line) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # it holds nothing that the parent must save
    while True:
        line.send(perform_packed(line.recv()))
