"""Reads a domain."""

import re
from collections.abc import Container
from functools import lru_cache, partial
from typing import Any

from lark import Token

from hayek.core.errors import Fault, Faults, HayekError, TextError, quoted, unknown
from hayek.core.relations import MAX_ARITY
from hayek.core.syntax import mistake
from hayek.worlds.pddl import formulas
from hayek.worlds.pddl.formulas import Signatures, conjuncts, read_atom, read_fact, read_kind
from hayek.worlds.pddl.model import EQUALS, ROOT, TOTAL_COST, Atom, Domain, Fact, Kind, Operator
from hayek.worlds.pddl.store import MAX_EFFECTS
from hayek.worlds.pddl.syntax import Definition, Formula, Section, Typed, definitions

MAX_CONDITIONS = 100
MAX_NAMES = 500  # of types, of predicates, of constants and of actions
SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions", ":action")
FIELDS = (":parameters", ":precondition", ":effect")


@lru_cache(8)
def read_domain(text: str, source: str) -> Domain:
    try:
        found = [each for each in definitions(text) if each.what == "domain"]
        if len(found) != 1:
            cause = "it holds several domains" if found else "it holds no `(define (domain ...) ...)`"
            raise TextError([Fault(1, 1, cause)])
        return _domain(found[0])
    except TextError as error:
        raise TextError(error.faults, text, source) from None


def _domain(definition: Definition) -> Domain:
    def items(keyword: str) -> list[Any]:
        return [
            part for section in definition.sections if section.keyword == keyword for part in section.parts
        ]

    for section in definition.sections:
        formulas.refuse_section(section.keyword, SECTIONS)
    types = _types([pair for typed in items(":types") for pair in typed])
    constants = {_plain(name): read_kind(kind, types) for own in items(":constants") for name, kind in own}
    predicates = _signatures(items(":predicates"), types, {EQUALS: ((ROOT,), (ROOT,))})
    for kind in (part for part in items(":functions") if isinstance(part, list) and part != ["number"]):
        raise mistake(kind[0], formulas.unsupported("functions that give objects", f"- {kind[0]}"))
    functions = _signatures([part for part in items(":functions") if isinstance(part, tuple)], types, {})
    domain = Domain(str(definition.name), types, constants, predicates, {TOTAL_COST: (), **functions}, ())
    actions, faults = [section for section in definition.sections if section.keyword == ":action"], Faults()
    if not actions or max(map(len, (constants, predicates, actions))) > MAX_NAMES:
        cause = (
            f"may have {MAX_NAMES} constants, predicates and actions at most"
            if actions
            else "needs an action"
        )
        raise mistake(definition.name, f"a domain {cause}")
    names = set[str]()
    for action in actions:
        names.add(_new(action.parts[0], names))
    operators = faults.each(partial(_operator, domain), actions)
    if faults:
        raise TextError(faults)
    return domain._replace(operators=tuple(operators))


def _plain(name: Token, pattern: str = r"\w[\w.+-]*\??") -> str:
    """Rules are written with these names."""
    if not re.fullmatch(pattern, name):
        raise mistake(name, f"{quoted(name)} cannot be a name here; use letters, digits, `-` and `_`")
    return str(name)


def _new(name: Token, taken: Container[str]) -> str:
    if name in taken:
        raise mistake(name, f"{name} is defined twice")
    return _plain(name)


def _types(typed: Typed) -> dict[str, frozenset[str]]:
    """A type that is named only as a parent is an object."""
    parents: dict[str, set[str]] = {ROOT: set()}
    for name, above in typed:
        for each in name, *above:
            parents.setdefault(_plain(each), set())
        parents[name] |= set(map(str, above))
        if len(parents) > MAX_NAMES:
            raise mistake(name, f"a domain may have {MAX_NAMES} types at most")

    def lineage(name: str) -> frozenset[str]:
        found = [name]
        for each in found:
            found += parents[each].difference(found)
        return frozenset([*found, ROOT])

    return {name: lineage(name) for name in parents}


def _signatures(declared: list[tuple[Token, Typed]], types: Any, given: Signatures) -> Signatures:
    found = dict(given)
    for name, typed in declared:
        if len(typed) > MAX_ARITY:
            raise mistake(name, f"{name} may have {MAX_ARITY} arguments at most")
        found[_new(name, found)] = tuple(read_kind(kind, types) for _, kind in typed)
    return found


def _operator(domain: Domain, section: Section) -> Operator:
    name, fields, parameters = section.parts[0], dict(section.parts[1:]), dict[str, Kind]()
    for keyword, _ in section.parts[1:]:
        if keyword not in FIELDS:
            raise mistake(keyword, unknown("part of an action", keyword, FIELDS))
    if len(fields) < len(section.parts) - 1:
        raise mistake(name, f"{name} has one of {', '.join(FIELDS)} twice")
    for variable, kind in fields.get(":parameters", ()):
        if variable in parameters or not variable.startswith("?"):
            raise mistake(variable, f"each parameter needs a name of its own, such as ?x, not {variable}")
        parameters[_plain(variable, r"\?\w+(-\w+)*")] = read_kind(kind, domain.types)
    names, effect, costs = {*parameters, *domain.constants}, list[Atom](), list[float | Fact]()
    try:
        needs = conjuncts([fields.get(":precondition", Formula([]))])
        precondition = [read_atom(formula, domain.predicates, names) for formula in needs]
        for formula in conjuncts([fields.get(":effect", Formula([]))]):
            if (
                formula.head == "increase"
                and getattr(formula.parts[1:2] and formula.parts[1], "head", "") == TOTAL_COST
            ):
                costs.append(_cost(formula, domain, names))
                continue
            effect.append(read_atom(formula, domain.predicates, names))
            if effect[-1].fact[0] == EQUALS:
                raise formula.mistake("an action cannot change equality")
    except TextError:
        raise
    except HayekError as error:
        raise mistake(name, f"in {name}: {error}") from None
    limits = (parameters, MAX_ARITY, "parameters"), (effect, MAX_EFFECTS, "effects")
    for own, most, what in *limits, (precondition, MAX_CONDITIONS, "preconditions"):
        if len(own) > most:
            raise mistake(name, f"an action may have {most} {what} at most, and {name} has {len(own)}")
    return Operator(str(name), parameters, tuple(precondition), tuple(effect), tuple(costs))


def _cost(formula: Formula, domain: Domain, names: set[str]) -> float | Fact:
    if len(formula.parts) != 3 or not isinstance(amount := formula.parts[2], Formula):
        return formulas.read_cost(formula)
    if amount.head in ("+", "-", "*", "/", TOTAL_COST):
        raise amount.mistake(formulas.unsupported(formulas.NUMBERS, amount.head))
    return read_fact(amount, "function", domain.functions, names)
