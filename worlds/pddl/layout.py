"""A task to a state, and back."""

import json
import math
from collections import defaultdict
from functools import cache
from typing import Any

from hayek.core.errors import HayekError
from hayek.core.journal import journal_room, keep_journal
from hayek.core.relations import (
    BANNED,
    EQUAL,
    GOAL,
    NOW,
    PER_PREDICATE,
    UNWANTED,
    WANTED,
    WRONG,
    RelationalView,
    relation,
)
from hayek.core.state import HEADER, SCENERY, State, new_state
from hayek.worlds.pddl import store
from hayek.worlds.pddl.model import Atom, Fact, Task
from hayek.worlds.pddl.numbering import Numbering

MAX_CELLS = 2**26

Rows = list[tuple[int, ...]]


def usual_limit(task: Task) -> int:
    """On actions."""
    return 20 + len(task.objects) + 5 * len(task.goals)


def lay_out(numbering: Numbering, task: Task, limit: int) -> State:
    """The tables and rows that change, the journal, and then as scenery all the rest."""
    predicates, objects, relations = numbering.predicates, len(task.objects), _relations(numbering, task)
    arities = {own: len(predicates[own // PER_PREDICATE].takes) for own in relations}
    changing = [
        own
        for own in relations
        if not (predicates[own // PER_PREDICATE].static or own % PER_PREDICATE in (GOAL, BANNED))
    ]
    tables, end = {}, store.DIRECTORY + relation(len(predicates), 0)
    for own in changing:
        tables[own], end = end, end + 2 + 2 * arities[own] * objects
    width = store.LINK * (1 + max(map(arities.__getitem__, changing), default=0))
    spare = 3 * max(len(schema.effect) for schema in numbering.schemas)  # what one action may take
    first_row, last_row = end, end + width * _most_rows(numbering, task, relations, changing, limit)
    entries = last_row + width * spare
    end = scenery = entries + (room := journal_room(entries))
    empty, end = end, end + 2 + 2 * max(len(own.takes) for own in predicates) * objects
    rows = {}
    for own in sorted(relations.keys() - changing):
        tables[own], rows[own] = end, end + 2 + 2 * arities[own] * objects
        end = rows[own] + store.LINK * (1 + arities[own]) * len(relations[own])
    if end > MAX_CELLS:
        raise HayekError(f"the task {task.name} needs {end >> 18} MB, and the limit is {MAX_CELLS >> 18} MB")

    goals = len(task.goals)
    state = new_state((), size=max(1, goals), limit=limit, auctions=min(limit + 1, 50 + 4 * goals))
    state.frombytes(bytes(state.itemsize * (end - HEADER)))
    state[SCENERY], state[store.OBJECTS], state[store.GOALS] = scenery, objects, goals
    state[store.ROW], state[store.LAST_ROW], state[store.UNUSED] = width, last_row, first_row
    state[store.OPEN] = len(task.open_goals())
    for own in range(relation(len(predicates), 0)):
        fallback = tables[own - WRONG] if own % PER_PREDICATE == WRONG else empty
        state[store.DIRECTORY + own] = tables.get(own, fallback)
    for own, facts in relations.items():
        for place, things in enumerate(reversed(facts)):
            if own in rows:
                row = rows[own] + place * store.LINK * (1 + len(things))
                store.link(state, own, row, things, len(things))  # type: ignore[arg-type]
            else:
                store.put(state, own, things, len(things), True)  # type: ignore[arg-type]
    state[store.SCHEMAS] = len(state)
    state.extend(numbering.code(len(state)))
    names = json.dumps([task.name, list(task.objects.items()), list(task.numbers.items())]).encode()
    state[store.NAMES] = len(state)
    state.append(len(names))
    state.frombytes(names + bytes(-len(names) % state.itemsize))
    keep_journal(state, entries, room)
    return state


def _relations(numbering: Numbering, task: Task) -> dict[int, Rows]:
    """The facts of each relation that gets a table of its own."""
    numbers = {name: number for number, name in enumerate(task.objects)}
    found: dict[int, Rows] = defaultdict(
        list, {relation(own, NOW): [] for own in range(len(numbering.predicates))}
    )
    is_a = cache(numbering.domain.is_a)
    for kind, own in numbering.kinds.items():
        found[relation(own, NOW)] += [
            (numbers[name],) for name, its in task.objects.items() if is_a(its, kind)
        ]
    found[relation(EQUAL, NOW)] += [(number, number) for number in numbers.values()]
    atoms = [(NOW, fact) for fact in task.facts] + [
        (BANNED if negated else GOAL, fact) for fact, negated in task.goals
    ]
    for aspect, (name, *things) in atoms:
        found[relation(numbering.numbers[name], aspect)].append(tuple(map(numbers.__getitem__, things)))
    for own, goals in list(found.items()):
        now = own - own % PER_PREDICATE
        if own - now == GOAL:
            true, wanted = set(found[now]), set(goals)
            found[now + WANTED] = [things for things in goals if things not in true]
            found[now + WRONG] = [things for things in found[now] if things not in wanted]
        elif own - now == BANNED:
            true = set(found[now])
            found[now + UNWANTED] = [things for things in goals if things in true]
    return dict(sorted(found.items()))


def _most_rows(
    numbering: Numbering, task: Task, relations: dict[int, Rows], changing: list[int], limit: int
) -> int:
    """No plan within the limit can need more."""
    total = len(task.goals)
    for own in changing:
        predicate, aspect = divmod(own, PER_PREDICATE)
        if aspect in (NOW, WRONG):
            now = relations[own - aspect]
            grown = len(now) + numbering.growth[predicate] * (limit + 1)
            total += min(grown, len(now) + _possible(numbering, relations, predicate))
    return total


def _possible(numbering: Numbering, relations: dict[int, Rows], predicate: int) -> int:
    """No fewer than the facts that actions can make true. Their own types count, not the predicate's."""
    shapes = {
        tuple(schema.takes[term] if term >= 0 else term for term in effect.terms)
        for schema in numbering.schemas
        for effect in schema.effect
        if effect.predicate == predicate and not effect.negated
    }
    return sum(
        math.prod(len(relations[relation(kind, NOW)]) for kind in shape if kind >= 0) for shape in shapes
    )


def task_in(numbering: Numbering, view: RelationalView, state: State) -> Task:
    """As it stands now."""
    name, objects, numbers = names_in(state)
    names = [own for own, _ in objects]

    def facts(aspect: int) -> list[Fact]:
        return [
            (predicate, *map(names.__getitem__, things))
            for predicate, number in numbering.numbers.items()
            if (number, aspect) != (EQUAL, NOW)
            for things in view.facts(state, number, aspect)
        ]

    goals = *map(Atom, facts(GOAL)), *(Atom(fact, True) for fact in facts(BANNED))
    kinds = {own: tuple(kind) for own, kind in objects}
    return Task(name, kinds, tuple(facts(NOW)), goals, {tuple(fact): value for fact, value in numbers})


def names_in(state: State) -> Any:
    """The task's name, its objects with their types, and its numbers."""
    at = state[store.NAMES]
    return json.loads(state[at + 1 :].tobytes()[: state[at]])
