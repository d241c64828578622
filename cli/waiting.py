"""Says what a reading command is doing once it has taken a while: one live line, or a line now and then."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from threading import Event, Lock, Thread
from time import perf_counter

import click

lazy from hayek.lab.activity import Activity, busy, display

QUIET = 1.2  # seconds before the first word
LOOK_EVERY, LINE_EVERY = 0.1, 4
ERASE = "\r\x1b[K"


class Waiting:
    """A thread does the showing, since an instance or a compile may take long."""

    def __init__(self) -> None:
        self._live, self._began = sys.stderr.isatty(), perf_counter()
        self._due, self._drawn = self._began + QUIET, False
        self._stack: list[Activity] = []
        self._lock, self._over = Lock(), Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = Thread(target=self._watch, daemon=True)
        thread.start()
        try:
            with display.set(self._showing):
                yield
        finally:
            self._over.set()
            thread.join()

    @contextmanager
    def _showing(self, activity: Activity) -> Iterator[None]:
        """The line is gone before the outermost activity's results are printed."""
        with self._lock:
            self._stack.append(activity)
        try:
            yield
        finally:
            with self._lock:
                self._stack.pop()
                if self._drawn and not self._stack:
                    self._drawn = False
                    click.echo(ERASE, err=True, nl=False)

    def _watch(self) -> None:
        while not self._over.wait(LOOK_EVERY):
            with self._lock:
                if self._stack and (now := perf_counter()) >= self._due:
                    line = f"{now - self._began:3.0f} s  {self._stack[-1]}"
                    click.echo(ERASE * self._live + line, err=True, nl=not self._live)
                    self._drawn, self._due = self._live, now + LINE_EVERY * (not self._live)


@contextmanager
def waiting(doing: str) -> Iterator[None]:
    """An activity. It and all the command's later ones are shown."""
    context = click.get_current_context()
    if __name__ not in context.meta:
        context.meta[__name__] = context.with_resource(Waiting().running())
    with busy(doing):
        yield


def awaited[T](doing: str, items: Iterator[T]) -> Iterator[T]:
    """The line is gone whenever an item is handed over, to be printed."""
    while True:
        with waiting(doing):
            found = list(islice(items, 1))
        if not found:
            return
        yield found[0]
