"""Three registers and a small stack. An instruction is four words: an operation and its operands."""

from hayek import ABSTAIN, SIZE, Call, Cells, integers, kernel

NAMES = (
    "nop0", "nop1", "zero", "inc", "dec", "shl", "add", "sub",
    "swap", "rot", "push", "pop", "ifz", "ifeq", "jmp", "jmpb", "halt",
)  # fmt: skip
# Operations from 0 up are the world's actions, with their arguments as operands.
SENSE = -len(NAMES) - 1
(
    NOP0, NOP1, ZERO, INC, DEC, SHL, ADD, SUB,
    SWAP, ROT, PUSH, POP, IFZ, IFEQ, JMP, JMPB, HALT,
) = range(-len(NAMES), 0)  # fmt: skip

WIDTH = 4
STACK = 8
LARGEST = 2**19
BID_PER_UNIT = 0.25


@kernel
def run(call: Call, code: Cells, pc: int, state: Cells) -> tuple[float, int]:
    """The bid is a quarter of ax at the end. Two halts end the code, since a test may skip one."""
    stack, top = integers(STACK), 0
    for place in range(STACK):
        stack[place] = 0
    ax, bx, cx = 0, 0, 0
    fuel = 100 + 20 * state[SIZE]
    for steps in range(1, fuel):
        op, a, b, c = code[pc], code[pc + 1], code[pc + 2], code[pc + 3]
        pc += WIDTH
        if op >= 0:
            call(op, state, a, b, c)
        elif op == SENSE:
            # A finite type's argument wraps, so that no register can name a thing that does not exist.
            ax = call(a, state, within(ax, b & 1023), within(bx, b >> 10), within(cx, c))
        elif op == HALT:
            return max(ax, 0) * BID_PER_UNIT, steps
        elif op == JMP or op == JMPB:
            pc += a * WIDTH
        elif op == IFZ:
            pc += 0 if ax == 0 else WIDTH
        elif op == IFEQ:
            pc += 0 if ax == bx else WIDTH
        elif op == PUSH:
            stack[top], top = ax, (top + 1) % STACK
        elif op == POP:
            top = (top + STACK - 1) % STACK
            ax = stack[top]
        elif op == SWAP:
            ax, bx = bx, ax
        elif op == ROT:
            ax, bx, cx = bx, cx, ax
        else:
            ax = max(-LARGEST, min(LARGEST, calculate(op, ax, bx)))
    return ABSTAIN, fuel


@kernel
def calculate(op: int, ax: int, bx: int) -> int:
    if op == ZERO:
        return 0
    if op == INC or op == DEC:
        return ax + (1 if op == INC else -1)
    if op == ADD or op == SUB:
        return ax + (bx if op == ADD else -bx)
    return 2 * ax if op == SHL else ax


@kernel
def within(value: int, choices: int) -> int:
    return value % choices if choices else value
