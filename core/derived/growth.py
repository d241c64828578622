"""Random trees, grown from the top as in the paper's footnote 5."""

from hayek.core.derived.draft import A_LIST, NOWHERE, Draft, end_of
from hayek.core.derived.surgery import add_copy, add_node
from hayek.core.kernels.nodes import SPAN, WIDTH
from hayek.core.kernels.primitives import chance, roll, routine

DEEPEST = 24  # from here on, every rule is one that ends soonest
#: The value of a variable that has yet to be named.
UNNAMED = -1.0


@routine
def choose(draft: Draft, kind: int, closing: bool, opening: bool) -> int:
    """One of the kind's rules, by weight: of those that end soonest, of the others, or of both."""
    row, choices = draft.kinds[kind], draft.choices
    first = row.first + (0 if closing else row.closing)
    last = row.first + (row.count if opening else row.closing)
    if first == last:
        return NOWHERE
    low = choices[first - 1].weight if first > row.first else 0.0
    drawn = low + (choices[last - 1].weight - low) * roll(draft.cells, 2**30) / 2**30
    while first < last - 1 and choices[first].weight <= drawn:
        first += 1
    return choices[first].rule


@routine
def grow(draft: Draft, slot: int, depth: int, root: int) -> bool:
    """Adds a random subtree for `slot` to what has been made, if it fits. `root` may name its first rule.

    What is still to do waits on a stack, as a slot and its depth; a negative slot marks a node to be closed.
    """
    desk, cells = draft.desk[0], draft.cells
    room, top = min(desk.scratch, desk.made + desk.most), desk.scratch + 2
    cells[top - 2], cells[top - 1] = slot, depth
    while top > desk.scratch:
        top -= 2
        slot, depth = cells[top], cells[top + 1]
        if slot < 0:
            cells[depth + SPAN] = desk.made - depth
            continue
        place, kind = draft.slots[slot], draft.kinds[draft.slots[slot].kind]
        if kind.favour > 0 and root == NOWHERE and chance(cells, kind.favour):
            if not add_copy(draft, kind.favourite, end_of(draft, kind.favourite)):
                return False
            continue
        opening = depth >= 0 and chance(cells, draft.reals[desk.expansion + min(depth, DEEPEST)])
        number = kind.constant if depth < 0 else choose(draft, place.kind, True, opening)
        number, root = number if root == NOWHERE else root, NOWHERE
        if number == NOWHERE or desk.made + WIDTH > room:
            return False
        rule = draft.rules[number]
        drawn = draft.reals[rule.pool + roll(cells, rule.draws)]
        if rule.traits & -A_LIST:
            count, value = int(drawn) if opening or not rule.opens else rule.fewest, rule.tag
        elif number == kind.constant and place.count:
            count, value = 0, place.low + roll(cells, place.count) * 1.0
        else:
            count, value = rule.slots, drawn
        if top + 2 * count + 2 > desk.stock:
            return False
        cells[top], cells[top + 1], top = -1, add_node(draft, number, value), top + 2
        for child in range(count - 1, -1, -1):
            slot = rule.slot + child % rule.slots
            plain = draft.kinds[draft.slots[slot].kind].constant != NOWHERE and rule.is_move
            plain = plain and chance(cells, desk.plain_arguments)
            cells[top], cells[top + 1] = slot, -1 if plain else depth + (rule.opens or rule.is_move)
            top += 2
    return True
