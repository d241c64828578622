"""Collects arithmetic into its plain form, such as A * num-correct + B."""

import math

from hayek.core.derived.syntax import CONSTANT, Node
from hayek.languages.sexpr.folding import constant, fold, make, predictable, value_of

#: Coefficients by term. The constant's term is None.
Sum = dict[Node | None, float]

EXACT = ("add", "subtract", "multiply")
# Past this, regrouping could move a sum by more than the millionth to which bids are rounded.
LARGEST_EXACT = 1e5


def collect(bid: Node) -> Node:
    """Leaves tests and arguments alone: there a last digit, rounded another way, can change the outcome."""
    if bid.name == "branch":
        return fold(bid.rebuilt(bid.children[0], *map(collect, bid.children[1:])))
    if not predictable(bid) or any(abs(value_of(node) or 0) > LARGEST_EXACT for node in bid.walk()):
        return bid
    terms = _sum(bid)
    if not all(map(math.isfinite, terms.values())):
        return bid
    plain = _write(bid, terms)
    return plain if plain.size <= bid.size and plain.depth <= bid.depth else bid


def collect_whole(node: Node) -> Node:
    """Collects sums of whole numbers. They are exact however they are grouped, so this may go anywhere."""
    node = fold(node.rebuilt(*map(collect_whole, node.children)))
    return collect(node) if node.name in EXACT and _is_whole(node) else node


def _is_whole(node: Node) -> bool:
    if node.name in EXACT:
        return all(map(_is_whole, node.children))
    return node.value.is_integer() if node.name == CONSTANT else node.name in ("READING", "count", "turn")


def _sum(node: Node) -> Sum:
    if node.name == CONSTANT:
        return {None: node.value}
    if node.name not in (*EXACT, "divide"):
        return {collect(node) if node.name == "branch" else node: 1.0}
    left, right = map(_sum, node.children)
    if node.name in ("add", "subtract"):
        sign = 1 if node.name == "add" else -1
        return {term: left.get(term, 0.0) + sign * right.get(term, 0.0) for term in left | right}
    if node.name == "multiply" and list(left) == [None]:
        return _scaled(right, left[None])
    if factor := value_of(node.children[1]):
        return _scaled(left, factor if node.name == "multiply" else 1 / factor)
    return {node: 1.0}


def _scaled(terms: Sum, factor: float) -> Sum:
    return {term: coefficient * factor for term, coefficient in terms.items()}


def _write(bid: Node, terms: Sum) -> Node:
    kind = bid.kind
    total = constant(kind, 0)
    for term, coefficient in sorted(terms.items(), key=lambda item: (item[1] < 0, item[0] is None)):
        taken = coefficient < 0 and value_of(total) != 0
        scale = constant(kind, -coefficient if taken else coefficient)
        product = fold(make(kind, "multiply", scale, term or constant(kind, 1)))
        total = fold(make(kind, "subtract" if taken else "add", total, product))
    return total
