"""Conditions to code. The test with the fewest unknowns goes first, so that a sense binds what it can."""

from hayek.core.derived.draft import NOWHERE, Draft, end_of, rule_at
from hayek.core.derived.edits import slot_of
from hayek.core.kernels.nodes import VALUE, WIDTH, children, is_named
from hayek.core.kernels.primitives import integers, kernel, real_at, routine
from hayek.languages.production import machine
from hayek.languages.rules.encoding import emit, emit_phrase, find_slot, new_slot
from hayek.languages.rules.machine import MAX_TERMS, PHRASE


@kernel
def is_anything(draft: Draft, term: int) -> bool:
    return is_named(draft.cells, term, "anything")


@routine
def is_unknown(draft: Draft, test: int, at: int) -> bool:
    """Whether a node of a test is a term whose values must be tried. A sense can give its own value."""
    given = at == end_of(draft, test) - WIDTH and is_named(draft.cells, at - WIDTH, "equal")
    return (
        not given
        and (rule_at(draft, at).variable > 0 or is_anything(draft, at))
        and find_slot(draft, at) == NOWHERE
    )


@routine
def encode_condition(draft: Draft, condition: int) -> None:
    desk, cells, waiting, count = draft.desk[0], draft.cells, integers(MAX_TERMS), 0
    for tests in children(cells, condition):
        for test in children(cells, tests):
            if not is_anything(draft, end_of(draft, test) - WIDTH):
                waiting[count], count = test, count + 1
    for _ in range(count):
        best, fewest = 0, MAX_TERMS
        for place in range(count):
            if waiting[place] != NOWHERE:
                unknowns = 0
                for at in range(waiting[place], end_of(draft, waiting[place]), WIDTH):
                    unknowns += is_unknown(draft, waiting[place], at)
                best, fewest = place if unknowns < fewest else best, min(unknowns, fewest)
        encode_test(draft, waiting[best])
        waiting[best] = NOWHERE
    cells[desk.made], desk.made = machine.MATCHED, desk.made + 1


@kernel
def encode_test(draft: Draft, test: int) -> None:
    value = end_of(draft, test) - WIDTH
    for at in range(test, value + 1, WIDTH):
        if is_unknown(draft, test, at):
            usual = draft.slots[slot_of(draft, at)]
            emit(draft, machine.EACH, new_slot(draft, at))
            emit(draft, usual.low, usual.low + usual.count - 1)
            draft.desk[0].made += PHRASE - 2
    equal, slot = is_named(draft.cells, value - WIDTH, "equal"), find_slot(draft, value)
    if not rule_at(draft, value).variable:
        emit(draft, machine.IS if equal else machine.IS_NOT, int(real_at(draft.cells, value + VALUE)))
    elif slot != NOWHERE:
        emit(draft, machine.SAME if equal else machine.NOT_SAME, slot)
    else:
        emit(draft, machine.BIND, new_slot(draft, value))
    emit_phrase(draft, test + WIDTH)
