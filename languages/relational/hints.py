"""What can be told from a world's schemas alone: which of them travel, and which places take like objects."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from hayek.core.relations import EQUAL, OBJECT, RelationalView, Schema

SORT_BITS = 31
EVERY_SORT = (1 << SORT_BITS) - 1


class Way(NamedTuple):
    """Parameters of a schema that moves something along a static relation."""

    source: int
    target: int
    #: Those of the fact that moves, such as a vehicle and its place.
    carried: frozenset[int]


def way_of(view: RelationalView, schema: Schema) -> Way | None:
    """It swaps one object of a fact for another that a static fact links to it, and needs nothing else."""
    needs = [literal for literal in schema.precondition if not literal.negated]
    links = [own.terms for own in needs if view.predicates[own.predicate].static and own.predicate != EQUAL]
    for old, new in product(schema.effect, repeat=2):
        if (
            old.predicate != new.predicate
            or new.negated
            or not old.negated
            or old._replace(negated=False) not in needs
        ):
            continue
        swaps = [pair for pair in zip(old.terms, new.terms, strict=True) if pair[0] != pair[1]]
        if len(swaps) != 1 or min(swaps[0]) < 0 or not any({*swaps[0]} <= {*terms} for terms in links):
            continue
        way = Way(*swaps[0], frozenset(term for term in old.terms if term >= 0))
        staying = {term for own in schema.precondition if way.target not in own.terms for term in own.terms}
        if way.target not in way.carried and all(term < 0 or term in way.carried for term in staying):
            return way
    return None


class Sorts(NamedTuple):
    """For each place, a bit for each sort of object that may stand there."""

    predicates: list[list[int]]
    schemas: list[list[int]]
    constants: list[int]


def sorts_of(view: RelationalView) -> Sorts:
    """By their types. In a domain that has none, places are of one sort if actions link them."""

    def by_type(kinds: Sequence[int]) -> list[int]:
        return [_folded(view.predicates[kind].covers) for kind in kinds]

    if view.predicates[OBJECT].covers.bit_count() > 1:
        return Sorts(
            [by_type(predicate.takes) for predicate in view.predicates],
            [by_type(schema.takes) for schema in view.schemas],
            by_type([kind for _, kind in view.constants]),
        )
    groups: list[set[tuple[str, int, int]]] = []
    for number, schema in enumerate(view.schemas):
        literals = [own for own in (*schema.precondition, *schema.effect) if own.predicate != EQUAL]
        for own, place, term in ((one, *each) for one in literals for each in enumerate(one.terms)):
            linked = {
                ("predicate", own.predicate, place),
                ("schema", number, term) if term >= 0 else ("constant", 0, ~term),
            }
            joined = linked.union(*(group for group in groups if group & linked))
            groups = [*(group for group in groups if not group & linked), joined]
    bits = {member: _folded(1 << bit) for bit, group in enumerate(groups) for member in group}

    def by_group(what: str, number: int, places: int) -> list[int]:
        return [bits.get((what, number, place), EVERY_SORT) for place in range(places)]

    return Sorts(
        [by_group("predicate", number, len(own.takes)) for number, own in enumerate(view.predicates)],
        [by_group("schema", number, len(own.takes)) for number, own in enumerate(view.schemas)],
        by_group("constant", 0, len(view.constants)),
    )


def _folded(bits: int) -> int:
    """Into one cell. Sorts that come to share a bit only cost a few idle mutations."""
    folded = 0
    while bits:
        folded, bits = folded | bits & EVERY_SORT, bits >> SORT_BITS
    return folded
