"""A variable means one thing throughout its scope, such as a rule. Its value is its name."""

from hayek.core.derived.draft import LINKABLE, NOWHERE, PROGRAM, Draft, end_of, rule_at
from hayek.core.derived.growth import UNNAMED, choose
from hayek.core.derived.surgery import add_copy, parent_of, pick, put, replace, same_tree
from hayek.core.derived.syntax import MAX_VARIABLES
from hayek.core.kernels.nodes import RULE, VALUE, WIDTH
from hayek.core.kernels.primitives import chance, real_at, roll, routine, set_real

DRAWS = 8


@routine
def same_variable(draft: Draft, one: int, other: int) -> bool:
    """`one` is a variable. Those of two types are two variables, whatever their names."""
    alike = real_at(draft.cells, one + VALUE) == real_at(draft.cells, other + VALUE)
    return alike and rule_at(draft, one).family == rule_at(draft, other).family > 0


@routine
def name_variables(draft: Draft, edited: bool) -> bool:
    """Numbers each scope's variables in order. Returns whether the names sufficed."""
    at = PROGRAM
    while at < end_of(draft, PROGRAM):
        rule = rule_at(draft, at)
        whole = rule.is_scope or rule.variable > 0
        if whole and edited:
            bind_new(draft, at)
        if whole and not number_in_order(draft, at, edited):
            return False
        at = end_of(draft, at) if whole else at + WIDTH
    return True


@routine
def bind_new(draft: Draft, scope: int) -> None:
    """Mostly, a variable that has just been grown becomes one that the scope has, named if it was not."""
    cells = draft.cells
    for at in range(scope, end_of(draft, scope), WIDTH):
        rule = rule_at(draft, at)
        if rule.variable and real_at(cells, at + VALUE) == UNNAMED:
            partner, seen = at, 0
            for other in range(scope, end_of(draft, scope), WIDTH):
                if other != at and (
                    rule_at(draft, other).family == rule.family or cells[other + RULE] == rule.twin
                ):
                    seen += 1
                    partner = other if roll(cells, seen) == 0 else partner
            partner = partner if chance(cells, draft.desk[0].reuse) else at
            if cells[partner + RULE] == rule.twin:
                cells[partner + RULE] = cells[at + RULE]
                set_real(cells, partner + VALUE, UNNAMED)
            if real_at(cells, partner + VALUE) == UNNAMED:
                set_real(cells, partner + VALUE, UNNAMED - at)
            set_real(cells, at + VALUE, real_at(cells, partner + VALUE))


@routine
def number_in_order(draft: Draft, scope: int, unname: bool) -> bool:
    """With `unname`, one that stands alone gives way to the rule for that, if its kind has one."""
    cells, numbers, end = draft.cells, draft.desk[0].scratch - scope, end_of(draft, scope)
    for at in range(scope, end, WIDTH):
        rule, first, uses, number = rule_at(draft, at), at, 0, 0
        for other in range(scope, end if rule.variable else scope, WIDTH):
            if same_variable(draft, at, other):
                first, uses = min(first, other), uses + 1
            elif other < at and rule_at(draft, other).variable == rule.variable:
                number = max(number, cells[numbers + other] + 1)
        lone = unname and uses == 1 and rule.twin != NOWHERE
        cells[numbers + at] = -1 if lone else cells[numbers + first] if first < at else number
    for at in range(scope, end, WIDTH):
        rule = rule_at(draft, at)
        if rule.variable and cells[numbers + at] < 0:
            cells[at + RULE] = rule.twin
            set_real(cells, at + VALUE, draft.rules[rule.twin].tag)
        elif rule.variable:
            set_real(cells, at + VALUE, cells[numbers + at] * 1.0)
        if cells[numbers + at] >= MAX_VARIABLES:
            return False
    return True


@routine
def link(draft: Draft) -> bool:
    """Puts one variable in two places of a scope. It seeks a second place that is like the first."""
    desk, cells = draft.desk[0], draft.cells
    site = scope = pick(draft, desk.part, end_of(draft, desk.part), LINKABLE)
    while scope != NOWHERE and not rule_at(draft, scope).is_scope:
        scope = parent_of(draft, PROGRAM, scope)
    if scope == NOWHERE:
        return False
    kind, other = rule_at(draft, site).kind, site
    for _ in range(DRAWS):
        if other == site or not same_tree(draft, site, other) or rule_at(draft, site).variable:
            other = pick(draft, scope, end_of(draft, scope), kind)
    add_copy(draft, site, site + WIDTH)
    if other == site or end_of(draft, other) > other + WIDTH or not new_variable(draft, desk.fresh):
        return False
    parent, beside = parent_of(draft, PROGRAM, other), other + WIDTH * roll(cells, 2)
    in_a_move = rule_at(draft, parent).is_move or rule_at(draft, parent_of(draft, PROGRAM, site)).is_move
    if in_a_move and chance(cells, desk.plain_arguments):
        return False
    if rule_at(draft, parent).most > 1 and roll(cells, 2) and put(draft, parent, beside, beside):
        return replace(draft, site + WIDTH * (beside <= site))
    return replace(draft, other) and replace(draft, site)


@routine
def new_variable(draft: Draft, leaf: int) -> bool:
    """Makes a leaf a variable that no other is, unless it has a name already."""
    cells, rule = draft.cells, draft.cells[leaf + RULE] + 0
    if draft.rules[rule].variable and real_at(cells, leaf + VALUE) != UNNAMED:
        return True
    for _ in range(2 * DRAWS):
        if rule != NOWHERE and draft.rules[rule].variable:
            cells[leaf + RULE] = rule
            set_real(cells, leaf + VALUE, -1e9 - roll(cells, 2**30))
            return True
        rule = choose(draft, rule_at(draft, leaf).kind, True, True)
    return False
