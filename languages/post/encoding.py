"""Conditions to code: lengths are checked first, then the groups, the most constrained first."""

from hayek.core.derived.draft import NOWHERE, Draft, end_of, rule_at
from hayek.core.derived.variables import same_variable
from hayek.core.kernels.nodes import VALUE, WIDTH, children, is_named
from hayek.core.kernels.primitives import integers, kernel, real_at, routine
from hayek.core.state import Cells
from hayek.languages.post import machine
from hayek.languages.rules.encoding import emit, find_slot, new_slot
from hayek.languages.rules.machine import MAX_TERMS

STRING = 1  # the grammar's first terminal of variables
UNBOUNDED = 2**31 - 1
TERMS = 2 * WIDTH  # from a pattern to its first term, past its list


@kernel
def is_string(draft: Draft, term: int) -> bool:
    return rule_at(draft, term).variable == STRING or is_named(draft.cells, term, "any_string")


@routine
def unknown_strings(draft: Draft, first: int, pattern: int) -> int:
    count = 0
    for term in range(first, end_of(draft, pattern), WIDTH):
        count += is_string(draft, term) and find_slot(draft, term) == NOWHERE
    return count


@routine
def encode_condition(draft: Draft, condition: int) -> None:
    desk, cells, waiting, groups = draft.desk[0], draft.cells, integers(MAX_TERMS), 0
    bounds, cells[desk.made], desk.made = desk.made, 0, desk.made + 1
    for pattern in children(cells, condition + WIDTH):
        terms = (end_of(draft, pattern) - pattern - TERMS) // WIDTH
        strings, named = unknown_strings(draft, pattern + TERMS, pattern), False
        for term in children(cells, pattern + WIDTH):
            named |= rule_at(draft, term).holds_value
        if terms > strings or not strings:
            emit(draft, groups, terms - strings)
            cells[desk.made], desk.made = UNBOUNDED if strings else terms, desk.made + 1
            cells[bounds] += 1
        waiting[groups], groups = pattern if named or strings > 1 else NOWHERE, groups + 1
    while True:
        best, fewest = NOWHERE, MAX_TERMS + 1
        for group in range(groups):
            if waiting[group] != NOWHERE:
                strings = unknown_strings(draft, waiting[group] + TERMS, waiting[group])
                best, fewest = group if strings < fewest else best, min(strings, fewest)
        if best == NOWHERE:
            return emit(draft, machine.MATCHED, 0)
        pattern, waiting[best] = waiting[best], NOWHERE
        emit(draft, machine.BEGIN, best)
        encode_pattern(draft, pattern, waiting, groups)


@kernel
def encode_pattern(draft: Draft, pattern: int, waiting: Cells, groups: int) -> None:
    private = 1
    for term in children(draft.cells, pattern + WIDTH):
        slot, string = find_slot(draft, term), is_string(draft, term)
        if rule_at(draft, term).holds_value and not rule_at(draft, term).variable:
            emit(draft, machine.SYMBOL, int(real_at(draft.cells, term + VALUE)))
        elif slot != NOWHERE:
            emit(draft, machine.SAME_STRING if string else machine.SAME_SYMBOL, slot)
        else:
            binding = (
                machine.TRY_STRING if unknown_strings(draft, term + WIDTH, pattern) else machine.LAST_STRING
            )
            emit(draft, binding if string else machine.BIND_SYMBOL, new_slot(draft, term))
            for group in range(groups if rule_at(draft, term).variable else 0):
                if waiting[group] != NOWHERE:
                    for later in children(draft.cells, waiting[group] + WIDTH):
                        private &= not same_variable(draft, term, later)
    emit(draft, machine.END, private)
