"""Finds values for a condition's variables. It backtracks on a stack, since kernels cannot recurse.

An instruction is an operation, an operand, and then a phrase, or for EACH the lowest and highest value.
"""

from hayek.core.kernels.primitives import integers, kernel
from hayek.core.state import Cells
from hayek.core.vocabulary import Call
from hayek.languages.rules.machine import MAX_TERMS, PHRASE, fire, say

IS, IS_NOT, SAME, NOT_SAME, BIND, EACH, MATCHED = range(7)
INSTRUCTION = 2 + PHRASE


@kernel
def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
    return fire(match, call, code, start, state)


@kernel
def match(call: Call, code: Cells, pc: int, state: Cells, values: Cells, patience: int) -> tuple[bool, int]:
    choices, depth = integers(MAX_TERMS), 0
    for steps in range(1, patience):
        op = code[pc]
        if op == MATCHED:
            return True, steps
        operand, holds = code[pc + 1], True
        if op == EACH:
            values[operand], choices[depth], depth = code[pc + 2], pc, depth + 1
        else:
            reading = say(call, code, pc + 2, state, values)
            if op == BIND:
                values[operand] = reading
            else:
                wanted = operand if op <= IS_NOT else values[operand]
                holds = (reading == wanted) == (op == IS or op == SAME)
        if not holds:
            while depth and values[code[choices[depth - 1] + 1]] == code[choices[depth - 1] + 3]:
                depth -= 1
            if depth == 0:
                return False, steps
            pc = choices[depth - 1]
            values[code[pc + 1]] += 1
        pc += INSTRUCTION
    return False, patience
