"""The memory behind the books."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hayek.core.kernels.records import view
lazy from hayek.core.market.compiled_books import compile_on_books  # numba is slow to import

#: `kernel(books, number)`, and the same once it is bound to its books.
Kernel = Callable[[Any, int], int]
Step = Callable[[int], int]


def errand(errands: Sequence[Step], which: int, number: int) -> int:
    """Lets a kernel call Python, or a kernel that was compiled by itself. Tables may move meanwhile."""
    return int(errands[which](number) or 0)


class Tables:
    """Each table three times over: in `arrays` for NumPy, in `books` for kernels, and by its address."""

    def __init__(self, **arrays: NDArray[Any]) -> None:
        self.arrays: Any = SimpleNamespace()
        self.books: Any = SimpleNamespace()
        self._names, self._addresses = list(arrays), np.zeros(len(arrays), np.int64)
        for name, array in arrays.items():
            self.put(name, array)

    def put(self, name: str, array: NDArray[Any]) -> None:
        """Kernels see it flat. Rows that were taken from the table before go stale."""
        array = np.ascontiguousarray(array)
        setattr(self.arrays, name, array)
        setattr(self.books, name, view(array.reshape(-1)))
        self._addresses[self._names.index(name)] = array.ctypes.data

    def post(self, name: str, errands: Mapping[int, Any]) -> None:
        """Adds to a table of errands, by number."""
        posted = dict(enumerate(getattr(self.books, name))) | dict(errands)
        listed = [posted.get(number) for number in range(max(posted) + 1)]
        self.put(name, np.array(list(map(id, listed)), np.int64))
        setattr(self.books, name, listed)  # which also keeps them alive

    def reserve(self, rows: int, name: str) -> None:
        """Grows with room to spare."""
        if rows > len(getattr(self.arrays, name)):
            self.grow(2 * rows, name)

    def fill(self, name: str, values: Any) -> None:
        self.grow(len(values), name)
        getattr(self.arrays, name)[: len(values)] = values

    def grow(self, rows: int, *names: str) -> None:
        for name in names:
            if rows > len(old := getattr(self.arrays, name)):
                new = np.zeros(rows, old.dtype)
                new[: len(old)] = old
                self.put(name, new)

    def bind(self, kernel: Kernel, compiled: bool, without: Collection[str] = ()) -> Step:
        """It may do `without` the last tables, so that it is compiled once for books that differ there."""
        layout = tuple(
            (name, array.dtype) for name, array in vars(self.arrays).items() if name not in without
        )
        return (compiled and compile_on_books(kernel, layout, self._addresses)) or partial(kernel, self.books)
