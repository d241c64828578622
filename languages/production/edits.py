"""The productions' own edit, and how their children are tidied."""

from functools import cache

from hayek.core.derived.breeding import Step
from hayek.core.derived.draft import (
    LINKABLE,
    NOWHERE,
    PROGRAM,
    Draft,
    child_at,
    count_children,
    end_of,
    rule_at,
)
from hayek.core.derived.edits import slot_of
from hayek.core.derived.growth import choose, grow
from hayek.core.derived.surgery import add_node, exchange, pick, put, replace, same_tree
from hayek.core.derived.variables import new_variable, same_variable
from hayek.core.kernels.nodes import RULE, VALUE, WIDTH, children
from hayek.core.kernels.primitives import copy, kernel, onward, real_at, roll, set_real
from hayek.languages.production.encoding import is_anything
from hayek.languages.rules.encoding import RULES
from hayek.languages.rules.machine import MAX_TERMS


@cache
def sourcing(test: int) -> Step:
    """Makes a term a variable, and adds a test that gives the variable its value."""

    @kernel
    def source(draft: Draft, _: int) -> int:
        desk, cells = draft.desk[0], draft.cells
        condition = child_at(draft, RULES, roll(cells, count_children(draft, RULES))) + WIDTH
        site = pick(draft, condition, end_of(draft, condition), LINKABLE)
        if site == NOWHERE or not grow(draft, test, desk.depth, choose(draft, test, True, True)):
            return 0
        value, end = desk.made - WIDTH, end_of(draft, condition)
        alike = rule_at(draft, value).kind == rule_at(draft, site).kind
        if not (alike and new_variable(draft, value) and put(draft, condition + WIDTH, end, end)):
            return 0
        copy(onward(cells, site), onward(cells, value), 0, WIDTH)
        return 1

    return source


@cache
def tidying(always: int) -> Step:
    @kernel
    def tidy(draft: Draft, _: int) -> int:
        """Drops tests that say nothing new, and mends moves that have lost a variable."""
        for place in range(count_children(draft, RULES)):
            condition = child_at(draft, RULES, place) + WIDTH
            tests, test = condition + WIDTH, condition + 2 * WIDTH
            while test < end_of(draft, condition):
                idle = is_anything(draft, end_of(draft, test) - WIDTH)
                for earlier in range(tests + WIDTH, test, WIDTH):
                    idle |= same_tree(draft, earlier, test)
                if idle:
                    exchange(draft, PROGRAM, tests, test, end_of(draft, test), test, test)
                else:
                    test = end_of(draft, test)
            if end_of(draft, condition) == tests + WIDTH:
                draft.desk[0].made = draft.desk[0].fresh
                add_node(draft, always, draft.rules[always].tag)
                replace(draft, condition)
            if not mend(draft, condition):
                return 0
        return 1

    return tidy


@kernel
def mend(draft: Draft, condition: int) -> bool:
    cells, moves, terms = draft.cells, end_of(draft, condition), 0
    for move in children(cells, moves + WIDTH):
        for term in children(cells, move):
            usual, constant = (
                draft.slots[slot_of(draft, term)],
                draft.kinds[rule_at(draft, term).kind].constant,
            )
            sound = (
                cells[term + RULE] == constant and 0 <= real_at(cells, term + VALUE) - usual.low < usual.count
            )
            for other in range(condition, moves if rule_at(draft, term).variable else condition, WIDTH):
                sound |= same_variable(draft, term, other)
            if not sound:
                cells[term + RULE] = constant
                set_real(cells, term + VALUE, usual.low + roll(cells, usual.count) * 1.0)
    for at in range(condition, moves, WIDTH):
        terms += rule_at(draft, at).holds_value or is_anything(draft, at)
    return terms <= MAX_TERMS
