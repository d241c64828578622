"""Collects arithmetic into its plain form, such as A * num-correct + B."""

import math

from hayek.languages.sexpr.folding import ZERO, fold
from hayek.languages.sexpr.tree import ADD, DIVIDE, FOR, IMPURE, MULTIPLY, REAL, SUBTRACT, H, Node, real

#: Coefficients by term. The constant's term is ONE.
Sum = dict[Node, float]

ONE = real(1)
# Past this, regrouping could move a sum by more than the millionth to which bids are rounded.
LARGEST_EXACT = 1e5


def collect(bid: Node) -> Node:
    """Leaves tests and arguments alone: there a last digit, rounded another way, can change the outcome."""
    if bid.op.name == "if":
        return fold(bid.op, (bid.args[0], *map(collect, bid.args[1:])))
    if bid.holds & IMPURE or any(node.op is REAL and abs(node.value) > LARGEST_EXACT for node in bid.walk()):
        return bid
    terms = _sum(bid)
    if not all(map(math.isfinite, terms.values())):
        return bid
    plain = _write(terms)
    return plain if plain.size <= bid.size and plain.depth <= bid.depth else bid


def collect_whole(node: Node) -> Node:
    """Collects sums of whole numbers. They are exact however they are grouped, so this may go anywhere."""
    if not node.args:
        return node
    node = fold(node.op, tuple(map(collect_whole, node.args)))
    return collect(node) if node.op in (ADD, SUBTRACT, MULTIPLY) and _is_whole(node) else node


def _is_whole(node: Node) -> bool:
    if node.op in (ADD, SUBTRACT, MULTIPLY):
        return all(map(_is_whole, node.args))
    return node.value.is_integer() if node.op is REAL else bool(node.op.word) or node.op in (FOR, H)


def _sum(node: Node) -> Sum:
    if node.op is REAL:
        return {ONE: node.value}
    if node.op not in (ADD, SUBTRACT, MULTIPLY, DIVIDE):
        return {collect(node) if node.op.name == "if" else node: 1.0}
    left, right = map(_sum, node.args)
    if node.op in (ADD, SUBTRACT):
        sign = 1 if node.op is ADD else -1
        return {term: left.get(term, 0.0) + sign * right.get(term, 0.0) for term in left | right}
    if node.op is MULTIPLY and list(left) == [ONE]:
        return _scaled(right, left[ONE])
    if node.args[1].op is REAL and node.args[1].value:
        return _scaled(left, right[ONE] if node.op is MULTIPLY else 1 / right[ONE])
    return {node: 1.0}


def _scaled(terms: Sum, factor: float) -> Sum:
    return {term: coefficient * factor for term, coefficient in terms.items()}


def _write(terms: Sum) -> Node:
    total = ZERO
    for term, coefficient in sorted(terms.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        if coefficient < 0 and total is not ZERO:
            total = fold(SUBTRACT, (total, fold(MULTIPLY, (real(-coefficient), term))))
        elif coefficient:
            total = fold(ADD, (total, fold(MULTIPLY, (real(coefficient), term))))
    return total
