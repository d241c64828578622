"""What a long task is doing now, for whoever wants to show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from attrs import define


@define
class Activity:
    doing: str
    #: How far it has come, from 0 to 1, if that is known.
    share: float | None = None

    def __str__(self) -> str:
        return self.doing if self.share is None else f"{self.doing}: {min(1, max(0, self.share)):.0%}"


#: Shows an activity for as long as the context that it returns lasts. Activities nest.
Display = Callable[[Activity], AbstractContextManager[object]]

display: ContextVar[Display] = ContextVar("display", default=nullcontext)


@contextmanager
def busy(doing: str) -> Iterator[Activity]:
    activity = Activity(doing)
    with display.get()(activity):
        yield activity
