"""Runs jobs on a Dask cluster, which starts a job again if its worker dies."""

from collections.abc import Generator, Iterable
from importlib.util import find_spec
from typing import Any

lazy import cloudpickle
lazy from distributed import Client, as_completed

from hayek.core.errors import HayekError
from hayek.lab.experiments.job import Finding, Job, failure, perform


def run_on_cluster(jobs: Iterable[Job], scheduler: Any) -> Generator[tuple[Job, Finding]]:
    """`scheduler` is an address, or a cluster object."""
    if not find_spec("distributed"):
        raise HayekError("--scheduler needs Dask: pip install 'hayek[cluster]'")
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HayekError(f"cannot reach the scheduler {scheduler}: {error}") from None
    with client:
        own = list(jobs)
        # As bytes, so that the scheduler need not have the plugins that a job names.
        futures = dict(
            zip(client.map(_unpack, list(map(cloudpickle.dumps, own)), pure=False), own, strict=True)
        )
        for future in as_completed(list(futures), loop=client.loop):
            try:
                finding = future.result()
            except Exception as error:
                finding = failure(error)
            yield futures.pop(future), finding


def _unpack(packed: bytes) -> Finding:
    return perform(cloudpickle.loads(packed))
