"""The patterns of `modify`. A wildcard matches any tree of its type; a binding symbol remembers it too."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hayek.languages.sexpr.growth import Build
from hayek.languages.sexpr.tree import BLANK, DO, Node

Bindings = dict[Node, Node]


class Match(NamedTuple):
    #: The arguments to follow from the root.
    path: tuple[int, ...]
    #: Where a sequence matches part of a longer one: which steps.
    steps: slice | None
    bindings: Bindings


def matches(pattern: Node, node: Node, path: tuple[int, ...] = ()) -> Iterator[Match]:
    if pattern.op is DO and node.op is DO:
        for start in range(len(node.args) - len(pattern.args) + 1):
            steps, bindings = slice(start, start + len(pattern.args)), Bindings()
            if _all_fit(pattern.args, node.args[steps], bindings):
                yield Match(path, steps, bindings)
    elif _fits(pattern, node, bindings := Bindings()):
        yield Match(path, None, bindings)
    for place, arg in enumerate(node.args):
        yield from matches(pattern, arg, (*path, place))


def replaced(node: Node, match: Match, new: Node, build: Build, depth: int = 0) -> Node:
    if depth < len(match.path):
        place = match.path[depth]
        steps, new = slice(place, place + 1), replaced(node.args[place], match, new, build, depth + 1)
    elif match.steps is None:
        return new
    else:
        steps = match.steps
    return build(node.op, (*node.args[: steps.start], new, *node.args[steps.stop :]))


def filled(node: Node, fill: Callable[[Node], Node], build: Build) -> Node:
    """`node`, with `fill(blank)` in place of each blank."""
    if not node.holds & BLANK:
        return node
    return build(node.op, tuple([filled(arg, fill, build) for arg in node.args])) if node.args else fill(node)


def _fits(pattern: Node, node: Node, bindings: Bindings) -> bool:
    if pattern.op.adds & BLANK:
        return pattern.op.gives == node.op.gives and (
            not pattern.value or bindings.setdefault(pattern, node) == node
        )
    return (
        pattern.op is node.op and pattern.value == node.value and _all_fit(pattern.args, node.args, bindings)
    )


def _all_fit(patterns: tuple[Node, ...], nodes: tuple[Node, ...], bindings: Bindings) -> bool:
    return len(patterns) == len(nodes) and all(
        map(_fits, patterns, nodes, [bindings] * len(nodes), strict=True)
    )
