"""The part of the grammar that comes from the world, and a rule's parts as values."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase
from typing import NamedTuple

from hayek.core.derived.language import REMEMBERED
from hayek.core.derived.syntax import Node, Rule, Syntax
from hayek.core.relations import RelationalView
from hayek.languages.relational.matching import ANY

SETTLING = {"settled": "settled", "settled_last": "settled-last"}


def world_grammar(view: RelationalView) -> str:
    """An alias ends in the number of its schema or predicate."""
    lines = [
        f'action: "(" "{own.name}" {"parameter " * len(own.takes)}")" -> action_{number}'
        for number, own in enumerate(view.schemas)
    ]
    lines += [
        f'fact: "(" "{own.name}" {"term " * len(own.takes)}")" -> fact_{number}'
        for number, own in enumerate(view.predicates)
    ]
    if view.constants:
        lines += ["term: NAMED", "NAMED: " + " | ".join(f'"{name}"' for name, _ in view.constants)]
    return "\n".join(lines)


def number_in(name: str) -> int:
    return int(name.rpartition("_")[2])


class Test(NamedTuple):
    #: An aspect, or a key of `SETTLING`, which has no predicate.
    claim: str
    predicate: int
    terms: tuple[int, ...]
    negated: bool


class Parts(NamedTuple):
    """A rule's variables are numbered in order, so its action's parameters come first."""

    schema: int
    toward: bool
    tests: tuple[Test, ...]


def rules_of(tree: Node) -> tuple[Node, ...]:
    return tree.children[0].children[0].children


def with_rules(tree: Node, *rules: Node) -> Node:
    (policy,) = tree.children
    return tree.rebuilt(policy.spliced(0, 1, policy.children[0].rule(*rules)))


def tests_of(rule: Node) -> tuple[Node, ...]:
    return next((condition.children[0].children for condition in rule.children[1].children), ())


def with_tests(rule: Node, *tests: Node) -> Node:
    head, optional = rule.children
    condition = optional.rule.slots[0].kind.rules[0]
    return rule.rule(
        head, optional.rule(*[condition(condition.slots[0].kind.rules[0](*tests))] * bool(tests))
    )


def parts_of(rule: Node) -> Parts:
    return _parts(rule.rule.syntax, rule.code)


# Most of a child is its parent's, so each rule and each test is taken apart or built only once.


@lru_cache(REMEMBERED)
def _parts(syntax: Syntax, code: bytes) -> Parts:
    rule = syntax.tree(code)
    head, tests = rule.children[0], (_test(syntax, test.code) for test in tests_of(rule))
    return Parts(number_in(head.children[0].name), head.name == "toward", tuple(tests))


@lru_cache(REMEMBERED)
def _test(syntax: Syntax, code: bytes) -> Test:
    test = syntax.tree(code)
    (claim,) = test.children
    fact, predicate = (
        (claim, -1) if claim.name in SETTLING else (claim.children[0], number_in(claim.children[0].name))
    )
    values = {"VARIABLE": int, "NAMED": lambda value: ~int(value)}
    terms = tuple(values[term.name](term.value) if term.name in values else ANY for term in fact.children)
    return Test(claim.name, predicate, terms, test.name == "denied")


def rule_from(syntax: Syntax, parts: Parts) -> Node:
    tests = (_test_from(syntax, test) for test in parts.tests)
    return with_tests(_bare_rule(syntax, parts.schema, parts.toward), *tests)


@lru_cache(REMEMBERED)
def _bare_rule(syntax: Syntax, schema: int, toward: bool) -> Node:
    action, rule = _named(syntax, "action", f"action_{schema}"), _named(syntax, "rule", "rule")
    parameters = (_named(syntax, "parameter", "VARIABLE")(value=at) for at in range(len(action.slots)))
    head = _named(syntax, "head", "toward" if toward else "direct")(action(*parameters))
    return rule(head, rule.slots[1].kind.rules[0]())


@lru_cache(REMEMBERED)
def _test_from(syntax: Syntax, test: Test) -> Node:
    def term(own: int) -> Node:
        if own == ANY:
            return _named(syntax, "term", "anything")()
        return _named(syntax, "term", "VARIABLE" if own >= 0 else "NAMED")(value=own if own >= 0 else ~own)

    terms = list(map(term, test.terms))
    about = terms if test.claim in SETTLING else [_named(syntax, "fact", f"fact_{test.predicate}")(*terms)]
    claim = _named(syntax, "claim", test.claim)(*about)
    return _named(syntax, "test", "denied" if test.negated else "affirmed")(claim)


def _named(syntax: Syntax, kind: str, name: str) -> Rule:
    rule = syntax.kinds[kind].rule(name)
    assert rule
    return rule


def write_rule(view: RelationalView, parts: Parts) -> str:
    """With the domain's own names for the parameters."""
    schema = view.schemas[parts.schema]
    names = {ANY: "*"} | dict(enumerate(schema.parameters))
    names |= {~number: name for number, (name, _) in enumerate(view.constants)}
    others = (name for name in _letters() if name not in schema.parameters)
    tests = []
    for claim, predicate, terms, negated in parts.tests:
        for term in terms:
            names[term] = names.get(term) or next(others)
        words = [names[term] for term in terms]
        fact = words[0] if claim in SETTLING else f"({' '.join([view.predicates[predicate].name, *words])})"
        tests.append("not " * negated + f"{SETTLING.get(claim, claim)} " * (claim != "now") + fact)
    action = "toward " * parts.toward + f"({' '.join([schema.name, *schema.parameters])})"
    return f"{action} if {', '.join(tests)}" if tests else action


def _letters() -> Iterator[str]:
    return ("?" + "".join(name) for length in count(1) for name in product(ascii_lowercase, repeat=length))
