"""From one rule, another that prepares the way for it. It knows the world only by its schemas."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from random import Random

from hayek.core.relations import RelationalView
from hayek.languages.relational.hints import Way
from hayek.languages.relational.matching import ANY
from hayek.languages.relational.spelling import Parts, Test

KEPT = 0.85  # the chance for each condition: those of the old rule are seldom all needed, or all true yet


def enabler(view: RelationalView, ways: Sequence[Way | None], rule: Parts, rng: Random) -> Parts | None:
    """It makes one of the rule's conditions true, where the others hold and the rule has work to do."""
    schema = view.schemas[rule.schema]
    conditions = [*(Test("now", *literal) for literal in schema.precondition), *rule.tests]
    suppliers = [
        (need, number, effect)
        for need in conditions
        for number, other in enumerate(view.schemas)
        for effect in other.effect
        if (need.claim, need.predicate, need.negated) == ("now", effect.predicate, effect.negated)
    ]
    if not suppliers:
        return None
    need, number, effect = rng.choice(suppliers)
    supplier, fresh = view.schemas[number], count(len(view.schemas[number].takes))
    pairs = zip(need.terms, effect.terms, strict=True)
    names = defaultdict(lambda: next(fresh), {old: new for old, new in pairs if 0 <= old < ANY})
    undone = [Test("now", own.predicate, own.terms, True) for own in schema.effect if not own.negated][-1:]
    implied = {need._replace(terms=effect.terms), *(Test("now", *own) for own in supplier.precondition)}
    tests = (
        test._replace(terms=tuple(names[term] if 0 <= term < ANY else term for term in test.terms))
        for test in [*conditions, *undone]
        if rng.random() < KEPT
    )
    kept = tuple(test for test in dict.fromkeys(tests) if test not in implied)
    return Parts(number, ways[number] is not None, kept) if next(fresh) <= ANY else None
