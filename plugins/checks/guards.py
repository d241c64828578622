"""Runs a plugin's code uncompiled, and stops what would corrupt memory or never end once compiled."""

import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from hayek.plugins.checks.checkup import Unsafe

MAX_LINES = 2_000_000


class Endless(Unsafe):
    """The watchdog's finding."""


class Guarded:
    """Cells that refuse a stray index. A pointer would take it, and so would a list if it is negative."""

    def __init__(self, name: str, cells: Any, writable: Container[int] = ()) -> None:
        self._name, self._cells, self._writable = name, cells, writable

    def __getitem__(self, index: int) -> Any:
        if isinstance(index, slice):
            return Guarded(self._name, memoryview(self._cells)[index])
        if not 0 <= index < len(self._cells):
            raise Unsafe(f"it reads {self._name}[{index}], but there are {len(self._cells)} cells")
        value: int = self._cells[index]
        return value

    def __setitem__(self, index: int, value: int) -> None:
        if index not in self._writable:
            raise Unsafe(f"it writes {self._name}[{index}], which is not its to change")
        self._cells[index] = value


@contextmanager
def watchdog(what: str) -> Iterator[None]:
    lines = 0

    def count(*_: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > MAX_LINES:
            raise Endless(f"{what} was still running after {MAX_LINES:,} lines of Python")
        return count

    earlier = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(earlier)
