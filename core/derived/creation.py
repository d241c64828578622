"""Creation agents, as in the paper's section 6, for any derived language.

`create` has a child like its pattern. `modify` seeks one pattern in a living agent, and puts another there.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from hayek.core.derived.lexing import BLANKS
from hayek.core.derived.syntax import BLANK, CREATOR, START, Kind, Node, Put, Rule, Syntax

MODIFY_SHARE = 0.8  # of random creators
NESTED_SHARE = 0.1  # of those, whose children are creators too
BLANK_SHARE = 0.4  # of a random creator's subtrees

Bindings = dict[Node, Node]


class Match(NamedTuple):
    #: Puts a subtree where the pattern was found, and gives the whole new tree.
    put: Put
    bindings: Bindings


class Creation:
    def __init__(self, syntax: Syntax, grow: Callable[[Kind, Random], Node | None]) -> None:
        self._creator, self._grow = syntax.kinds[CREATOR], grow

    def child(self, creator: Node, rng: Random, model: Callable[[], Node]) -> Node | None:
        """None if the pattern is not in the model. In a creator, blanks stay; elsewhere each is grown."""
        child = creator.children[-1]
        if creator.name == "modify":
            if not (found := list(_matches(creator.children[0], model()))):
                return None
            match = rng.choice(found)
            child = _filled(child, lambda blank: match.bindings.get(blank, blank))
            child = child if child.kind.name in (START, CREATOR) else match.put(child)
        if child.kind is not self._creator:
            child = _filled(child, lambda blank: self._grow(blank.kind, rng) or blank)
            return None if any(rule.name == BLANK for rule in child.rules()) else child
        return child

    def random(self, rng: Random) -> Node | None:
        name, nested = "modify" if rng.random() < MODIFY_SHARE else "create", rng.random() < NESTED_SHARE
        rules = [rule for rule in self._creator.rules if rule.name == name and self._suits(rule, nested)]
        if not rules:
            return None
        (rule,) = rng.choices(rules, [rule.share for rule in rules])
        parts: list[Node | None] = []
        for slot in rule.slots:
            pattern = parts[0] if parts else None
            bound = [node for node in pattern.walk() if node.name == BLANK] if pattern else []
            free = name == "modify" and not parts
            parts.append(self._sketch(slot.kind, rng, None if free else bound))
        return rule(*filter(None, parts)) if all(parts) else None

    def mutate(self, creator: Node, rng: Random) -> Node:
        """Replaces a node with a random tree."""
        places = [match for match in creator.places() if match[0].kind.rule(BLANK)]
        if not places:
            return creator
        node, put = rng.choice(places)
        return put(self._sketch(node.kind, rng, None) or node)

    def _suits(self, rule: Rule, nested: bool) -> bool:
        first, last = rule.slots[0].kind, rule.slots[-1].kind
        return last is self._creator if nested else last is first is not self._creator

    def _sketch(self, kind: Kind, rng: Random, bound: list[Node] | None) -> Node | None:
        """A random tree with blanks in it: any, or else wildcards and those that are `bound`."""

        def punched(node: Node) -> Node:
            blank = node.kind.rule(BLANK)
            if not blank or rng.random() >= BLANK_SHARE:
                return node.rebuilt(*map(punched, node.children))
            if bound is None:
                return blank(value=rng.randrange(len(BLANKS)))
            return rng.choice([blank(value=0), *(symbol for symbol in bound if symbol.rule is blank)])

        if kind is self._creator:
            return self.random(rng)
        tree = self._grow(kind, rng)
        return tree and punched(tree)


def _matches(pattern: Node, tree: Node) -> Iterator[Match]:
    """A sequence, such as (do A B), also matches A then B anywhere in a longer list."""
    run = _run(pattern)
    for node, place in tree.places():
        if run is not None and node.rule.repeat and node.rule.slots[0].kind is pattern.kind:
            for start in range(len(node.children) - len(run) + 1):
                if _all_fit(run, node.children[start : start + len(run)], bindings := Bindings()):
                    yield Match(_put_run(node, start, start + len(run), place), bindings)
        elif run is None and _fits(pattern, node, bindings := Bindings()):
            yield Match(place, bindings)


def _run(node: Node) -> tuple[Node, ...] | None:
    """The items of a rule that is only a list of its own kind."""
    items = node.children[0] if len(node.children) == 1 else None
    return items.children if items and items.rule.repeat and items.rule.slots[0].kind is node.kind else None


def _put_run(items: Node, start: int, stop: int, put: Put) -> Put:
    return lambda new: put(items.spliced(start, stop, *(_run(new) or [new])))


def _filled(node: Node, fill: Callable[[Node], Node]) -> Node:
    return (
        fill(node) if node.name == BLANK else node.rebuilt(*(_filled(each, fill) for each in node.children))
    )


def _fits(pattern: Node, node: Node, bindings: Bindings) -> bool:
    if pattern.name == BLANK:
        return pattern.kind is node.kind and (not pattern.value or bindings.setdefault(pattern, node) == node)
    alike = pattern.rule is node.rule and pattern.value == node.value
    return alike and _all_fit(pattern.children, node.children, bindings)


def _all_fit(patterns: tuple[Node, ...], nodes: tuple[Node, ...], bindings: Bindings) -> bool:
    pairs = zip(patterns, nodes, strict=False)
    return len(patterns) == len(nodes) and all(_fits(pattern, node, bindings) for pattern, node in pairs)
