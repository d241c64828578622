"""Matches a condition against the world's text. It backtracks on a stack, since kernels cannot recurse.

The code is a count, that many (group, fewest, most) bounds on lengths, then (operation, operand) pairs.
"""

from hayek.core.kernels.primitives import integers, kernel
from hayek.core.state import Cells
from hayek.core.vocabulary import TEXT_LENGTH, TEXT_SYMBOL, Call
from hayek.languages.rules.machine import MAX_TERMS, fire

(
    BEGIN,  # a group
    SYMBOL,
    BIND_SYMBOL,
    SAME_SYMBOL,
    SAME_STRING,
    LAST_STRING,  # the group's only unknown length: no need to search
    TRY_STRING,  # each length in turn, longest first
    END,  # of a group; its operand is 1 if no later group cares how this one matched
    MATCHED,
) = range(9)


@kernel
def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
    return fire(match, call, code, start, state)


@kernel
def match(call: Call, code: Cells, pc: int, state: Cells, values: Cells, patience: int) -> tuple[bool, int]:
    """`values` holds a one-symbol variable's symbol, and a string variable's length."""
    bounds, pc = code[pc], pc + 1
    for _ in range(bounds):
        if not code[pc + 1] <= call(TEXT_LENGTH, state, code[pc], 0, 0) <= code[pc + 2]:
            return False, 1
        pc += 3

    groups, starts, choices = integers(MAX_TERMS), integers(MAX_TERMS), integers(MAX_TERMS)
    group, place, length, depth, steps = 0, 0, 0, 0, 1
    while steps < patience:
        op, operand, fits = code[pc], code[pc + 1], True
        pc += 2
        if op == BEGIN:
            group, place, length = operand, 0, call(TEXT_LENGTH, state, operand, 0, 0)
            continue
        if op == MATCHED:
            return True, steps
        steps += 1
        if op == END:
            fits = place == length
            while fits and operand and depth and groups[code[choices[depth - 1] - 1]] == group:
                depth -= 1
        elif op <= SAME_SYMBOL:
            fits = place < length
            if fits:
                symbol, place = call(TEXT_SYMBOL, state, group, place, 0), place + 1
                if op == BIND_SYMBOL:
                    values[operand] = symbol
                else:
                    fits = symbol == (operand if op == SYMBOL else values[operand])
        elif op == SAME_STRING:
            size = values[operand]
            fits = place + size <= length and same(
                call, state, groups[operand], starts[operand], group, place, size
            )
            place, steps = place + size, steps + size // 16
        else:
            size = length - place - (needed(code, pc, values) if op == LAST_STRING else 0)
            fits = size >= 0
            groups[operand], starts[operand], values[operand] = group, place, size
            place += size
            if op == TRY_STRING:
                choices[depth], depth = pc, depth + 1

        if not fits:
            while depth and values[code[choices[depth - 1] - 1]] == 0:
                depth -= 1
            if depth == 0:
                break
            pc = choices[depth - 1]
            variable = code[pc - 1]
            values[variable] -= 1
            group, place = groups[variable], starts[variable] + values[variable]
            length = call(TEXT_LENGTH, state, group, 0, 0)
    return False, steps


@kernel
def same(call: Call, state: Cells, group: int, start: int, other: int, other_start: int, size: int) -> bool:
    for offset in range(size):
        here = call(TEXT_SYMBOL, state, group, start + offset, 0)
        if here != call(TEXT_SYMBOL, state, other, other_start + offset, 0):
            return False
    return True


@kernel
def needed(code: Cells, pc: int, values: Cells) -> int:
    """How many symbols the rest of the group takes."""
    total = 0
    while code[pc] != END:
        total += values[code[pc + 1]] if code[pc] == SAME_STRING else 1
        pc += 2
    return total
