"""A derived language's program as kernels see it: its nodes in prefix order, so that a subtree is a slice."""

import struct
import sys
from collections.abc import Iterator
from zlib import crc32

from hayek.core.state import Cells

#: A node is its rule's number, the words that its subtree spans, and a 64-bit float.
RULE, SPAN, VALUE, WIDTH = 0, 1, 2, 4
#: A node with no value of its own has its rule's name in the float's high word; the low one is spare.
SPARE, NAME = (VALUE, VALUE + 1) if sys.byteorder == "little" else (VALUE + 1, VALUE)


def name_word(name: str) -> int:
    return crc32(name.encode()) % 2**26 + 1  # as a float, far smaller than any that people write


def tag(name: str) -> float:
    value: float = struct.unpack("<d", struct.pack("<ii", 0, name_word(name)))[0]
    return value


def is_named(cells: Cells, at: int, name: str) -> bool:
    return cells[at + NAME] == name_word(name)


def children(cells: Cells, at: int) -> Iterator[int]:
    """Where each child of the node at `at` begins."""
    child, end = at + WIDTH, at + cells[at + SPAN]
    while child < end:
        current, child = child, child + cells[child + SPAN]
        yield current
