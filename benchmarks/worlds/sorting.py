"""The world of docs/own-world.md, in plain Python and in kernels. A large row seldom comes up twice."""

from itertools import combinations
from random import Random
from typing import NamedTuple

import hayek
from hayek import Cells, kernel

SIDES = ("left", "right")
AT, CARDS = hayek.HEADER, hayek.HEADER + 1


class Row(NamedTuple):
    cards: tuple[int, ...]
    at: int = 0


class Sorting(hayek.PlainWorld[Row]):
    name = "sorting"
    sizes = (1, 2, 4, 8)

    def start(self, size: int, rng: Random) -> Row:
        return Row(tuple(rng.sample(range(size + 1), size + 1)))

    def solved(self, row: Row) -> bool:
        return list(row.cards) == sorted(row.cards)

    def limit(self, size: int) -> int:
        return 4 * size * size

    @hayek.action(SIDES)
    def go(self, row: Row, side: str) -> Row | None:
        at = row.at + (1 if side == "right" else -1)
        return row._replace(at=at) if 0 <= at < len(row.cards) - 1 else None

    @hayek.action
    def swap(self, row: Row) -> Row:
        cards, at = row
        return Row((*cards[:at], cards[at + 1], cards[at], *cards[at + 2 :]), at)

    @hayek.sense
    def backwards(self, row: Row) -> bool:
        return row.cards[row.at] > row.cards[row.at + 1]

    @hayek.sense
    def in_order(self, row: Row) -> int:
        return sum(one < other for one, other in combinations(row.cards, 2))


@kernel
def go(state: Cells, side: int) -> int:
    at = state[AT] + (1 if side else -1)
    if not 0 <= at < state[hayek.SIZE]:
        return 0
    state[AT] = at
    return 1


@kernel
def swap(state: Cells) -> int:
    at = CARDS + state[AT]
    state[at], state[at + 1] = state[at + 1], state[at]
    for place in range(state[hayek.SIZE]):
        if state[CARDS + place] != place:
            return 1
    state[hayek.STATUS], state[hayek.POINTS] = hayek.SOLVED, state[hayek.SIZE]
    return 1


@kernel
def backwards(state: Cells) -> int:
    return int(state[CARDS + state[AT]] > state[CARDS + state[AT] + 1])


@kernel
def in_order(state: Cells) -> int:
    count = 0
    for other in range(CARDS + 1, CARDS + state[hayek.SIZE] + 1):
        for one in range(CARDS, other):
            count += state[one] < state[other]
    return count


class KernelSorting(hayek.World):
    name = "kernel-sorting"
    sizes = Sorting.sizes
    vocabulary = hayek.Vocabulary(
        [hayek.Action("go", go, [hayek.Choice("side", SIDES)]), hayek.Action("swap", swap)],
        [hayek.Sense("backwards", backwards, (), hayek.BOOL), hayek.Sense("in-order", in_order)],
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        while (cards := rng.sample(range(size + 1), size + 1)) == sorted(cards):
            pass
        return hayek.new_state([0, *cards], size=size, limit=4 * size * size)
