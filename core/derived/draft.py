"""A program being edited, with its grammar as tables; and the steps that every edit is made of."""

from collections.abc import Sequence
from typing import NamedTuple

from hayek.core.kernels.nodes import RULE, SPAN, VALUE, WIDTH, children
from hayek.core.kernels.primitives import copy, kernel, onward, roll, routine, set_real
from hayek.core.kernels.records import Record, record
from hayek.core.state import HEADER, Cells

NOWHERE = -1
#: Where the program begins in `cells`. The dice lie before it.
PROGRAM = HEADER

# What a node may be picked for, besides its kind. These are bits of a rule's `traits`.
ANY, BRANCH, A_LIST, OF_MOVES, LINKABLE, NUMBER = (-(1 << bit) for bit in range(6))


@record
class Desk(Record):
    # Where each stretch of `cells` begins. The program's room ends where the donor's begins, and so on.
    donor: int
    fresh: int
    scratch: int
    stock: int
    #: The end of what has been made, from `fresh` on.
    made: int
    #: The part of the program being edited, the donor's like part, and the most words that it may span.
    part: int
    donors_part: int
    most: int
    #: The edit under way; a bit for each that has been made; how many tries are left.
    edit: int
    edits: int
    tries: int
    # Settings
    max_words: int
    depth: int
    plain_arguments: float
    action_share: float
    mutate_again: float
    reuse: float
    #: In `reals`: by depth, the chance that a tree may go on; and the edits' weights, added up.
    expansion: int
    weights: int
    last_weight: int
    #: In `cells`: the world's inverses, as `hayek.core.inverses` lays them out.
    undoing: int


@record
class RuleRow(Record):
    kind: int
    traits: int
    focus: float
    tag: float
    #: Its first slot, and how many it has. A list has one.
    slot: int
    slots: int
    #: Whether it makes the tree deeper than its kind needs to be.
    opens: bool
    is_move: bool
    is_scope: bool
    #: In `reals`, what it draws from: a constant's values, or a list's lengths.
    pool: int
    draws: int
    fewest: int
    most: int
    #: For a variable: its terminal and its family, counted from 1; and the rule that stands for a lone one.
    variable: int
    family: int
    twin: int
    holds_value: bool
    #: For a word, its number; for a move, that of its first among the world's moves too.
    word: int
    first_move: int


@record
class KindRow(Record):
    #: In `choices`: those that end soonest come first.
    first: int
    closing: int
    count: int
    constant: int
    #: In the stock: a subtree that is drawn by `favour`, and the places of the moves.
    favourite: int
    favour: float
    moves: int


@record
class ChoiceRow(Record):
    rule: int
    #: The weights of its kind's choices, added up as far as this one.
    weight: float


@record
class SlotRow(Record):
    """The first rows are the kinds themselves, with no usual values."""

    kind: int
    low: int
    count: int


class Draft(NamedTuple):
    desk: Sequence[Desk]  # one row
    cells: Cells
    rules: Sequence[RuleRow]
    kinds: Sequence[KindRow]
    choices: Sequence[ChoiceRow]
    slots: Sequence[SlotRow]
    reals: Sequence[float]


@kernel
def rule_at(draft: Draft, at: int) -> RuleRow:
    return draft.rules[draft.cells[at + RULE]]


@kernel
def end_of(draft: Draft, at: int) -> int:
    return at + draft.cells[at + SPAN]


@routine
def count_children(draft: Draft, at: int) -> int:
    count = 0
    for _ in children(draft.cells, at):
        count += 1
    return count


@routine
def child_at(draft: Draft, at: int, place: int) -> int:
    """Where that child begins; past the last one, where the node ends."""
    for child in children(draft.cells, at):
        if place == 0:
            return child
        place -= 1
    return end_of(draft, at)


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
