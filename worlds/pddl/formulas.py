"""What domains and tasks share: literals, and the refusal by name of all that is not STRIPS."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from lark import Token

from hayek.core.errors import quoted, unknown
from hayek.core.syntax import mistake
from hayek.worlds.pddl.model import EQUALS, Atom, Fact, Kind
from hayek.worlds.pddl.syntax import Formula

NUMBERS = "numbers other than action costs"
_FEATURES = {
    "conditional effects": ["when"],
    "quantifiers": ["forall", "exists"],
    "disjunctions": ["or", "imply"],
    NUMBERS: ["<", "<=", ">", ">=", "increase", "decrease", "assign", "scale-up", "scale-down"],
    "durative actions": [":durative-action"],
    "derived predicates": [":derived", ":axiom"],
    "processes and events": [":process", ":event"],
    "constraints and preferences": [":constraints", "preference"],
    "uncertain effects": ["oneof", "probabilistic", "unknown"],
    "task hierarchies": [":task", ":method", ":htn"],
}
UNSUPPORTED = {word: feature for feature, words in _FEATURES.items() for word in words}

Signatures = Mapping[str, tuple[Kind, ...]]


def unsupported(feature: str, word: str) -> str:
    return f"{feature} are not supported (`{word}`); this world reads STRIPS, with types and action costs"


def refuse_section(keyword: Token, known: Collection[str]) -> None:
    if keyword in UNSUPPORTED:
        raise mistake(keyword, unsupported(UNSUPPORTED[keyword], keyword))
    if keyword not in known:
        raise mistake(keyword, unknown("section", keyword, known))


def conjuncts(parts: list[Any]) -> Iterator[Formula]:
    waiting = parts[::-1]
    while waiting:
        if not isinstance(formula := waiting.pop(), Formula):
            raise mistake(formula, f"expected a formula in brackets, not {quoted(formula)}")
        if formula.head == "and" and not (formula.whole and formula.parts[1:]):
            waiting += formula.parts[:0:-1]
        elif formula.parts:
            yield formula


def read_atom(formula: Formula, predicates: Signatures, names: Collection[str]) -> Atom:
    negated = formula.head == "not"
    if negated:
        if len(formula.parts) != 2 or not isinstance(formula.parts[1], Formula):
            raise formula.mistake("`not` takes one fact, in brackets")
        formula = formula.parts[1]
    head, nested = formula.head, not formula.whole and any(type(part) is Formula for part in formula.parts)
    if head in UNSUPPORTED and (nested or head not in predicates):
        raise formula.mistake(unsupported(UNSUPPORTED[head], head))
    if negated and head in ("and", "not"):
        raise formula.mistake(unsupported("negations of more than a fact", f"not ({head} ...)"))
    if nested and head == EQUALS:
        raise formula.mistake(unsupported(NUMBERS, head))
    if nested and head == "at" and len(formula.parts) == 3 and isinstance(formula.parts[1], str):
        raise formula.mistake(unsupported("timed literals", f"at {formula.parts[1]}"))
    return Atom(read_fact(formula, "predicate", predicates, names), negated)


def read_fact(formula: Formula, what: str, signatures: Signatures, names: Collection[str]) -> Fact:
    head, arguments = formula.head, formula.parts[1:]
    if head not in signatures:
        raise formula.mistake(unknown(what, head, signatures) if head else f"expected a {what}'s name")
    if len(arguments) != (arity := len(signatures[head])):
        raise formula.mistake(f"{head} takes {arity} argument{'s' * (arity != 1)}, not {len(arguments)}")
    for place, name in enumerate(arguments, 1):
        if isinstance(name, Formula):
            raise formula.mistake("expected an object or a parameter, not a formula", place)
        if name not in names:
            variable = name.startswith("?")
            alike = (known for known in names if known.startswith("?") == variable)
            raise formula.mistake(unknown("parameter" if variable else "object", name, alike), place)
    return tuple(formula.parts if formula.whole else map(str, formula.parts))


def read_cost(formula: Formula) -> float:
    """The number that ends it."""
    with suppress(TypeError, ValueError):
        if len(formula.parts) == 3 and math.isfinite(cost := float(formula.parts[2])):
            return cost
    raise formula.mistake("expected a cost here: a number from 0 up", min(2, len(formula.parts) - 1))


def read_kind(names: list[Token], types: Collection[str]) -> Kind:
    for name in names:
        if name not in types:
            raise mistake(name, unknown("type", name, types))
    return tuple(sorted(set(map(str, names))))
