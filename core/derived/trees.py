"""Whole trees, in Python: their limits, their smaller versions, and several joined into one."""

from collections.abc import Container, Iterator, Sequence

from hayek.core.derived.syntax import CREATOR, MOVE, START, Node

MAX_JOINED = 12_000  # nodes: written out, more could pass a population file's limit on one program


def within_size(tree: Node, most: int) -> bool:
    """The limit is on each part of a whole program."""
    whole = tree.size > most and tree.kind.name in (START, CREATOR)
    return all(within_size(part, most) for part in tree.children) if whole else tree.size <= most


def lists_fit(tree: Node) -> bool:
    lists = ((node.rule.repeat, len(node.children)) for node in tree.walk())
    return all(repeat.fewest <= length <= repeat.most for repeat, length in lists if repeat)


def lesser(node: Node, spared: Container[str]) -> Iterator[Node]:
    """Each tree that results from dropping one item, or putting one part in its parent's place."""
    for at, child in enumerate(node.children):
        if child.kind.symbol in spared:
            continue
        if node.rule.repeat and len(node.children) > node.rule.repeat.fewest:
            yield node.spliced(at, at + 1)
        if child.kind is node.kind:
            yield child
        yield from (node.spliced(at, at + 1, new) for new in lesser(child, spared))


def joined(trees: Sequence[Node]) -> Node | None:
    """Where each begins with a list of steps: all those steps, and the rest of the last."""
    last = trees[-1]
    if not last.children or any(tree.rule is not last.rule for tree in trees):
        return None
    plan = last.children[0].rule
    if not plan.repeat or not plan.slots[0].kind.rule(MOVE):
        return None
    whole = last.spliced(0, 1, plan(*(step for tree in trees for step in tree.children[0].children)))
    return whole if whole.size <= MAX_JOINED and lists_fit(whole) else None


def replaced(tree: Node, old: Node, new: Node) -> Node:
    if old.code not in tree.code:
        return tree
    return new if tree == old else tree.rebuilt(*(replaced(child, old, new) for child in tree.children))
