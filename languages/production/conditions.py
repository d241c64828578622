"""A condition is tests on senses, all of which must hold for some values of its variables."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hayek.core.vocabulary import Choice, Sense, Type, Vocabulary
from hayek.languages.rules.rule import Phrase, Rule, Term

ANYTHING = "*"
NAMES = ("?x", "?y", "?z", "?u", "?v", "?w", *(f"?x{number}" for number in range(7, 200)))


class Test(NamedTuple):
    """A sense's number, its arguments and then the value that it is compared with."""

    number: int
    terms: tuple[Term, ...]
    equal: bool = True


class Signatures(list[tuple[Type, ...]]):
    """By word, the type of each term in a move or a test."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(
            (*word.takes, word.gives) if isinstance(word, Sense) else word.takes for word in vocabulary.words
        )

    def variables(self, tests: tuple[Test, ...]) -> dict[str, Type]:
        """The named variables, each with its type where it first stands."""
        found: dict[str, Type] = {}
        for test in tests:
            for term, kind in zip(test.terms, self[test.number], strict=True):
                if isinstance(term, str) and term != ANYTHING:
                    found.setdefault(term, kind)
        return found


def family(kind: Type) -> str:
    """A variable keeps to one family of types. All numbers are one."""
    return kind.name if isinstance(kind, Choice) else "number"


def terms_of(rule: Rule) -> Iterator[Term]:
    for part in *rule.condition, *rule.moves:
        yield from part.terms


def renamed(rule: Rule, names: Mapping[Term, Term]) -> Rule:
    get = names.get
    tests = [
        Test(number, tuple(map(get, terms, terms, strict=True)), equal)
        for number, terms, equal in rule.condition
    ]
    moves = [Phrase(number, tuple(map(get, terms, terms, strict=True))) for number, terms in rule.moves]
    return Rule(tuple(tests), tuple(moves))
