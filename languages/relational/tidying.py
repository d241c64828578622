"""Mends each child: new terms are chosen by their sorts, and what cannot apply in this world is made plain.

The language's table has a few rules' numbers, and then for each rule of the grammar where its entry is. An
entry is a bit for each claim or head that may be made of it, and its places' sorts.
"""

from hayek.core.derived.draft import NOWHERE, PROGRAM, Draft, end_of
from hayek.core.derived.syntax import MAX_VARIABLES
from hayek.core.derived.variables import number_in_order
from hayek.core.kernels.nodes import RULE, VALUE, WIDTH, children, is_named
from hayek.core.kernels.primitives import integers, kernel, real_at, roll, routine, set_real
from hayek.core.state import Cells

VARIABLE, ANYTHING, NAMED, NOW, DIRECT, CONSTANTS, ENTRIES = range(7)
RULES = 2 * WIDTH  # where in a program its list of rules is

# How likely each choice of a term is, by weight.
KNOWN, SHARED, CONSTANT, LOOSE, ADRIFT = 100, 120, 40, 70, 8


@kernel
def entry_of(draft: Draft, node: int) -> int:
    stock = draft.desk[0].stock
    return stock + draft.cells[stock + ENTRIES + draft.cells[node + RULE]]


@routine
def become(draft: Draft, node: int, which: int, value: float) -> None:
    """`which` is one of the rules at the head of the table."""
    rule = draft.cells[node + RULE] = draft.cells[draft.desk[0].stock + which]
    set_real(draft.cells, node + VALUE, value if draft.rules[rule].holds_value else draft.rules[rule].tag)


@kernel
def is_a(draft: Draft, node: int, which: int) -> bool:
    return draft.cells[node + RULE] == draft.cells[draft.desk[0].stock + which]


@routine
def fact_of(draft: Draft, test: int) -> int:
    """The node whose children are the test's terms."""
    claim = test + WIDTH
    return claim + WIDTH if draft.cells[entry_of(draft, claim)] >= 0 else claim


@routine
def mend_form(draft: Draft, form: int, plain: int) -> None:
    """A claim's or a head's entry begins with its bit's place."""
    bit = draft.cells[entry_of(draft, form)]
    if bit >= 0 and not draft.cells[entry_of(draft, form + WIDTH)] >> bit & 1:
        become(draft, form, plain, 0.0)


@routine
def choose_term(draft: Draft, tests: int, fact: int, term: int, sorts: Cells, sort: int) -> None:
    """A variable that the rule has, a new one that it shares with another test's `*`, a constant, or `*`."""
    cells, used, joined = draft.cells, integers(MAX_VARIABLES), False
    for variable in range(MAX_VARIABLES):
        used[variable] = 0
    for other in children(cells, fact):
        if other != term and is_a(draft, other, VARIABLE):
            used[int(real_at(cells, other + VALUE))], joined = 1, True
    total = LOOSE if joined or term + WIDTH < end_of(draft, fact) else ADRIFT
    which, value, partner, free = ANYTHING, 0, NOWHERE, NOWHERE
    for variable in range(MAX_VARIABLES):
        free = variable if free == NOWHERE and not sorts[variable] else free
        if sorts[variable] & sort and not used[variable]:
            total += KNOWN
            if roll(cells, total) < KNOWN:
                which, value = VARIABLE, variable
    constants = draft.desk[0].stock + cells[draft.desk[0].stock + CONSTANTS]
    for constant in range(cells[constants]):
        if cells[constants + 1 + constant] & sort:
            total += CONSTANT
            if roll(cells, total) < CONSTANT:
                which, value = NAMED, constant
    for test in children(cells, tests):
        theirs = fact_of(draft, test)
        for place, other in enumerate(children(cells, theirs)):
            loose = theirs != fact and is_a(draft, other, ANYTHING) and is_named(cells, test, "affirmed")
            if loose and free != NOWHERE and cells[entry_of(draft, theirs) + 1 + place] & sort:
                total += SHARED
                if roll(cells, total) < SHARED:
                    which, value, partner = VARIABLE, free, other
    if partner != NOWHERE:
        become(draft, partner, VARIABLE, value * 1.0)
    if which == VARIABLE:
        sorts[value] = (sorts[value] or sort) & sort
    become(draft, term, which, value * 1.0)


@routine
def mend_tests(draft: Draft, action: int, tests: int) -> None:
    cells, sorts = draft.cells, integers(MAX_VARIABLES)
    for variable in range(MAX_VARIABLES):
        sorts[variable] = 0
    for place, parameter in enumerate(children(cells, action)):
        sorts[int(real_at(cells, parameter + VALUE))] = cells[entry_of(draft, action) + 1 + place]
    for choosing in range(2):
        for test in children(cells, tests):
            mend_form(draft, test + WIDTH, NOW)
            fact = fact_of(draft, test)
            for place, term in enumerate(children(cells, fact)):
                sort, misfit = cells[entry_of(draft, fact) + 1 + place], is_named(cells, term, "unchosen")
                if is_a(draft, term, VARIABLE):
                    variable = int(real_at(cells, term + VALUE))
                    shared = (sorts[variable] or sort) & sort
                    sorts[variable], misfit = shared or sorts[variable], shared == 0
                if misfit and choosing:
                    choose_term(draft, tests, fact, term, sorts, sort)


@kernel
def tidy(draft: Draft, _: int) -> int:
    for rule in children(draft.cells, PROGRAM + RULES):
        head = rule + WIDTH
        mend_form(draft, head, DIRECT)
        optional = end_of(draft, head)
        if end_of(draft, optional) > optional + WIDTH:
            mend_tests(draft, head + WIDTH, optional + 2 * WIDTH)
            if not number_in_order(draft, rule, True):
                return 0
    return 1
