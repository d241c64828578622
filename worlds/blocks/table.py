"""The cells of Blocks World and the kernels on them. Colours count from 1; 0 is no block."""

import math
from collections.abc import Sequence
from functools import cache

from hayek.core.kernels.primitives import kernel, roll
from hayek.core.state import FAILED, HEADER, POINTS, SIZE, SOLVED, STATUS, Cells, State, new_state
from hayek.core.vocabulary import Primitive

STACKS = 4

PEAK = HEADER  # the most blocks that were ever correct; a counter
CORRECT = PEAK + 1
HAND = CORRECT + 1
HEIGHTS = HAND + 1
BLOCKS = HEIGHTS + STACKS  # stacks 1 to 3, then stack 0, which is scenery


def lay_out(stacks: Sequence[Sequence[int]], colours: int) -> State:
    goal, first, second, third = stacks
    size, correct = len(goal), 0
    while correct < len(first) and first[correct] == goal[correct]:
        correct += 1
    cells = [correct, correct, 0, size, len(first), len(second), len(third)]
    for stack in first, second, third:
        cells += stack
        cells += [0] * (size - len(stack))
    limit = int(10 * size * math.log(colours, 3) + 1e-9)
    return new_state(cells, size=size, limit=limit, scenery=goal, counters=1)


@cache
def redealing(colours: int) -> Primitive:
    @kernel
    def redeal(state: Cells) -> int:
        """Each block goes to a random place in a random stack, which is the same as dealing them shuffled."""
        size, correct = state[SIZE], 0
        for at in range(HEIGHTS + 1, BLOCKS + 3 * size):
            state[at] = 0
        for level in range(size):
            state[cell(state, 0, level)] = block = 1 + roll(state, colours)
            stack = 1 + roll(state, 3)
            bottom, count = cell(state, stack, 0), state[HEIGHTS + stack]
            place = bottom + roll(state, count + 1)
            state[bottom + count] = state[place]
            state[place], state[HEIGHTS + stack] = block, count + 1
        while correct < size and state[cell(state, 1, correct)] == state[cell(state, 0, correct)]:
            correct += 1
        state[PEAK] = state[CORRECT] = correct
        return 0

    return redeal


@kernel
def cell(state: Cells, stack: int, level: int) -> int:
    return BLOCKS + ((stack - 1) & 3) * state[SIZE] + level


@kernel
def grab(state: Cells, stack: int) -> int:
    if state[HAND] or not 1 <= stack < STACKS or state[HEIGHTS + stack] == 0:
        return 0
    level = state[HEIGHTS + stack] - 1
    top = cell(state, stack, level)
    state[HAND], state[top], state[HEIGHTS + stack] = state[top], 0, level
    state[CORRECT] = min(state[CORRECT], state[HEIGHTS + 1])
    return 1


@kernel
def drop(state: Cells, stack: int) -> int:
    block = state[HAND]
    if not block or not 1 <= stack < STACKS:
        return 0
    level = state[HEIGHTS + stack]
    state[HAND], state[cell(state, stack, level)], state[HEIGHTS + stack] = 0, block, level + 1
    # No short circuit: a branch on the colour would be mispredicted.
    state[CORRECT] += (stack == 1) & (level == state[CORRECT]) & (block == state[cell(state, 0, level)])
    return 1


@kernel
def drop_for_reward(state: Cells, stack: int) -> int:
    """Pays only for a new peak, so that undoing and redoing earns nothing."""
    dropped = drop(state, stack)
    if state[CORRECT] > state[PEAK]:
        state[PEAK] += 1
        state[POINTS] += 1
    return dropped


@kernel
def done(state: Cells) -> int:
    solved = state[CORRECT] == state[SIZE]
    state[STATUS] = SOLVED if solved else FAILED
    state[POINTS] += state[SIZE] if solved else 0
    return 1


@cache
def judged(drop: Primitive) -> Primitive:
    """A drop after which the world says done, if that would pay."""

    @kernel
    def drop_and_judge(state: Cells, stack: int) -> int:
        dropped = drop(state, stack)
        if dropped and state[CORRECT] == state[SIZE]:
            done(state)
        return dropped

    return drop_and_judge


@kernel
def look(state: Cells, stack: int, level: int) -> int:
    return state[cell(state, stack, level)] if 0 <= stack < STACKS and 0 <= level < state[SIZE] else 0


@kernel
def top(state: Cells, stack: int) -> int:
    return look(state, stack, state[HEIGHTS + stack] - 1) if 0 <= stack < STACKS else 0


@kernel
def hand(state: Cells) -> int:
    return state[HAND]


@kernel
def num_correct(state: Cells) -> int:
    return state[CORRECT]


@kernel
def height(state: Cells, stack: int) -> int:
    return state[HEIGHTS + stack]


@kernel
def symbol(state: Cells, stack: int, level: int) -> int:
    return state[cell(state, stack, level)] - 1
