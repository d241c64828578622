"""Lets training finish its instance and save before Ctrl-C takes effect."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Sets the event on the first Ctrl-C or SIGTERM, and raises on leaving. A second one raises at once."""
    asked = threading.Event()

    def note(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, note) for number in signals}
    try:
        yield asked
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
    if asked.is_set():
        raise KeyboardInterrupt
