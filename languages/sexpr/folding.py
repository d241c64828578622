"""A tree's simplest form: constants are worked out, and dead code goes."""

import math
from functools import lru_cache

from hayek.core.derived.syntax import CONSTANT, MOVE, Kind, Node
from hayek.core.vocabulary import Action
from hayek.languages.sexpr import meanings

PURE = ("add", "subtract", "multiply", "divide", "equal", "less", "greater", "negation")
REMEMBERED = 2**14  # subtrees: a child shares most of its parent's


def make(kind: Kind, name: str, *children: Node, value: float | None = None) -> Node:
    return next(rule for rule in kind.rules if rule.name == name)(*children, value=value)


def constant(kind: Kind, value: float) -> Node:
    return make(kind, CONSTANT, value=value)


def value_of(node: Node) -> float | None:
    return node.value if node.name == CONSTANT else None


def predictable(*nodes: Node) -> bool:
    """Dropping an action would show, and dropping a throw of the dice would shift the later ones."""
    return not any(rule.name in (MOVE, "either") for node in nodes for rule in node.rules())


def fold_tree(node: Node, looping: bool = False) -> Node:
    return _fold_tree(node.rule, node, looping) if node.size > 1 or node.name == "turn" else node


@lru_cache(REMEMBERED)
def _fold_tree(_: object, node: Node, looping: bool) -> Node:
    """The rule is part of the key, since the same bytes are another tree in another world."""
    if node.name == "turn":
        return node if looping else constant(node.kind, 0)
    return fold(node.rebuilt(*(fold_tree(child, looping or node.name == "count") for child in node.children)))


def fold(node: Node) -> Node:
    """Given children that are already folded."""
    values = [value_of(child) for child in node.children]
    if node.name in PURE and None not in values:
        result = float(getattr(meanings, node.name)(*(lambda value=value: value for value in values)))
        return constant(node.kind, result) if math.isfinite(result) else node
    match node:
        case Node("LIST", steps):
            return _flattened(node, steps)
        case Node("sequence", [Node(_, [step])]):
            return step
        case Node("add" | "subtract" | "multiply" | "divide"):
            return _arithmetic(node, *values) or node
        case Node("equal" | "less" | "greater", [left, right]) if left == right and predictable(left):
            return constant(node.kind, node.name == "equal")
        case Node("both" | "one_of", [left, right]):
            return _connective(left, right, deciding=node.name == "one_of") or node
        case Node("negation", [Node("negation", [test])]):
            return test
        case Node("count") if values[0] == 0:
            return constant(node.kind, 0)
        case Node("when" | "branch", [test, then, *rest]):
            return _branch(node, test, then, rest[0] if rest else _nothing(node.kind))
    return node


def _nothing(kind: Kind) -> Node:
    (rule,) = (rule for rule in kind.rules if rule.name == "sequence")
    return rule(rule.slots[0].kind.rules[0]())


def _flattened(node: Node, steps: tuple[Node, ...]) -> Node:
    flat: list[Node] = []
    for step in steps:
        flat += step.children[0].children if step.name == "sequence" else [step]
    for place, step in enumerate(flat):
        final = isinstance(step.rule.word, Action) and step.rule.word.final
        if final and not any(rule.name == "either" for later in flat[place:] for rule in later.rules()):
            return node.rebuilt(*flat[: place + 1])
    return node.rebuilt(*flat)


def _arithmetic(node: Node, a: float | None, b: float | None) -> Node | None:
    (left, right), scales = node.children, node.name in ("multiply", "divide")
    if b == scales:
        return left
    if a == scales and node.name in ("add", "multiply"):
        return right
    vanishes = (scales and 0 in (a, b)) or (node.name == "subtract" and left == right)
    return constant(node.kind, 0) if vanishes and predictable(node) else None


def _connective(left: Node, right: Node, deciding: bool) -> Node | None:
    if left.name == CONSTANT:
        return left if left.value == deciding else right
    if value_of(right) == (not deciding):
        return left
    return right if (right.name == CONSTANT or left == right) and predictable(left) else None


def _branch(node: Node, test: Node, then: Node, otherwise: Node) -> Node:
    if test.name == CONSTANT:
        return then if test.value else otherwise
    if then == otherwise and predictable(test):
        return then
    if test.name == "negation":
        return _branch(node, test.children[0], otherwise, then)
    if otherwise.name == "sequence" and otherwise.size == 2:
        return make(node.kind, "when", test, then)
    return make(node.kind, "branch", test, then, otherwise)
