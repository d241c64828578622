"""A state is a flat array of 32-bit integers: a header that the core keeps, then the world's cells."""

from array import array
from collections.abc import Sequence
from typing import Protocol

State = array[int]


class Cells(Protocol):
    """What a kernel may do with a state or with code: index it. Compiled, it is a raw pointer."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


STATUS = 0  # RUNNING until an action of the world sets SOLVED or FAILED
POINTS = 1  # reward so far; the world adds to it
SIZE = 2
LIMIT = 3  # counted actions allowed
SPENT = 4  # counted actions taken
MOVES = 5  # actions of any kind that the current plan has taken
DICE = 6  # the current plan's random stream
AUCTIONS = 7  # auctions allowed
IDENTITY = 8  # where the cells that tell states apart begin
SCENERY = 9  # where the cells that never change begin
LOG = 10  # where moves are being recorded, or 0
LOG_END = 11
HEADER = 12  # the world's first cell

RUNNING, SOLVED, FAILED, EXHAUSTED = range(4)


def new_state(
    cells: Sequence[int],
    *,
    size: int,
    limit: int,
    scenery: Sequence[int] = (),
    counters: int = 0,
    auctions: int | None = None,
) -> State:
    """Lays out an instance: the header, then `cells`, then `scenery`, which no action may write.

    The first `counters` cells are bookkeeping: states that differ only there are the same state.
    """
    header = [0] * HEADER
    header[SIZE], header[LIMIT] = size, limit
    header[AUCTIONS] = limit + 1 if auctions is None else auctions
    header[IDENTITY], header[SCENERY] = HEADER + counters, HEADER + len(cells)
    return array("i", [*header, *cells, *scenery])
