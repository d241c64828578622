"""Worker processes. None outlives its parent, even one that is killed while the worker is busy."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

LOST = (EOFError, ConnectionError)
PR_SET_PDEATHSIG = 1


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
    if sys.platform == "linux":  # a thread cannot act while compiled code holds the interpreter
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    threading.Thread(target=_follow_parent, daemon=True).start()
    with suppress(*LOST):
        serve(line)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
