"""The memory behind the books."""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hayek.core.kernels.records import view
from hayek.core.market.books import RECENT, Account, Books, Floor, Ledger, Tariff
from hayek.core.market.visits import KEY_BITS


class Tables:
    """Holds each table twice over: `arrays` for compiled code, and `books`, views of them, for Python."""

    arrays: Any
    books: Books

    def __init__(self, languages: int, kind: Any = Books, **more: Any) -> None:
        """Another learner's `kind` of books has all these tables, and `more`: by name, each one's type."""
        self._kind, self.shape = kind, (kind, tuple(more.items()))
        cells = dict.fromkeys(("code", "state", "trial", "leading"), (np.int32, 0))
        lists = "order", "vacant", "rich", "fertile", "rights", "keys", "buyers", "seen"
        slots = dict.fromkeys(lists, (np.int64, 0))
        shapes: dict[str, tuple[Any, int]] = {
            "floor": (Floor, 1),
            "ledger": (Ledger, 1),
            "tariffs": (Tariff, languages),
            "accounts": (Account, 0),
            "recent": (np.int64, 2 * RECENT),
            **cells,
            **slots,
            **{name: (dtype, 0) for name, dtype in more.items()},
        }
        self._arrays: dict[str, NDArray[Any]] = {
            name: np.zeros(rows, kind) for name, (kind, rows) in shapes.items()
        }
        self.grow(1, "accounts", "order", "vacant", "rich", "fertile")

    def fill(self, name: str, values: Any) -> None:
        self.grow(len(values), name)
        self._arrays[name][: len(values)] = values

    def grow(self, rows: int, *names: str) -> None:
        """Makes room for `rows` in the named tables. Earlier views of those tables go stale."""
        if all(rows <= len(self._arrays[name]) for name in names):
            return
        for name in names:
            old = self._arrays[name]
            self._arrays[name] = np.zeros(max(rows, len(old)), old.dtype)
            self._arrays[name][: len(old)] = old
        if "keys" in names:
            # Always the same sequence, so that a hash does not depend on when the table grew.
            rng, keys = Random(0), self._arrays["keys"]
            keys[:] = [rng.getrandbits(KEY_BITS) for _ in keys]
        arrays: list[Any] = [self._arrays[name] for name in self._kind._fields]
        self.arrays = self._kind(*arrays)
        self.books = self._kind(*map(view, arrays))
