"""A program being edited, with its grammar as tables."""

from collections.abc import Sequence
from typing import NamedTuple

from hayek.core.kernels.nodes import RULE, SPAN, children
from hayek.core.kernels.primitives import kernel, routine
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
