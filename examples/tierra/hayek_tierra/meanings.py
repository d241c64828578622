"""Three registers and a small stack. An instruction returns nothing, or where to go next."""

from hayek import ABSTAIN, Part, kernel

AX, BX, CX, TOP, STACK = range(5)  # in memory
DEPTH = 8
SKIP, FORWARD, BACK, HALT = range(2, 6)  # a move returns 0 or 1
LARGEST = 2**19
BID_PER_UNIT = 0.25


def start(run: Part, code: Part) -> float:
    """The bid is a quarter of ax at the end."""
    at, fuel, jumped = 0, 99 + 20 * run.size, True
    while jumped:
        jumped = False
        for place, instruction in enumerate(code):
            if place == at:
                order, fuel = instruction(), fuel - 1
                if order == HALT or fuel == 0:
                    return max(run.get(AX), 0) * BID_PER_UNIT if order == HALT else ABSTAIN
                at = target(code, at, order == FORWARD) if order >= FORWARD else at + 1 + (order == SKIP)
                jumped = at <= place
                if jumped:
                    break
    return max(run.get(AX), 0) * BID_PER_UNIT


@kernel
def target(code: Part, jump: int, forward: bool) -> int:
    """The nearest complement of the nops that follow a jump; or else the next instruction."""
    count, length = len(code), 0
    while jump + 1 + length < count and bit(code[jump + 1 + length]):
        length += 1
    place = jump + 1 + length if forward else jump - 1
    while length and 0 <= place <= count - length:
        matched = 0
        while matched < length and bit(code[place + matched]) == -bit(code[jump + 1 + matched]):
            matched += 1
        if matched == length:
            return place
        place += 1 if forward else -1
    return jump + 1


@kernel
def bit(instruction: Part) -> int:
    return instruction.is_a("nop1") - instruction.is_a("nop0")


@kernel
def put(run: Part, value: float) -> None:
    run.set(AX, max(-LARGEST, min(LARGEST, value)))


def ax(run: Part) -> float:
    return run.get(AX)


def bx(run: Part) -> float:
    return run.get(BX)


def cx(run: Part) -> float:
    return run.get(CX)


def sense(run: Part, reading: Part) -> None:
    run.set(AX, reading())


def nop0() -> None:
    pass


nop1 = nop0


def zero(run: Part) -> None:
    put(run, 0)


def inc(run: Part) -> None:
    put(run, run.get(AX) + 1)


def dec(run: Part) -> None:
    put(run, run.get(AX) - 1)


def shl(run: Part) -> None:
    put(run, 2 * run.get(AX))


def add(run: Part) -> None:
    put(run, run.get(AX) + run.get(BX))


def sub(run: Part) -> None:
    put(run, run.get(AX) - run.get(BX))


def swap(run: Part) -> None:
    first = run.get(AX)
    run.set(AX, run.get(BX))
    run.set(BX, first)


def rot(run: Part) -> None:
    first = run.get(AX)
    run.set(AX, run.get(BX))
    run.set(BX, run.get(CX))
    run.set(CX, first)


def push(run: Part) -> None:
    run.set(STACK + run.get(TOP), run.get(AX))
    run.set(TOP, (run.get(TOP) + 1) % DEPTH)


def pop(run: Part) -> None:
    run.set(AX, run.get(STACK + run.set(TOP, (run.get(TOP) - 1) % DEPTH)))


def ifz(run: Part) -> int:
    return 0 if run.get(AX) == 0 else SKIP


def ifeq(run: Part) -> int:
    return 0 if run.get(AX) == run.get(BX) else SKIP


def jmp() -> int:
    return FORWARD


def jmpb() -> int:
    return BACK


def halt() -> int:
    return HALT
