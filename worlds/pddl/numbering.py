"""A domain in numbers: as the relational view describes it, and as the store reads it."""

from collections import Counter
from collections.abc import Callable, Collection
from itertools import count

from hayek.core.relations import OBJECT, Literal, Predicate, RelationalView, Schema
from hayek.worlds.pddl import store
from hayek.worlds.pddl.model import EQUALS, ROOT, Atom, Domain, Kind, Operator


class Numbering:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        used = [*(own for takes in domain.predicates.values() for own in takes), *domain.constants.values()]
        used += [kind for operator in domain.operators for kind in operator.parameters.values()]
        kinds = list(dict.fromkeys([*((name,) for name in domain.types), *used]))
        #: The numbers of the domain's predicates, and of those that stand for its types.
        self.numbers = {name: number for number, name in enumerate(domain.predicates, 1)}
        self.kinds = dict(
            zip(kinds, [OBJECT, *range(len(self.numbers) + 1, len(self.numbers) + len(kinds))], strict=True)
        )
        changed = {atom.fact[0] for operator in domain.operators for atom in operator.effect}
        own = [
            Predicate(name, tuple(self.kinds[kind] for kind in takes), name not in changed)
            for name, takes in domain.predicates.items()
        ]
        self.predicates = (self._type((ROOT,)), *own, *map(self._type, kinds[1:]))
        self.schemas = tuple(map(self._schema, domain.operators))
        #: By predicate, the most by which one action can add to its facts.
        self.growth = Counter[int]()
        for schema in self.schemas:
            own_growth = Counter(effect.predicate for effect in schema.effect if not effect.negated)
            sure = {
                each.predicate
                for each in schema.effect
                if each.negated and each._replace(negated=False) in schema.precondition
            }
            self.growth |= own_growth - Counter(sure)

    def view(self, usual_goals: Callable[[], Collection[int]]) -> RelationalView:
        constants = tuple((name, self.kinds[kind]) for name, kind in self.domain.constants.items())
        return RelationalView(self.predicates, self.schemas, constants, store.KERNELS, usual_goals, True)

    def code(self, start: int) -> list[int]:
        """The schemas, for the cells from `start` on."""
        cells = [len(self.schemas), *[0] * len(self.schemas)]
        for number, schema in enumerate(self.schemas, 1):
            typing = [Literal(kind, (place,)) for place, kind in enumerate(schema.takes) if kind != OBJECT]
            conditions = [*schema.precondition, *typing]
            literals = [*conditions, *sorted(schema.effect, key=lambda effect: not effect.negated)]
            cells[number], places = start + len(cells), len(cells) + store.LITERALS
            cells += [len(schema.takes), len(conditions), len(schema.effect), *[0] * len(literals)]
            for place, (predicate, terms, negated) in enumerate(literals, places):
                cells[place] = start + len(cells)
                cells += [predicate, negated, len(terms), *terms]
        return cells

    def _type(self, kind: Kind) -> Predicate:
        """It gives way to a predicate of the same name."""
        domain, plain = self.domain, "-or-".join(kind)
        names = (f"{'is-' * times}{plain}" for times in count())
        taken = {*domain.predicates, *(name for name in domain.types if (name,) != kind), EQUALS}
        covers = sum(1 << bit for bit, name in enumerate(domain.types) if domain.is_a((name,), kind))
        return Predicate(next(name for name in names if name not in taken), (self.kinds[kind],), True, covers)

    def _schema(self, operator: Operator) -> Schema:
        terms = {name: ~number for number, name in enumerate(self.domain.constants)}
        terms |= {name: place for place, name in enumerate(operator.parameters)}

        def literal(atom: Atom) -> Literal:
            return Literal(
                self.numbers[atom.fact[0]], tuple(terms[name] for name in atom.fact[1:]), atom.negated
            )

        return Schema(
            operator.name,
            tuple(operator.parameters),
            tuple(self.kinds[kind] for kind in operator.parameters.values()),
            tuple(dict.fromkeys(map(literal, operator.precondition))),
            tuple(dict.fromkeys(map(literal, operator.effect))),
        )
