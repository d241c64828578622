"""Draws edits by weight and makes them. It is the one compiled entry that all languages share."""

from hayek.core.derived import edits
from hayek.core.derived.draft import (
    A_LIST,
    NOWHERE,
    PROGRAM,
    Draft,
    child_at,
    count_children,
    end_of,
    rule_at,
)
from hayek.core.derived.growth import grow
from hayek.core.derived.surgery import add_copy, exchange, replace
from hayek.core.derived.syntax import MAX_DEPTH
from hayek.core.derived.variables import link, name_variables
from hayek.core.kernels.nodes import RULE, SPAN, WIDTH
from hayek.core.kernels.primitives import chance, roll, routine

#: In the order of their weights. A language's own edits follow.
LIBRARY = (
    "regrow",
    "wrap",
    "hoist",
    "graft",
    "nudge",
    "insert",
    "delete",
    "splice",
    "invert",
    "link",
    "swap_tree",
)
REGROW, WRAP, HOIST, GRAFT, NUDGE, INSERT, DELETE, SPLICE, INVERT, LINK, SWAP_TREE, OWN_EDITS = range(12)
TRIES = 30
WHOLE_SHARE = 0.2  # of edits that may change the root, where it has a choice of rules

# Tasks. One from 0 up grows a tree of that kind.
MUTATE, CROSS, AFTER_AN_EDIT, AFTER_NO_EDIT, FINISH = range(-5, 0)
# Answers. One from OWN_EDITS up asks the caller to make that edit, and then to call again.
FAILED, DONE = 0, 1


@routine
def work(draft: Draft, task: int) -> int:
    desk = draft.desk[0]
    if task >= 0:
        desk.made, desk.most = desk.fresh, desk.donor - PROGRAM
        if not grow(draft, task, desk.edit, NOWHERE):
            return FAILED
        draft.cells[PROGRAM + SPAN] = 0
        exchange(draft, PROGRAM, NOWHERE, PROGRAM, PROGRAM, desk.fresh, desk.made)
    elif task != FINISH:
        wanted = mutate(draft, task)
        if wanted != DONE:
            return wanted
    return int(name_variables(draft, True) and within_depth(draft))


@routine
def mutate(draft: Draft, task: int) -> int:
    desk, made = draft.desk[0], task == AFTER_AN_EDIT
    if task == MUTATE or task == CROSS:
        desk.edits = 0
        take_part(draft)
    while True:
        if made:
            desk.edits |= 1 << desk.edit
            if task == CROSS or not chance(draft.cells, desk.mutate_again):
                return DONE
            take_part(draft)
        desk.tries, desk.made = desk.tries - 1, desk.fresh
        if desk.tries < 0:
            return DONE if desk.edits else FAILED
        drawn = draft.reals[desk.last_weight] * roll(draft.cells, 2**30) / 2**30
        desk.edit = 0
        while desk.weights + desk.edit < desk.last_weight and draft.reals[desk.weights + desk.edit] <= drawn:
            desk.edit += 1
        desk.edit = GRAFT if task == CROSS else desk.edit
        if desk.edit >= OWN_EDITS:
            return desk.edit
        made = apply(draft, desk.edit)


@routine
def take_part(draft: Draft) -> None:
    """Chooses what the next edit is to change. A root's last child is its bid, if it has several."""
    desk, cells = draft.desk[0], draft.cells
    whole = draft.kinds[rule_at(draft, PROGRAM).kind].count > 1 and chance(cells, WHOLE_SHARE)
    count = 0 if whole else count_children(draft, PROGRAM)
    place = count - 1 if count < 2 or not chance(cells, desk.action_share) else roll(cells, count - 1)
    alike = cells[desk.donor + RULE] == cells[PROGRAM + RULE]
    desk.part = child_at(draft, PROGRAM, place) if count else PROGRAM
    desk.donors_part = child_at(draft, desk.donor, place) if alike and count > 1 else NOWHERE
    room = desk.donor - end_of(draft, PROGRAM)
    desk.most = cells[desk.part + SPAN] + min(room, max(0, desk.max_words - cells[desk.part + SPAN]))
    desk.tries = TRIES


@routine
def apply(draft: Draft, edit: int) -> bool:
    if edit == REGROW:
        return edits.regrow(draft)
    if edit == WRAP:
        return edits.wrap(draft)
    if edit == HOIST:
        return edits.hoist(draft)
    if edit == GRAFT:
        return edits.graft(draft)
    if edit == NUDGE:
        return edits.nudge(draft)
    if edit == INSERT:
        return edits.insert(draft)
    if edit == DELETE:
        return edits.delete(draft)
    if edit == SPLICE:
        return edits.splice(draft)
    if edit == INVERT:
        return edits.invert(draft)
    if edit == LINK:
        return link(draft)
    other = draft.desk[0].donors_part
    return (
        other != NOWHERE
        and add_copy(draft, other, end_of(draft, other))
        and replace(draft, draft.desk[0].part)
    )


@routine
def within_depth(draft: Draft) -> bool:
    cells, ends, depth = draft.cells, draft.desk[0].scratch, 0
    for at in range(PROGRAM + WIDTH, end_of(draft, PROGRAM), WIDTH):
        while depth and cells[ends + depth] <= at:
            depth -= 1
        if not rule_at(draft, at).traits & -A_LIST:
            depth += 1
            cells[ends + depth] = end_of(draft, at)
        if depth > MAX_DEPTH:
            return False
    return True
