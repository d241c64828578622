"""A rule to code for the machine: its action's preconditions and its own tests become one query."""

from array import array
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from hayek.core.relations import ASPECTS, EQUAL, NOW, OBJECT, PER_PREDICATE, RelationalView, relation
from hayek.languages.relational import machine
from hayek.languages.relational.hints import Way
from hayek.languages.relational.matching import ANY, HALF, SETTLED, SETTLED_LAST
from hayek.languages.relational.spelling import Parts, Test

_WORKED_OUT = {"settled": SETTLED, "settled_last": SETTLED_LAST}


class Condition(NamedTuple):
    relation: int
    terms: tuple[int, ...]
    negated: bool = False


def encode_rule(view: RelationalView, parts: Parts, way: Way | None) -> bytes:
    schema = view.schemas[parts.schema]
    needs = [
        Condition(relation(predicate, NOW), terms, negated)
        for predicate, terms, negated in schema.precondition
    ]
    tests, kinds = list(map(_condition, parts.tests)), dict(enumerate(schema.takes))
    if not (way and parts.toward):
        own, step, way = _query(view, [*needs, *tests], kinds, kinds), [], Way(0, 0, frozenset())
    else:
        elsewhere = Condition(relation(EQUAL, NOW), (way.source, way.target), True)
        staying = [need for need in needs if way.target not in need.terms]
        ends = {place: kinds[place] for place in sorted([*way.carried, way.target])}
        own = _query(view, [*staying, *tests, elsewhere], ends, way.carried)
        step = _query(view, [need for need in needs if need not in staying], kinds, kinds, way.carried)
    second = machine.OWN_QUERY + len(own)
    header = [second + len(step), parts.schema, len(kinds), second if step else 0, way.source, way.target]
    return array("i", [*header, *own, *step]).tobytes()


def _condition(test: Test) -> Condition:
    own = _WORKED_OUT.get(test.claim) or relation(test.predicate, ASPECTS.index(test.claim))
    return Condition(own, test.terms, test.negated)


def _query(
    view: RelationalView,
    conditions: Iterable[Condition],
    kinds: Mapping[int, int],
    matter: Collection[int],
    given: Collection[int] = (),
) -> list[int]:
    """Each variable that is not `given` must be bound by a fact, and one of `kinds` be of its type."""
    literals = [own for own in dict.fromkeys(conditions) if own.relation >= 0 or own.terms != (ANY,)]
    variables = sorted({*kinds, *(term for own in literals for term in own.terms if 0 <= term < ANY)})
    binding = [own for own in literals if own.relation >= 0 and not own.negated]
    for variable in variables:
        kind = kinds.get(variable, OBJECT)
        implied = (
            view.predicates[view.predicates[own.relation // PER_PREDICATE].takes[own.terms.index(variable)]]
            for own in binding
            if variable in own.terms
        )
        if variable not in given and all(other.covers & ~view.predicates[kind].covers for other in implied):
            literals.append(Condition(relation(kind, NOW), (variable,)))
    bits = sum(1 << variable for variable in matter)
    code = [max(variables, default=-1) + 1, len(literals), bits & (1 << HALF) - 1, bits >> HALF]
    for own, terms, negated in literals:
        code += [own, negated, len(terms), *terms]
    return code
