"""The facts of a task in a state's cells, and the kernels on them. Only facts that hold take up room.

A relation is a table of lists: one of all its facts, and one for each place and object. A list is its first
row and its length. A row has, for each list that it is in, the next row and the one before; and its objects.

The domain is in the scenery, so one compile serves every domain. A schema there is how many parameters,
conditions and effects it has, and then where each of those literals is. A literal is its predicate, whether
it is negated, its arity, and its terms.
"""

from typing import Any

from hayek.core.journal import AFTER_JOURNAL, HALF, rehash, write
from hayek.core.kernels.primitives import integers, kernel, routine
from hayek.core.relations import (
    ALL,
    BANNED,
    GOAL,
    MAX_ARITY,
    NOW,
    UNWANTED,
    WANTED,
    WRONG,
    Relations,
    relation,
    stirred,
)
from hayek.core.state import POINTS, SOLVED, STATUS, Cells

MAX_EFFECTS = 2 * HALF

(
    OPEN,  # goals
    FREE,  # a list of rows that were given up
    UNUSED,  # the first row that has never been used
    RECEIPT,  # two cells: a bit for each effect of the latest action that changed a fact
    _,
    PASSED,  # objects that wait for the next action
    # These never change.
    OBJECTS,
    GOALS,
    ROW,  # its width
    LAST_ROW,  # past which an action might run out of rows
    SCHEMAS,  # where their number is, and then their places
    NAMES,  # where the length of the task's names is, and then their text
    ARGUMENTS,
) = range(AFTER_JOURNAL, AFTER_JOURNAL + 13)
DIRECTORY = ARGUMENTS + MAX_ARITY + 3  # by relation, where its table is

NEXT, PREVIOUS, OBJECT, LINK = range(4)
PARAMETERS, CONDITIONS, EFFECTS, LITERALS = range(4)
PREDICATE, NEGATED, ARITY, TERMS = range(4)
#: The numbers of the world's two words.
TAKE, PASS = range(2)


@kernel
def list_of(state: Cells, own: int, place: int, thing: int) -> int:
    table = state[DIRECTORY + own]
    return table if place == ALL else table + 2 * (1 + place * state[OBJECTS] + thing)


@kernel
def count(state: Cells, own: int, place: int, thing: int) -> int:
    return state[list_of(state, own, place, thing) + 1]


@kernel
def following(state: Cells, own: int, place: int, thing: int, row: int) -> int:
    return state[row + LINK * (place + 1) + NEXT if row else list_of(state, own, place, thing)]


@kernel
def argument(state: Cells, own: int, row: int, place: int) -> int:
    return state[row + LINK * (place + 1) + OBJECT]


@routine
def find(state: Cells, own: int, things: Cells, arity: int) -> int:
    """The fact's row, or 0."""
    best, fewest = ALL, count(state, own, ALL, 0)
    for place in range(arity):
        length = count(state, own, place, things[place])
        if length < fewest:
            best, fewest = place, length
    row = following(state, own, best, things[best] if best != ALL else 0, 0)
    while row:
        place = 0
        while place < arity and argument(state, own, row, place) == things[place]:
            place += 1
        if place == arity:
            break
        row = following(state, own, best, 0, row)
    return row


@kernel
def link(state: Cells, own: int, row: int, things: Cells, arity: int) -> None:
    """Puts a fact at the head of its lists."""
    for place in range(ALL, arity):
        thing = things[place] if place != ALL else 0
        head, links = list_of(state, own, place, thing), LINK * (place + 1)
        first = state[head]
        write(state, row + links + NEXT, first)
        write(state, row + links + PREVIOUS, 0)
        write(state, row + links + OBJECT, thing)
        if first:
            write(state, first + links + PREVIOUS, row)
        write(state, head, row)
        write(state, head + 1, state[head + 1] + 1)


@routine
def put(state: Cells, own: int, things: Cells, arity: int, present: bool) -> None:
    """Adds a fact that is absent, or takes away one that is present."""
    if present:
        row = state[FREE] or state[UNUSED]
        write(state, FREE if state[FREE] else UNUSED, state[row] if state[FREE] else row + state[ROW])
        link(state, own, row, things, arity)
        return
    row = find(state, own, things, arity)
    for place in range(ALL, arity):
        links = LINK * (place + 1)
        head = list_of(state, own, place, state[row + links + OBJECT])
        after, before = state[row + links + NEXT], state[row + links + PREVIOUS]
        write(state, before + links + NEXT if before else head, after)
        if after:
            write(state, after + links + PREVIOUS, before)
        write(state, head + 1, state[head + 1] - 1)
    write(state, row, state[FREE])
    write(state, FREE, row)


@kernel
def ground(state: Cells, literal: int, objects: Cells, things: Cells) -> int:
    """Fills the literal's terms in, as `things`, and returns that fact's key."""
    key = stirred(0, state[literal + PREDICATE])
    for place in range(state[literal + ARITY]):
        term = state[literal + TERMS + place]
        things[place] = objects[term] if term >= 0 else ~term
        key = stirred(key, things[place])
    return key


@kernel
def holds(state: Cells, literal: int, things: Cells) -> bool:
    found = find(state, relation(state[literal + PREDICATE], NOW), things, state[literal + ARITY])
    return (found == 0) == (state[literal + NEGATED] != 0)


@kernel
def effects_of(state: Cells, schema: int) -> tuple[int, int]:
    """Where the places of its effects begin, and how many there are. Deletions come first."""
    code = state[state[SCHEMAS] + 1 + schema]
    return code + LITERALS + state[code + CONDITIONS], state[code + EFFECTS]


@routine
def outcome(state: Cells, schema: int, objects: Cells) -> tuple[int, int]:
    """A bit for each effect that would change a fact, and the keys of those facts together."""
    things, keys, receipt, together = integers(MAX_ARITY), integers(MAX_EFFECTS), 0, 0
    first, effects = effects_of(state, schema)
    for effect in range(effects - 1, -1, -1):
        keys[effect], overruled = ground(state, state[first + effect], objects, things), False
        for later in range(effect + 1, effects):
            overruled |= keys[later] == keys[effect]
        if not overruled and not holds(state, state[first + effect], things):
            receipt, together = receipt | 1 << effect, together ^ keys[effect]
    return receipt, together


@routine
def apply(state: Cells, schema: int, objects: Cells, receipt: int, forwards: bool) -> None:
    things = integers(MAX_ARITY)
    first, effects = effects_of(state, schema)
    for turn in range(effects):
        effect = turn if forwards else effects - 1 - turn
        if receipt >> effect & 1:
            literal = state[first + effect]
            rehash(state, ground(state, literal, objects, things))
            own, arity = relation(state[literal + PREDICATE], NOW), state[literal + ARITY]
            present = (state[literal + NEGATED] == 0) == forwards
            put(state, own, things, arity, present)
            # A predicate with no goals has one table for what holds and for what is wrong.
            if count(state, own + GOAL, ALL, 0):
                wanted = find(state, own + GOAL, things, arity) != 0
                put(state, own + (WANTED if wanted else WRONG), things, arity, present != wanted)
                if wanted:
                    write(state, OPEN, state[OPEN] + (-1 if present else 1))
            if count(state, own + BANNED, ALL, 0) and find(state, own + BANNED, things, arity):
                put(state, own + UNWANTED, things, arity, present)
                write(state, OPEN, state[OPEN] + (1 if present else -1))


@routine
def take_action(state: Cells, schema: int, first: int, second: int) -> int:
    """Any further objects are those that were passed."""
    if not 0 <= schema < state[state[SCHEMAS]] or state[UNUSED] > state[LAST_ROW]:
        return 0
    code, objects, things = state[state[SCHEMAS] + 1 + schema], integers(MAX_ARITY), integers(MAX_ARITY)
    for place in range(state[code + PARAMETERS]):
        objects[place] = first if place == 0 else second if place == 1 else state[ARGUMENTS + place - 2]
        if not 0 <= objects[place] < state[OBJECTS]:
            return 0
    for condition in range(code + LITERALS, code + LITERALS + state[code + CONDITIONS]):
        ground(state, state[condition], objects, things)
        if not holds(state, state[condition], things):
            return 0
    receipt, _ = outcome(state, schema, objects)
    apply(state, schema, objects, receipt, True)
    write(state, RECEIPT, receipt & (1 << HALF) - 1)
    write(state, RECEIPT + 1, receipt >> HALF)
    write(state, PASSED, 0)
    if state[OPEN] == 0:
        state[STATUS], state[POINTS] = SOLVED, 1
    return 1


@kernel
def pass_objects(state: Cells, first: int, second: int, third: int) -> int:
    passed = state[PASSED]
    if passed >= MAX_ARITY:
        return 0
    write(state, ARGUMENTS + passed, first)
    write(state, ARGUMENTS + passed + 1, second)
    write(state, ARGUMENTS + passed + 2, third)
    write(state, PASSED, passed + 3)
    return 1


@kernel
def take(call: Any, state: Cells, schema: int, objects: Cells) -> int:
    last = state[state[state[SCHEMAS] + 1 + schema] + PARAMETERS] - 1
    if state[PASSED]:
        write(state, PASSED, 0)
    for place in range(2, last + 1, 3):
        call(PASS, state, objects[place], objects[min(place + 1, last)], objects[min(place + 2, last)])
    if not call(TAKE, state, schema, objects[0] if last >= 0 else 0, objects[1] if last >= 1 else 0):
        return 0
    return 1 + (state[RECEIPT] | state[RECEIPT + 1] << HALF)


@kernel
def undo(state: Cells, schema: int, objects: Cells, receipt: int) -> None:
    apply(state, schema, objects, receipt - 1, False)


KERNELS = Relations(
    objects=kernel(lambda state: state[OBJECTS]),
    count=count,
    following=following,
    argument=argument,
    goals=kernel(lambda state: state[GOALS]),
    met=kernel(lambda state: state[GOALS] - state[OPEN]),
    change=kernel(lambda state, schema, objects: outcome(state, schema, objects)[1]),
    take=take,
    undo=undo,
)
