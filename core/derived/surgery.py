"""The steps that every edit is made of: pick a node, make a subtree, and put it in."""

from hayek.core.derived.draft import A_LIST, NOWHERE, PROGRAM, Draft, count_children, end_of, rule_at
from hayek.core.kernels.nodes import RULE, SPAN, VALUE, WIDTH, children
from hayek.core.kernels.primitives import copy, onward, roll, routine, set_real


@routine
def parent_of(draft: Draft, root: int, site: int) -> int:
    parent = site - WIDTH
    while parent >= root and end_of(draft, parent) <= site:
        parent -= WIDTH
    return parent if parent >= root else NOWHERE


@routine
def pick(draft: Draft, first: int, last: int, wanted: int) -> int:
    """A node from `first` up to `last`, of the kind or with the trait `wanted`, by focus; or NOWHERE."""
    left = 0.0
    for counted in range(2):
        for at in range(first, last, WIDTH):
            rule = rule_at(draft, at)
            left += rule.focus * (rule.kind == wanted if wanted >= 0 else rule.traits & -wanted != 0)
            if counted and left > 0:
                return at
        left *= -roll(draft.cells, 2**30) / 2**30
    return NOWHERE


@routine
def same_tree(draft: Draft, one: int, other: int) -> bool:
    cells, at = draft.cells, 0
    while at < cells[one + SPAN] and cells[one + at] == cells[other + at]:
        at += 1
    return at == cells[one + SPAN]


@routine
def add_node(draft: Draft, rule: int, value: float) -> int:
    """Adds a leaf to what has been made. The caller sees that there is room."""
    cells, at = draft.cells, draft.desk[0].made
    cells[at + RULE], cells[at + SPAN], draft.desk[0].made = rule, WIDTH, at + WIDTH
    set_real(cells, at + VALUE, value)
    return at


@routine
def add_copy(draft: Draft, first: int, last: int) -> bool:
    """Adds whole subtrees to what has been made, if there is room."""
    desk = draft.desk[0]
    if desk.made + last - first > desk.scratch:
        return False
    copy(onward(draft.cells, desk.made), onward(draft.cells, first), 0, last - first)
    desk.made += last - first
    return True


@routine
def exchange(draft: Draft, root: int, parent: int, start: int, stop: int, first: int, last: int) -> None:
    """In the tree at `root`, puts the cells `first:last` in place of `parent`'s children at `start:stop`."""
    cells, change = draft.cells, last - first - (stop - start)
    copy(onward(cells, stop + change), onward(cells, stop), 0, end_of(draft, root) - stop)
    for at in range(root, parent + 1, WIDTH):
        cells[at + SPAN] += change * (end_of(draft, at) > parent)
    copy(onward(cells, start), onward(cells, first), 0, last - first)


@routine
def put(draft: Draft, parent: int, start: int, stop: int) -> bool:
    """Puts what has been made in place of some of `parent`'s children, if the limits allow."""
    desk, cells = draft.desk[0], draft.cells
    if cells[desk.part + SPAN] + desk.made - desk.fresh - (stop - start) > desk.most:
        return False
    if parent != NOWHERE and rule_at(draft, parent).traits & -A_LIST:
        before, at = count_children(draft, parent), desk.fresh
        after = before
        while at < desk.made:
            after, at = after + 1, end_of(draft, at)
        for at in children(cells, parent):
            after -= start <= at < stop
        if after < rule_at(draft, parent).fewest or after > max(before, rule_at(draft, parent).most):
            return False
    exchange(draft, PROGRAM, parent, start, stop, desk.fresh, desk.made)
    return True


@routine
def replace(draft: Draft, site: int) -> bool:
    """Puts what has been made in place of the subtree at `site`."""
    return put(draft, parent_of(draft, PROGRAM, site), site, end_of(draft, site))
