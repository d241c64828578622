"""How long a random walk takes to solve a puzzle: the paper's measure of difficulty."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hayek.core.kernels.primitives import copy, kernel, roll
from hayek.core.state import HEADER, RUNNING, SCENERY, SIZE, STATUS
from hayek.worlds.rushhour import lot
from hayek.worlds.rushhour.notation import MAX_RANDOM_MOVES, Card
lazy from hayek.core.kernels.compiler import compile_kernel  # numba is slow to import

WALKS = 200
PATIENCE = 2 * MAX_RANDOM_MOVES  # moves in all


class Walker(NamedTuple):
    start: Any
    state: Any


def graded(card: Card) -> Card:
    """The same board always gets the same figure."""
    if card.random_moves:
        return card
    start = np.array(lot.lay_out(card.board, 0), np.int32)
    return Card(card.board, _compiled()(Walker(start, start.copy()), WALKS))


@kernel
def mean_walk(walker: Walker, walks: int) -> int:
    """Each move picks a car that can move, then one of its ways."""
    state, moves, finished = walker.state, 0, 0
    for _ in range(PATIENCE * state[SIZE]):
        car, way = roll(state, state[SIZE]), roll(state, 2)
        moves += lot.drive(state, car, way) or lot.drive(state, car, 1 - way)
        if state[STATUS] != RUNNING:
            finished, state[STATUS] = finished + 1, RUNNING
            copy(state, walker.start, HEADER, state[SCENERY])
        if finished == walks or moves == PATIENCE:
            break
    return min(moves // finished, MAX_RANDOM_MOVES) if finished else MAX_RANDOM_MOVES


@cache
def _compiled() -> Callable[[Walker, int], int]:
    return compile_kernel(mean_walk, Walker(*[np.zeros(1, np.int32)] * 2))
