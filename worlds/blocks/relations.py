"""Blocks World as objects and facts. The facts are read off the stacks, so they take no cells.

The objects are the stacks, the colours, and the levels from 0 up to the size. The goals put stack 0's blocks
on stack 1.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from hayek.core.kernels.primitives import kernel, routine
from hayek.core.relations import (
    ALL,
    BANNED,
    EQUAL,
    GOAL,
    NOW,
    OBJECT,
    PER_PREDICATE,
    WANTED,
    WRONG,
    Literal,
    Predicate,
    RelationalView,
    Relations,
    Schema,
    relation,
    stirred,
)
from hayek.core.state import SIZE, Cells
from hayek.worlds.blocks import table
from hayek.worlds.blocks.table import CORRECT, HAND, HEIGHTS, PEAK, STACKS

AT, TOP, HEIGHT, HOLDING, HAND_EMPTY, STACK, COLOUR, LEVEL = range(EQUAL + 1, EQUAL + 9)
GRAB, DROP, DONE = range(3)
MOVABLE = STACKS - 1  # the first objects are stacks 1 to 3

PREDICATES = (
    Predicate("object", (OBJECT,), True, 0b111),
    Predicate("=", (OBJECT, OBJECT), True),
    Predicate("at", (STACK, LEVEL, COLOUR)),
    Predicate("top", (STACK, COLOUR)),
    Predicate("height", (STACK, LEVEL)),
    Predicate("holding", (COLOUR,)),
    Predicate("hand-empty", ()),
    Predicate("stack", (STACK,), True, 0b001),
    Predicate("colour", (COLOUR,), True, 0b010),
    Predicate("level", (LEVEL,), True, 0b100),
)
SCHEMAS = (
    Schema(
        "grab",
        ("?stack", "?colour"),
        (STACK, COLOUR),
        (Literal(HAND_EMPTY, ()), Literal(TOP, (0, 1))),
        (Literal(HOLDING, (1,)), Literal(HAND_EMPTY, (), True)),
    ),
    Schema(
        "drop",
        ("?stack", "?level", "?colour"),
        (STACK, LEVEL, COLOUR),
        (Literal(HOLDING, (2,)), Literal(HEIGHT, (0, 1))),
        (Literal(AT, (0, 1, 2)), Literal(TOP, (0, 2)), Literal(HAND_EMPTY, ()), Literal(HOLDING, (2,), True)),
    ),
    Schema("done", (), ()),
)


def view(names: Sequence[str], says_done: bool, num_correct: bool) -> RelationalView:
    stacks = tuple((f"stack{number}", STACK) for number in range(1, STACKS))
    schemas = SCHEMAS if says_done else SCHEMAS[:DONE]
    return RelationalView(PREDICATES, schemas, stacks, _kernels(len(names), num_correct), _usual_goals)


def _usual_goals() -> list[int]:
    return [relation(AT, GOAL)]


@cache
def _kernels(colours: int, num_correct: bool) -> Relations:
    """A fact is its place among its predicate's candidates, from 1 up. One of `at` counts stacks first."""
    levels = MOVABLE + colours

    @kernel
    def objects(state: Cells) -> int:
        return levels + state[SIZE] + 1

    @kernel
    def argument(state: Cells, own: int, fact: int, place: int) -> int:
        predicate, aspect, number = own // PER_PREDICATE, own % PER_PREDICATE, fact - 1
        stack, level = number % MOVABLE, number // MOVABLE
        if predicate == AT:
            block = table.look(state, 0 if aspect == GOAL or aspect == WANTED else stack + 1, level)
            return stack if place == 0 else levels + level if place == 1 else MOVABLE + block - 1
        if predicate == TOP and place:
            return MOVABLE + table.top(state, stack + 1) - 1
        if predicate == HEIGHT and place:
            return levels + state[HEIGHTS + stack + 1]
        if predicate == HOLDING:
            return MOVABLE + state[HAND] - 1
        return number + (MOVABLE if predicate == COLOUR else levels if predicate == LEVEL else 0)

    @routine
    def candidates(state: Cells, own: int, place: int, thing: int) -> tuple[int, int, int]:
        """The first, the end, and the stride."""
        predicate, aspect, size = own // PER_PREDICATE, own % PER_PREDICATE, state[SIZE]
        if aspect >= BANNED or (predicate != AT and aspect != NOW and aspect != WRONG):
            return 0, 0, 1
        if predicate == AT:
            goal, stack = aspect == GOAL or aspect == WANTED, thing if place == 0 else 0
            if place == 1:
                first = MOVABLE * (thing - levels)
                return (first, first + MOVABLE, 1) if thing >= levels else (0, 0, 1)
            if not goal and place != 0:
                return 0, MOVABLE * size, 1
            if stack >= (1 if goal else MOVABLE):
                return 0, 0, 1
            lowest = state[CORRECT] if stack == 0 and (aspect == WANTED or aspect == WRONG) else 0
            return MOVABLE * lowest + stack, MOVABLE * state[HEIGHTS + (0 if goal else stack + 1)], MOVABLE
        if predicate == HOLDING or predicate == HAND_EMPTY:
            return 0, int((state[HAND] != 0) == (predicate == HOLDING)), 1
        first = MOVABLE if predicate == COLOUR else levels if predicate == LEVEL else 0
        end = objects(state) if predicate <= EQUAL or predicate == LEVEL else levels if first else MOVABLE
        if place == 0 or (place == 1 and predicate == EQUAL):
            return (thing - first, thing - first + 1, 1) if first <= thing < end else (0, 0, 1)
        return 0, end - first, 1

    @kernel
    def count(state: Cells, own: int, place: int, thing: int) -> int:
        first, end, stride = candidates(state, own, place, thing)
        return max(0, (end - first + stride - 1) // stride)

    @kernel
    def holds(state: Cells, own: int, number: int) -> bool:
        predicate, aspect = own // PER_PREDICATE, own % PER_PREDICATE
        if predicate != AT:
            return predicate != TOP or state[HEIGHTS + number + 1] > 0
        block = table.look(state, number % MOVABLE + 1, number // MOVABLE)
        wanted = table.look(state, 0, number // MOVABLE) if number % MOVABLE == 0 else 0
        there = wanted if aspect == GOAL or aspect == WANTED else block
        return there != 0 and (aspect <= GOAL or block != wanted)

    @routine
    def following(state: Cells, own: int, place: int, thing: int, fact: int) -> int:
        first, end, stride = candidates(state, own, place, thing)
        for number in range(fact - 1 + stride if fact else first, end, stride):
            if holds(state, own, number) and (
                place == ALL or argument(state, own, number + 1, place) == thing
            ):
                return number + 1
        return 0

    return Relations(
        objects,
        count,
        following,
        argument,
        _goals,
        table.num_correct if num_correct else _placed,
        _change,
        _take,
        _undo,
    )


@kernel
def _goals(state: Cells) -> int:
    return state[SIZE]


@kernel
def _placed(state: Cells) -> int:
    """Whatever lies below them."""
    placed = 0
    for level in range(state[HEIGHTS + 1]):
        placed += table.look(state, 1, level) == table.look(state, 0, level)
    return placed


@kernel
def _change(state: Cells, schema: int, objects: Cells) -> int:
    """The stacks decide what is in the hand."""
    if schema == DONE:
        return 1
    stack = objects[0] + 1
    level = state[HEIGHTS + stack] - (schema == GRAB)
    return stirred(
        stirred(stirred(0, stack), level), table.top(state, stack) if schema == GRAB else state[HAND]
    )


@kernel
def _take(call: Any, state: Cells, schema: int, objects: Cells) -> int:
    """The schemas are in the order of the world's words. The receipt keeps what a drop may overwrite."""
    receipt = 1 + state[PEAK] + (state[CORRECT] << 30)
    return receipt if call(schema, state, objects[0] + 1 if schema != DONE else 0, 0, 0) else 0


@kernel
def _undo(state: Cells, schema: int, objects: Cells, receipt: int) -> None:
    if schema == GRAB:
        table.drop(state, objects[0] + 1)
    elif schema == DROP:
        table.grab(state, objects[0] + 1)
    state[PEAK], state[CORRECT] = (receipt - 1) & (1 << 30) - 1, receipt >> 30
