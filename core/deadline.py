"""Lets whoever keeps the time end an instance that goes on too long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_overdue: ContextVar[Callable[[], bool]] = ContextVar("overdue", default=lambda: False)


class OutOfTime(Exception):
    """The instance was left unfinished."""


@contextmanager
def deadline(overdue: Callable[[], bool]) -> Iterator[None]:
    with _overdue.set(overdue):
        yield


def check_deadline() -> None:
    """To be called between the parts of one instance."""
    if _overdue.get()():
        raise OutOfTime
