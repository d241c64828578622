"""Runs jobs on a Dask cluster, which starts a job again if its worker dies."""

import asyncio
import logging
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

lazy import cloudpickle
lazy from distributed import Client, KilledWorker

from hayek.core.errors import HayekError
from hayek.lab.experiments.job import LOST, Finding, Job, Outcome, failure, perform_packed

WAIT = 60.0
LOOK_EVERY = 1.0  # seconds
GONE = "the scheduler has gone, or dropped the run"

log = logging.getLogger(__name__)


def run_on_cluster(
    jobs: Iterable[Job], wanted: Callable[[Job], bool], scheduler: Any, wait: float
) -> Generator[tuple[Job, Finding]]:
    """`scheduler` is an address, or a cluster object."""
    if not (own := list(jobs)):
        return
    if not find_spec("distributed"):
        raise HayekError("--scheduler needs Dask: pip install 'hayek[cluster]'")
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HayekError(f"cannot reach the scheduler {scheduler}: {error}") from None
    with client, ExitStack() as stack:
        finished = SimpleQueue[tuple[Any, Finding]]()
        # As bytes, so that the scheduler need not have the plugins that a job names.
        packed = list(map(cloudpickle.dumps, own))
        futures = dict(zip(client.map(perform_packed, packed, pure=False), own, strict=True))
        # On Dask's own thread: to fetch a result here would block for ever if its worker had just died.
        fetches = {
            future: asyncio.run_coroutine_threadsafe(_fetch(future, finished), client.loop.asyncio_loop)
            for future in futures
        }
        stack.callback(lambda: [fetch.cancel() for fetch in fetches.values()])
        lookout = _Lookout(client, wait, queued=bool(getattr(scheduler, "plan", None)))
        while futures:
            try:
                future, finding = finished.get(timeout=LOOK_EVERY)
            except Empty:
                if trouble := lookout.trouble():
                    yield from ((job, (Outcome(LOST + trouble), "")) for job in futures.values())
                    return
                continue
            if future not in futures:
                continue
            lookout.queued = False
            future.release()
            yield futures.pop(future), finding
            if finding[0].error and not finding[0].lost:
                for needless in [other for other, job in futures.items() if not wanted(job)]:
                    del futures[needless]
                    fetches[needless].cancel()
                    needless.release()


async def _fetch(future: Any, finished: SimpleQueue[tuple[Any, Finding]]) -> None:
    try:
        finding = await future
    except KilledWorker:
        finding = Outcome("each worker that took it died"), ""
    except Exception as error:
        finding = failure(error) if future.status == "error" else (Outcome(LOST + GONE), "")
    finished.put((future, finding))


class _Lookout:
    """Tells a cluster that is busy from one that will never answer."""

    def __init__(self, client: Any, wait: float, queued: bool) -> None:
        self._client, self._wait = client, wait
        #: The first workers have been asked for. A batch queue may hold them for hours.
        self.queued = queued
        self._empty_since: float | None = None

    def trouble(self) -> str:
        try:
            workers = self._client.nthreads()
        except Exception:  # Dask has many names for it
            return GONE
        if workers:
            self.queued, self._empty_since = False, None
        elif self._empty_since is None:
            self._empty_since = monotonic()
            how_long = "for the first to start" if self.queued else f"up to {self._wait:g} s for one"
            log.warning("The cluster has no workers. Waiting %s.", how_long)
        elif not self.queued and monotonic() - self._empty_since >= self._wait:
            return f"the cluster had no workers for {self._wait:g} s"
        return ""
