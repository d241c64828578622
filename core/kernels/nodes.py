"""A derived language's program as kernels see it: its nodes in prefix order, so that a subtree is a slice."""

from collections.abc import Iterator
from zlib import crc32

from hayek.core.state import Cells

#: A node is its rule's number, the words that its subtree spans, and a 64-bit float.
RULE, SPAN, VALUE, WIDTH = 0, 1, 2, 4


def tag(name: str) -> float:
    """The value of a node that has none of its own: its rule's name, as a number that nobody would write."""
    return (1 + crc32(name.encode())) * 1e-300


def children(cells: Cells, at: int) -> Iterator[int]:
    """Where each child of the node at `at` begins."""
    child, end = at + WIDTH, at + cells[at + SPAN]
    while child < end:
        current, child = child, child + cells[child + SPAN]
        yield current
