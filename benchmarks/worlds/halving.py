"""Bring a number of n binary digits to 0 in 2n steps, by adding 1, taking 1, doubling, or halving it if even.

No sense rises with progress.
"""

from random import Random

import hayek
from hayek import Cells, kernel

NUMBER = hayek.HEADER
MOST = 24


@kernel
def become(state: Cells, number: int) -> int:
    if not 0 <= number <= 1 << MOST:
        return 0
    state[NUMBER] = number
    if number == 0:
        state[hayek.STATUS] = hayek.SOLVED
        state[hayek.POINTS] += state[hayek.SIZE]
    return 1


@kernel
def add(state: Cells) -> int:
    return become(state, state[NUMBER] + 1)


@kernel
def take(state: Cells) -> int:
    return become(state, state[NUMBER] - 1)


@kernel
def double(state: Cells) -> int:
    return become(state, state[NUMBER] * 2)


@kernel
def halve(state: Cells) -> int:
    return 0 if odd(state) else become(state, state[NUMBER] // 2)


@kernel
def odd(state: Cells) -> int:
    return state[NUMBER] % 2


@kernel
def digits(state: Cells, group: int) -> int:
    count = 0
    while state[NUMBER] >> count:
        count += 1
    return count


@kernel
def digit(state: Cells, group: int, place: int) -> int:
    return state[NUMBER] >> (digits(state, 0) - 1 - place) & 1


class Halving(hayek.World):
    name = "halving"
    sizes, max_size = (1, 2, 5, 10, 20), MOST
    vocabulary = hayek.Vocabulary(
        [
            hayek.Action("add", add),
            hayek.Action("take", take),
            hayek.Action("double", double),
            hayek.Action("halve", halve),
        ],
        [hayek.Sense("odd", odd, (), hayek.BOOL)],
        hayek.TextView(1, ["o", "i"], digits, digit),
    )

    def deal(self, size: int, rng: Random) -> hayek.State:
        return hayek.new_state([rng.randrange(1 << size - 1, 1 << size)], size=size, limit=2 * size)
