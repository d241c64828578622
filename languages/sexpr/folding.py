"""Builds nodes in their simplest form, given arguments that already are."""

import math
import operator
from collections.abc import Callable

from hayek.languages.sexpr.tree import (
    DO,
    FALSE,
    FREE_H,
    IMPURE,
    NOT,
    REAL,
    TRUE,
    TRUTH,
    Node,
    Operator,
    is_constant,
    real,
)

Args = tuple[Node, ...]

ZERO = real(0)


def flatten(op: Operator, args: Args) -> Node:
    """Builds a node as it is, except that sequences inside a sequence are spliced in."""
    if op is not DO:
        return Node(op, args)
    steps: list[Node] = []
    for arg in args:
        if arg.op is DO:
            steps += arg.args
        else:
            steps.append(arg)
    return steps[0] if len(steps) == 1 else Node(DO, tuple(steps))


def fold(op: Operator, args: Args) -> Node:
    rule = _RULES.get(op.name)
    return (rule and rule(op, args)) or Node(op, args)


def fold_tree(node: Node) -> Node:
    return fold(node.op, tuple(map(fold_tree, node.args))) if node.args else node


def without_free_h(node: Node) -> Node:
    """Outside every loop, h is 0."""
    if not node.holds & FREE_H:
        return node
    return fold(node.op, tuple(map(without_free_h, node.args))) if node.args else ZERO


def _sequence(op: Operator, args: Args) -> Node:
    node = flatten(op, args)
    if node.op is DO:
        for place, step in enumerate(node.args[:-1]):
            if step.op.final and _predictable(*node.args[place + 1 :]):
                return flatten(op, node.args[: place + 1])
    return node


def _divide(a: float, b: float) -> float:
    return a / b if b else 0.0


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide}
_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}


def _arithmetic(op: Operator, args: Args) -> Node | None:
    left, right = args
    a, b = (arg.value if arg.op is REAL else None for arg in args)
    if a is not None and b is not None:
        value = _ARITHMETIC[op.name](a, b)
        return real(value) if math.isfinite(value) else None
    neutral = 0 if op.name in "+-" else 1
    if b == neutral:
        return left
    if a == neutral and op.name in "+*":
        return right
    vanishes = (op.name in "*/" and 0 in (a, b)) or (op.name == "-" and left == right)
    return ZERO if vanishes and _predictable(left, right) else None


def _comparison(op: Operator, args: Args) -> Node | None:
    left, right = args
    if is_constant(left) and is_constant(right):
        return TRUE if _COMPARISONS[op.name](left.value, right.value) else FALSE
    if left == right and _predictable(left):
        return TRUE if op.name == "=" else FALSE
    return None


def _connective(op: Operator, args: Args) -> Node | None:
    left, right = args
    deciding = op.name == "or"
    if left.op is TRUTH:
        return left if left.value == deciding else right
    if right.op is TRUTH and right.value != deciding:
        return left
    return right if (right.op is TRUTH or left == right) and _predictable(left) else None


def _negation(op: Operator, args: Args) -> Node | None:
    (test,) = args
    if test.op is TRUTH:
        return FALSE if test.value else TRUE
    return test.args[0] if test.op is NOT else None


def _branch(op: Operator, args: Args) -> Node | None:
    test, then, otherwise = args
    if test.op is TRUTH:
        return then if test.value else otherwise
    if then == otherwise and _predictable(test):
        return then
    return Node(op, (test.args[0], otherwise, then)) if test.op is NOT else None


def _predictable(*nodes: Node) -> bool:
    """Dropping an action would show, and dropping a throw of the dice would shift the later ones."""
    return not any(node.holds & IMPURE for node in nodes)


_RULES: dict[str, Callable[[Operator, Args], Node | None]] = {
    "do": _sequence,
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
    **dict.fromkeys(_COMPARISONS, _comparison),
    "and": _connective,
    "or": _connective,
    "not": _negation,
    "if": _branch,
    "for": lambda op, args: ZERO if args[0] == FALSE else None,
}
