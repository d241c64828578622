"""Runs jobs in processes on this machine. A job that kills its process costs no other job anything."""

import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from hayek.lab.experiments.job import Finding, Job, Outcome, perform_packed
from hayek.lab.workers import LOST, Line, worker

TRIES = 2
DIED = "its process died twice. In a script, compare only under `if __name__ == '__main__':`"


class Turn(NamedTuple):
    job: Job
    tries: int


def run_locally(
    jobs: Iterable[Job], wanted: Callable[[Job], bool], processes: int
) -> Generator[tuple[Job, Finding]]:
    waiting = deque(Turn(job, 1) for job in jobs)
    busy: dict[Any, Turn] = {}
    idle: list[Line] = []
    with ExitStack() as stack:
        while waiting or busy:
            while waiting and len(busy) < processes:
                if wanted((turn := waiting.popleft()).job):
                    line = idle.pop() if idle else stack.enter_context(worker(_serve))
                    busy[line] = turn
                    with suppress(*LOST):  # it shows below
                        line.send(pickle.dumps(turn.job))
            answering: list[Any] = wait(list(busy)) if busy else []
            for ready in answering:
                job, tries = busy.pop(ready)
                try:
                    finding = ready.recv()
                except LOST:
                    if tries < TRIES:
                        waiting.appendleft(Turn(job, tries + 1))
                        continue
                    finding = Outcome(DIED), ""
                else:
                    idle.append(ready)
                yield job, finding


def _serve(line: Line) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # it holds nothing that the parent must save
    while True:
        line.send(perform_packed(line.recv()))
