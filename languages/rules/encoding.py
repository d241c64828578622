"""Rules on a draft to code for `fire`. The draft's scratch lists the variables that have slots."""

from collections.abc import Callable

from hayek.core.derived.breeding import Step
from hayek.core.derived.draft import NOWHERE, PROGRAM, Draft, end_of, rule_at
from hayek.core.derived.variables import same_variable
from hayek.core.kernels.nodes import VALUE, WIDTH, children
from hayek.core.kernels.primitives import kernel, real_at, routine
from hayek.languages.rules.machine import PHRASE

RULES = PROGRAM + WIDTH  # where a program's list of rules is


def encoder(encode_condition: Callable[[Draft, int], None]) -> Step:
    """`encode_condition` is handed where the condition's list is."""

    @kernel
    def encode(draft: Draft, most_firings: int) -> int:
        desk, cells = draft.desk[0], draft.cells
        cells[desk.fresh], desk.made = most_firings, desk.fresh + 1
        for rule in children(cells, RULES):
            head, desk.made, cells[desk.scratch] = desk.made, desk.made + 2, 0
            encode_condition(draft, rule + WIDTH)
            cells[head + 1] = desk.made - head - 2
            for move in children(cells, end_of(draft, rule + WIDTH) + WIDTH):
                emit_phrase(draft, move)
            cells[head] = desk.made - head
        cells[desk.made], desk.made = 0, desk.made + 1
        return 1

    return encode


@routine
def emit(draft: Draft, one: int, other: int) -> None:
    desk = draft.desk[0]
    draft.cells[desk.made], draft.cells[desk.made + 1], desk.made = one, other, desk.made + 2


@routine
def emit_phrase(draft: Draft, word: int) -> None:
    cells, head = draft.cells, draft.desk[0].made
    for at in range(head, head + PHRASE):
        cells[at] = 0
    cells[head], draft.desk[0].made = rule_at(draft, word).word, head + PHRASE
    for place, term in enumerate(children(cells, word)):
        slot = find_slot(draft, term)
        cells[head + 1] |= (slot != NOWHERE) << place
        cells[head + 2 + place] = int(real_at(cells, term + VALUE)) if slot == NOWHERE else slot


@routine
def find_slot(draft: Draft, term: int) -> int:
    cells, slots = draft.cells, draft.desk[0].scratch
    for slot in range(cells[slots]):
        holder = cells[slots + 1 + slot] + 0
        if holder == term or (rule_at(draft, term).variable and same_variable(draft, holder, term)):
            return slot
    return NOWHERE


@routine
def new_slot(draft: Draft, term: int) -> int:
    cells, slots = draft.cells, draft.desk[0].scratch
    slot = cells[slots] + 0
    cells[slots + 1 + slot], cells[slots] = term, slot + 1
    return slot
