"""Worker processes. One ends when its pipe closes, so none outlives a parent that is killed."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

LOST = (EOFError, ConnectionError)


class Line(Protocol):
    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...


@contextmanager
def worker(serve: Callable[[Line], None]) -> Iterator[Line]:
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    process = context.Process(target=_work, args=(serve, far), daemon=True)
    process.start()
    far.close()
    try:
        yield near
    finally:
        process.kill()
        process.join()


def _work(serve: Callable[[Line], None], line: Line) -> None:
    for number in signal.SIGINT, signal.SIGTERM:  # the parent saves first
        signal.signal(number, signal.SIG_IGN)
    with suppress(*LOST):
        serve(line)
