"""The stack machine that runs S-expressions. The latest value is held apart from the stack.

An instruction from 0 up calls that word of the world with one constant argument. Jumps are relative.
"""

from hayek.core.kernels.primitives import kernel, real_at, reals, roll
from hayek.core.language import ABSTAIN
from hayek.core.state import MOVES, SIZE, Cells
from hayek.core.vocabulary import MAX_ARGUMENTS, Call
from hayek.languages.sexpr.tree import MAX_DEPTH

(
    # With a real number after them
    LOAD, ADD_CONSTANT, MULTIPLY_CONSTANT, DIVIDE_CONSTANT, EQUAL_CONSTANT,
    # Alone
    PUSH, ADD, SUBTRACT, MULTIPLY, DIVIDE, EQUAL, LESS, GREATER, NOT,
    LOAD_H, BEGIN_LOOP, SIZE_IF, COIN, END_ACTIONS, END,
    # With a distance after them
    JUMP, JUMP_IF, JUMP_UNLESS, REPEAT,
    # With a word's number and arity after it
    CALL,
    # With a digit's place value and base after them; the last has a distance too
    LOAD_DIGIT, BEGIN_SUM, ADD_UP,
) = range(-28, 0)  # fmt: skip

STACK = MAX_ARGUMENTS * MAX_DEPTH
LARGEST_BID = 1e9
FAR = 1_000_000  # stands for any argument that is too large, or not a number


@kernel
def run(call: Call, code: Cells, pc: int, state: Cells) -> tuple[float, int]:
    stack, top = reals(STACK), 0
    value, h, digits, steps = 0.0, 0, 0, 0
    turns = 100 + 4 * state[SIZE]  # for all loops together
    while True:
        op = code[pc]
        steps += 1
        pc += 1
        if op >= 0:
            value = call(op, state, code[pc], 0, 0) * 1.0
            pc += 1
        elif op == END_ACTIONS:
            if state[MOVES] == 0:
                return ABSTAIN, steps
        elif op == END:
            return as_bid(value), steps

        elif op == LOAD:
            value, pc = real_at(code, pc), pc + 2
        elif op == ADD_CONSTANT:
            value, pc = value + real_at(code, pc), pc + 2
        elif op == MULTIPLY_CONSTANT:
            value, pc = value * real_at(code, pc), pc + 2
        elif op == DIVIDE_CONSTANT:
            value, pc = value / real_at(code, pc), pc + 2
        elif op == EQUAL_CONSTANT:
            value, pc = (value == real_at(code, pc)) * 1.0, pc + 2

        elif op == PUSH:
            stack[top], top = value, top + 1
        elif op == ADD:
            value, top = stack[top - 1] + value, top - 1
        elif op == SUBTRACT:
            value, top = stack[top - 1] - value, top - 1
        elif op == MULTIPLY:
            value, top = stack[top - 1] * value, top - 1
        elif op == DIVIDE:
            value, top = stack[top - 1] / value if value != 0 else 0.0, top - 1
        elif op == EQUAL:
            value, top = (stack[top - 1] == value) * 1.0, top - 1
        elif op == LESS:
            value, top = (stack[top - 1] < value) * 1.0, top - 1
        elif op == GREATER:
            value, top = (stack[top - 1] > value) * 1.0, top - 1
        elif op == NOT:
            value = 1.0 - value
        elif op == COIN:
            value = roll(state, 2) * 1.0

        elif op == JUMP:
            pc += 1 + code[pc]
        elif op == JUMP_IF:
            pc += 1 + (code[pc] if value else 0)
        elif op == JUMP_UNLESS:
            pc += 1 + (0 if value else code[pc])

        elif op == LOAD_H:
            value = h * 1.0
        elif op == SIZE_IF:
            value *= state[SIZE]
        elif op == BEGIN_LOOP:
            stack[top], top, h = h * 1.0, top + 1, 0
        elif op == REPEAT:
            turns -= 1
            if turns < 0:
                return ABSTAIN, steps
            if value and h + 1 < state[SIZE]:
                h, pc = h + 1, pc + 1 + code[pc]
            else:
                value, h, top, pc = h + value, int(stack[top - 1]), top - 1, pc + 1

        elif op == LOAD_DIGIT:
            value, pc = digits // code[pc] % code[pc + 1] * 1.0, pc + 2
        elif op == BEGIN_SUM:
            stack[top], stack[top + 1], top = digits * 1.0, 0.0, top + 2
            digits, pc = digits - digits // code[pc] % code[pc + 1] * code[pc], pc + 2
        elif op == ADD_UP:
            turns -= 1
            if turns < 0:
                return ABSTAIN, steps
            stack[top - 1] += value
            if digits // code[pc] % code[pc + 1] + 1 < code[pc + 1]:
                digits, pc = digits + code[pc], pc + 3 + code[pc + 2]
            else:
                value, digits, top, pc = stack[top - 1], int(stack[top - 2]), top - 2, pc + 3

        else:  # CALL
            arity = code[pc + 1]
            stack[top] = value
            top -= arity - 1
            b = whole(stack[top + 1]) if arity > 1 else 0
            c = whole(stack[top + 2]) if arity > 2 else 0
            value, pc = call(code[pc], state, whole(stack[top]), b, c) * 1.0, pc + 2


@kernel
def whole(number: float) -> int:
    return int(number) if -FAR < number < FAR else -FAR


@kernel
def as_bid(value: float) -> float:
    """Rounds to a millionth, so that bids which are equal on paper tie, however their sums are grouped."""
    return int(min(value, LARGEST_BID) * 1e6 + 0.5000123) / 1e6 if value > 0 else 0.0
