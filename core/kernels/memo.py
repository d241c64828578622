"""One table, for the whole process, of what Python has told kernels. It has a fixed size, and forgets.

A row is a key and three numbers. A key has two rows to be in, which share a cache line.
`compiled_memo` has the twins of `table` and `consult`.
"""

import struct
from collections.abc import Callable

import numpy as np

from hayek.core.kernels.primitives import kernel, routine
from hayek.core.state import Cells

#: `oracle(state, key, number, a, b, c)` works an answer out, and returns the row where it has put it.
Oracle = Callable[[Cells, int, int, int, int, int], int]

KEYS = 2**62 - 1
ROW, PAIR = 4, 8
FEWEST_PAIRS, MOST_PAIRS = 2**10, 2**20
#: The first words: which pairs are in use; a Python exception that compiled code has caught; what it calls.
MASK, FAULT, CALLBACK, STORED = range(4)
#: A row of zeros, and the first row of answers.
BLANK, ROWS = ROW, PAIR

ORACLES: dict[int, Oracle] = {}

_PAGES = np.zeros(ROWS + PAIR * (MOST_PAIRS + 1), np.int64)  # a page takes no memory until it is written
_WORDS = _PAGES[-_PAGES.ctypes.data // 8 % PAIR :].data
_WORDS[MASK] = FEWEST_PAIRS - 1
_write_row = struct.Struct("4q").pack_into


def table() -> Cells:
    return _WORDS


def consult(oracle: int, state: Cells, key: int, number: int, a: int, b: int, c: int) -> int:
    """Compiled, it returns less than 0 for an exception."""
    return ORACLES[oracle](state, key, number, a, b, c)


@kernel
def find(key: int) -> int:
    """The key's row, or 0."""
    words = table()
    row = ROWS + PAIR * ((key ^ key >> 31) & words[MASK])
    row += ROW * (words[row] != key)
    return row if words[row] == key else 0


@routine
def ask(oracle: int, state: Cells, key: int, number: int, a: int, b: int, c: int) -> int:
    """An exception could not pass through a program's evaluator. It waits until the kernel has returned."""
    words = table()
    if words[FAULT]:
        return BLANK
    row = consult(oracle, state, key, number, a, b, c)
    if row < 0:
        words[FAULT] = -row
        return BLANK
    return row


def store(key: int, first: int, second: int, third: int) -> int:
    """It takes the place of the older of its pair."""
    words = _WORDS
    stored, mask = words[STORED] + 1, words[MASK]
    words[STORED] = stored
    if stored > mask >> 1 and mask < MOST_PAIRS - 1:
        used = PAIR * (mask + 1)
        words[ROWS + used : ROWS + 2 * used] = words[ROWS : ROWS + used]  # so each is at both its new places
        mask = words[MASK] = 2 * mask + 1
    pair = (key ^ key >> 31) & mask
    row = ROWS + PAIR * pair
    older = words[row]
    if older != key and (older ^ older >> 31) & mask == pair:
        words[row + ROW : row + PAIR] = words[row : row + ROW]
    _write_row(words, 8 * row, key, first, second, third)
    return row


def forget() -> None:
    np.asarray(_WORDS)[ROWS : ROWS + PAIR * (_WORDS[MASK] + 1)] = 0
    _WORDS[MASK], _WORDS[STORED] = FEWEST_PAIRS - 1, 0
