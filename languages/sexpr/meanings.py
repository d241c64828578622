"""What each rule of grammars/sexpr.lark does."""

from collections.abc import Callable
from functools import cache

from hayek.core.kernels.nodes import SPAN, WIDTH, is_named
from hayek.core.kernels.parts import Part
from hayek.core.kernels.primitives import kernel

#: In memory: h, the turns that all loops have taken, and then each sum's variable.
H, TURNS, SUMS = range(3)
LARGEST_BID = 1e9


def start(run: Part, actions: Part, bid: Part) -> float:
    actions()
    return as_bid(bid()) if run.acted else -1.0


@kernel
def as_bid(value: float) -> float:
    """Rounds to a millionth, so that bids which are equal on paper tie, however their sums are grouped."""
    return int(min(value, LARGEST_BID) * 1e6 + 0.5000123) / 1e6 if value > 0 else 0.0


def sequence(steps: Part) -> float:
    return steps()


def when(test: Part, then: Part) -> float:
    return then() if test() else 0.0


def branch(test: Part, then: Part, otherwise: Part) -> float:
    return then() if test() else otherwise()


def either(run: Part, one: Part, other: Part) -> float:
    return one() if run.roll(2) else other()


def add(left: Part, right: Part) -> float:
    return left() + right()


def subtract(left: Part, right: Part) -> float:
    return left() - right()


def multiply(left: Part, right: Part) -> float:
    return left() * right()


def divide(left: Part, right: Part) -> float:
    top, bottom = left(), right()
    return top / bottom if bottom != 0 else 0.0


def equal(left: Part, right: Part) -> bool:
    return left() == right()


def less(left: Part, right: Part) -> bool:
    return left() < right()


def greater(left: Part, right: Part) -> bool:
    return left() > right()


def both(left: Part, right: Part) -> float:
    return left() and right()


def one_of(left: Part, right: Part) -> float:
    return left() or right()


def negation(test: Part) -> float:
    return 1.0 - test()


def turn(run: Part) -> float:
    return run.get(H)


def size(run: Part) -> float:
    return run.size


def count(run: Part, test: Part) -> float:
    if not varies(test):
        return test() * run.size
    outer, h = run.get(H), 0
    while h < run.size and take_turn(run, H, h, test):
        h += 1
    run.set(H, outer)
    return h


@kernel
def take_turn(run: Part, slot: int, value: int, test: Part) -> float:
    run.set(slot, value)
    holds = test()
    if run.set(TURNS, run.get(TURNS) + 1) > 100 + 4 * run.size:
        run.abstain()
    return holds


@kernel
def varies(test: Part) -> bool:
    """Whether a test can differ from turn to turn. An inner loop has an h of its own."""
    nodes, bound = test.node, 0
    for at in range(0, nodes[SPAN], WIDTH):
        free_h = is_named(nodes, at, "turn") and at >= bound
        if free_h or is_named(nodes, at, "either") or is_named(nodes, at, "MOVE"):
            return True
        bound = max(bound, at + nodes[at + SPAN]) if is_named(nodes, at, "count") else bound
    return False


@cache
def summing(number: int, values: int) -> dict[str, Callable[..., float]]:
    """The meanings of `sum-face` and `this-face`, or the like for another finite type."""
    slot = SUMS + number

    def total(run: Part, test: Part) -> float:
        outer, found = run.get(slot), 0.0
        for value in range(values):
            found += take_turn(run, slot, value, test)
        run.set(slot, outer)
        return found

    return {"sum": total, "this": lambda run: run.get(slot)}
