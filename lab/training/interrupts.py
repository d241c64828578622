"""Lets training finish its instance and save before Ctrl-C takes effect."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

ECHO = 0.3  # seconds. `timeout` and other launchers pass one signal on twice


class Interrupt:
    #: When it was asked for.
    time = math.inf

    def __bool__(self) -> bool:
        return self.time < math.inf

    def note(self) -> None:
        self.time = min(self.time, perf_counter())


@contextmanager
def deferred_interrupt() -> Iterator[Interrupt]:
    """Notes the first Ctrl-C or SIGTERM, and raises on leaving. A second one raises at once."""
    asked = Interrupt()

    def note(*_: object) -> None:
        if perf_counter() > asked.time + ECHO:
            raise KeyboardInterrupt
        asked.note()

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, note) for number in signals}
    try:
        yield asked
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
    if asked:
        raise KeyboardInterrupt
