"""A program's rules and its bid, found from its language's grammar alone."""

from itertools import islice
from typing import Any, NamedTuple

from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.printing import Printer
from hayek.core.derived.syntax import MOVE, Node, Put
from hayek.core.language import Language

WIDE = 10**9


class Rule(NamedTuple):
    text: str
    #: The program with no other rule.
    alone: bytes
    #: How many actions it names.
    moves: int


def rules_of(language: Language[Any], program: Any) -> list[Rule]:
    """A rule language's programs are at heart a list whose items are each called `rule`, or have a line."""
    parts = _parts(language, program)
    for part, put in parts:
        repeat = part.rule.repeat
        if repeat and ("\n" in repeat.separator or part.rule.slots[0].kind.name == "rule"):
            texts = _lines(language, program, [each for each, _ in parts]) if part is parts[0][0] else []
            return [
                Rule(
                    texts[place] if texts else text_of(language, rule),
                    put(part.rule(rule)).code,
                    sum(own.name == MOVE for own in rule.rules()),
                )
                for place, rule in enumerate(part.children)
            ]
    return []


def _lines(language: Language[Any], program: Any, parts: list[Node]) -> list[str]:
    """Where each rule of the first part has a line. A language's own `format` may name variables better."""
    (rules, *rest), lines = parts, language.format(program).split("\n")
    others = sum(bool(text_of(language, part)) for part in rest)
    own_lines = rules.rule.repeat and "\n" in rules.rule.repeat.separator
    return (
        [" ".join(line.split()) for line in lines]
        if own_lines and len(lines) == len(rules.children) + others
        else []
    )


def bid_of(language: Language[Any], program: Any) -> Node | None:
    """A program that computes its bid ends with it, after its plan."""
    if language.fixed_bids or len(parts := _parts(language, program)) < 2:
        return None
    last = parts[-1][0]
    if repeat := last.rule.repeat:  # only a bid that may be left out
        return last.children[0] if repeat.most == 1 and last.children else None
    return last


def _parts(language: Language[Any], program: Any) -> list[tuple[Node, Put]]:
    """Those at its top, each with a function that gives the program with another in its place."""
    if not isinstance(language, DerivedLanguage) or language.creates(program):
        return []
    top = tree = language.tree(program)
    while len(top.children) == 1 and not top.children[0].rule.repeat:
        top = top.children[0]
    places = (place for place in tree.places() if any(place[0] is part for part in top.children))
    return list(islice(places, len(top.children)))


def text_of(language: Language[Any], node: Node) -> str:
    assert isinstance(language, DerivedLanguage)
    return " ".join(Printer(language.lexicon, WIDE, language.shorthands)(node).split())
