"""From one rule, another that prepares the way for it. It knows the world only by its schemas."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from random import Random

from hayek.core.relations import BANNED, EQUAL, GOAL, Literal, RelationalView, relation
from hayek.languages.relational.hints import Way
from hayek.languages.relational.matching import ANY
from hayek.languages.relational.spelling import Parts, Test

KEPT = 0.9  # the chance for each condition: those of the old rule are seldom all needed, or all true yet


class Regression:
    def __init__(self, view: RelationalView, ways: Sequence[Way | None]) -> None:
        self._view, self._ways, self._goals = view, ways, view.usual_goals()
        self._needs = [[Test("now", *literal) for literal in own.precondition] for own in view.schemas]
        #: By predicate and sign, the schemas that bring it about, each with that effect's terms.
        self._suppliers = defaultdict[tuple[int, bool], list[tuple[int, tuple[int, ...]]]](list)
        for number, schema in enumerate(view.schemas):
            for predicate, terms, negated in schema.effect:
                self._suppliers[predicate, negated].append((number, terms))

    def enabler(self, rule: Parts, rng: Random) -> Parts | None:
        """It makes one of the rule's conditions true, where the others hold and the rule has work to do."""
        conditions = [*self._needs[rule.schema], *rule.tests]
        choices = [
            (need, *supplier)
            for need in conditions
            if need.claim == "now"
            for supplier in self._suppliers[need.predicate, need.negated]
        ]
        if not choices:
            return None
        need, number, terms = rng.choice(choices)
        fresh = count(len(self._view.schemas[number].takes))
        pairs = list(zip(need.terms, terms, strict=True))
        names = defaultdict(lambda: next(fresh), {old: new for old, new in pairs if 0 <= old < ANY})
        implied = {need._replace(terms=terms), *self._needs[number]}
        tests = (
            test._replace(terms=tuple(names[term] if 0 <= term < ANY else term for term in test.terms))
            for test in [*conditions, *self._purpose(rule.schema, rng)]
            if rng.random() < KEPT
        )
        kept = tuple(test for test in dict.fromkeys(tests) if test not in implied)
        kept += tuple(Test("now", EQUAL, (new, old), False) for old, new in pairs if old < 0 <= new)
        return Parts(number, self._ways[number] is not None, kept) if next(fresh) <= ANY else None

    def _purpose(self, schema: int, rng: Random) -> list[Test]:
        """A test that one of the schema's effects is a goal yet to be met, or else is not so already."""
        effects = self._view.schemas[schema].effect
        if useful := [own for own in effects if self._is_goal(own)]:
            predicate, terms, negated = rng.choice(useful)
            return [Test("unwanted" if negated else "wanted", predicate, terms, False)]
        added = [Test("now", own.predicate, own.terms, True) for own in effects if not own.negated]
        return rng.sample(added, min(1, len(added)))

    def _is_goal(self, effect: Literal) -> bool:
        return relation(effect.predicate, BANNED if effect.negated else GOAL) in self._goals
