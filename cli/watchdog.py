"""Ends a command that a second Ctrl-C has not, as when a plugin's kernel never returns.

No Python runs while a kernel does, in any thread. So a second process listens for the signals.
"""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from select import select

from hayek.lab.training.interrupts import ECHO

PATIENCE = 1.0  # seconds in which the command may end by itself
STOPS = {signal.SIGINT, signal.SIGTERM}
SHOW_CURSOR = "\x1b[?25h"


@contextmanager
def watchdog() -> Iterator[None]:
    if not hasattr(os, "fork"):
        yield
        return
    (heard, told), command = os.pipe(), os.getpid()
    if not (dog := os.fork()):
        try:
            os.close(told)
            _watch(heard, command)
        finally:
            os._exit(0)
    os.close(heard)
    os.set_blocking(told, False)
    earlier = signal.set_wakeup_fd(told, warn_on_full_buffer=False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier)
        os.close(told)
        os.kill(dog, signal.SIGKILL)
        os.waitpid(dog, 0)


def _watch(heard: int, command: int) -> None:
    """The pipe brings each signal's number, and closes when the command ends."""
    signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)
    first = end = None
    while select([heard], [], [], None if end is None else max(0, end - time.monotonic()))[0]:
        if not (numbers := os.read(heard, 64)):
            return
        if STOPS & set(numbers):
            first = first or time.monotonic()
            if end is None and time.monotonic() > first + ECHO:
                end = time.monotonic() + PATIENCE
    os.kill(command, signal.SIGKILL)
    notice = "killed, since it did not answer Ctrl-C; a run keeps its last checkpoint"
    print(SHOW_CURSOR * sys.stderr.isatty() + notice, file=sys.stderr, flush=True)
