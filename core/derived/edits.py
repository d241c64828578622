"""The library of edits. Each changes the part of the program that is on the desk, or returns False."""

from hayek.core.derived.draft import (
    A_LIST,
    ANY,
    BRANCH,
    NOWHERE,
    NUMBER,
    OF_MOVES,
    PROGRAM,
    Draft,
    child_at,
    count_children,
    end_of,
    rule_at,
)
from hayek.core.derived.growth import choose, grow
from hayek.core.derived.surgery import add_copy, add_node, exchange, parent_of, pick, put, replace
from hayek.core.inverses import rearrange
from hayek.core.kernels.nodes import RULE, VALUE, WIDTH, children
from hayek.core.kernels.primitives import chance, onward, real_at, roll, routine

MAX_REPEATS = 8


@routine
def slot_of(draft: Draft, site: int) -> int:
    parent = parent_of(draft, PROGRAM, site)
    if parent == NOWHERE:
        return rule_at(draft, site).kind
    place = 0
    for child in children(draft.cells, parent):
        place += child < site
    return rule_at(draft, parent).slot + place % rule_at(draft, parent).slots


@routine
def site_for(draft: Draft, wanted: int) -> int:
    """A node of the part. A constant argument is mostly left to `regrow`, which keeps it a usual one."""
    desk = draft.desk[0]
    site = pick(draft, desk.part, end_of(draft, desk.part), wanted)
    if site == NOWHERE or not rule_at(draft, site).holds_value:
        return site
    return (
        NOWHERE
        if draft.slots[slot_of(draft, site)].count and chance(draft.cells, desk.plain_arguments)
        else site
    )


@routine
def regrow(draft: Draft) -> bool:
    desk = draft.desk[0]
    site = pick(draft, desk.part, end_of(draft, desk.part), ANY)
    if site == NOWHERE:
        return False
    parent, slot = parent_of(draft, PROGRAM, site), slot_of(draft, site)
    plain = parent != NOWHERE and rule_at(draft, parent).is_move and chance(draft.cells, desk.plain_arguments)
    plain = plain and draft.kinds[draft.slots[slot].kind].constant != NOWHERE
    return grow(draft, slot, -1 if plain else desk.depth, NOWHERE) and replace(draft, site)


@routine
def wrap(draft: Draft) -> bool:
    desk, site = draft.desk[0], site_for(draft, ANY)
    if site == NOWHERE:
        return False
    kind = rule_at(draft, site).kind
    rule = choose(draft, kind, False, True)
    if rule == NOWHERE or not grow(draft, kind, desk.depth, rule):
        return False
    hole, stop = pick(draft, desk.fresh + WIDTH, desk.made, kind), end_of(draft, site)
    if hole == NOWHERE or desk.made + stop - site > desk.scratch:
        return False
    exchange(draft, desk.fresh, parent_of(draft, desk.fresh, hole), hole, end_of(draft, hole), site, stop)
    desk.made = end_of(draft, desk.fresh)
    return replace(draft, site)


@routine
def borrow(draft: Draft, site: int, first: int, last: int) -> bool:
    """Replaces `site` with a subtree of its kind from among those cells."""
    other = pick(draft, first, last, rule_at(draft, site).kind)
    return other != NOWHERE and add_copy(draft, other, end_of(draft, other)) and replace(draft, site)


@routine
def hoist(draft: Draft) -> bool:
    site = site_for(draft, BRANCH)
    return site != NOWHERE and borrow(draft, site, site + WIDTH, end_of(draft, site))


@routine
def graft(draft: Draft) -> bool:
    site, donor = site_for(draft, ANY), draft.desk[0].donor
    return site != NOWHERE and borrow(draft, site, donor + WIDTH, end_of(draft, donor))


@routine
def nudge(draft: Draft) -> bool:
    """With whole numbers alone, no child can outbid 0 and still profit from a reward of 1."""
    part = draft.desk[0].part
    if not rule_at(draft, part).traits & -NUMBER:
        return False
    step = (1 + roll(draft.cells, 2)) * (0.25 if roll(draft.cells, 2) else -0.25)
    add_node(draft, draft.cells[part + RULE] + 0, real_at(draft.cells, part + VALUE) + step)
    return replace(draft, part)


# Lists


@routine
def run_length(draft: Draft, most: int, longer: float) -> int:
    length = min(1, most)
    while length < most and chance(draft.cells, longer):
        length += 1
    return length


@routine
def insert(draft: Draft) -> bool:
    site = site_for(draft, A_LIST)
    if site == NOWHERE:
        return False
    at = child_at(draft, site, roll(draft.cells, count_children(draft, site) + 1))
    return grow(draft, rule_at(draft, site).slot, draft.desk[0].depth, NOWHERE) and put(draft, site, at, at)


@routine
def delete(draft: Draft) -> bool:
    site = site_for(draft, A_LIST)
    if site == NOWHERE or end_of(draft, site) == site + WIDTH:
        return False
    at = child_at(draft, site, roll(draft.cells, count_children(draft, site)))
    return put(draft, site, at, end_of(draft, at))


@routine
def splice(draft: Draft) -> bool:
    """Repeats, cuts or moves a run of items, or adds the donor's. Only repeats make a long, regular plan."""
    desk, cells, site = draft.desk[0], draft.cells, site_for(draft, A_LIST)
    if site == NOWHERE:
        return False
    count, choice, end = count_children(draft, site), roll(cells, 100), end_of(draft, site)
    skip = roll(cells, count)
    start = child_at(draft, site, skip)
    stop = child_at(draft, site, skip + run_length(draft, count - skip, 0.7))
    if choice < 35:
        for _ in range(run_length(draft, MAX_REPEATS, 0.5)):
            add_copy(draft, start, stop)
        return count > 0 and put(draft, site, stop, stop)
    if choice < 60:
        start, stop = (site + WIDTH if choice < 40 else start), (end if 40 <= choice < 45 else stop)
        return count > 0 and put(draft, site, start, stop)
    if choice < 65:
        return (
            stop < end
            and add_copy(draft, stop, end)
            and add_copy(draft, start, stop)
            and put(draft, site, start, end)
        )
    other = pick(draft, desk.donor, end_of(draft, desk.donor), rule_at(draft, site).kind)
    if other == NOWHERE:
        return False
    theirs = count_children(draft, other)
    skip = roll(cells, theirs) if choice >= 77 else 0
    length = theirs - skip if choice < 90 else run_length(draft, theirs - skip, 0.75)
    add_copy(draft, child_at(draft, other, skip), child_at(draft, other, skip + length))
    return theirs > 0 and put(draft, site, end if choice < 77 else start, end if choice < 90 else start)


@routine
def list_steps(draft: Draft, site: int, steps: int) -> int:
    """Writes each item of a list from `steps` on: a move as its number, anything else as minus its place."""
    cells, count = draft.cells, 0
    for item in children(cells, site):
        rule, move, slot = rule_at(draft, item), 0, rule_at(draft, item).slot
        plain = rule.is_move
        for argument in children(cells, item):
            if plain:
                usual = draft.slots[slot]
                value = real_at(cells, argument + VALUE) - usual.low
                plain = cells[argument + RULE] == draft.kinds[usual.kind].constant and value % 1 == 0
                plain = plain and 0 <= value < usual.count
                move, slot = move * usual.count + (int(value) if plain else 0), slot + 1
        cells[steps + count], count = rule.first_move + move if plain else -item, count + 1
    return count


@routine
def invert(draft: Draft) -> bool:
    desk, cells, site = draft.desk[0], draft.cells, site_for(draft, OF_MOVES)
    if site == NOWHERE:
        return False
    room = (desk.stock - desk.scratch) // 3
    own, theirs, result = desk.scratch, desk.scratch + room, desk.scratch + 2 * room
    other = pick(draft, desk.donor, end_of(draft, desk.donor), rule_at(draft, site).kind)
    counts = list_steps(draft, site, own), 0 if other == NOWHERE else list_steps(draft, other, theirs)
    length = rearrange(
        cells,
        onward(cells, desk.undoing),
        onward(cells, own),
        onward(cells, theirs),
        counts,
        onward(cells, result),
        room,
    )
    moves = draft.kinds[draft.slots[rule_at(draft, site).slot].kind].moves
    for at in range(result, result + length):
        step = -cells[at] if cells[at] < 0 else cells[moves + cells[at]] + 0
        if step == NOWHERE or not add_copy(draft, step, end_of(draft, step)):
            return False
    return length > 0 and put(draft, site, site + WIDTH, end_of(draft, site))
