"""Text to rules, checked against the world's senses and actions."""

from typing import Any

from lark import Token, Transformer

from hayek.core.errors import Faults, unknown
from hayek.core.syntax import mistake
from hayek.core.vocabulary import Action, Sense, Type, Vocabulary
from hayek.core.words import read_value, read_word
from hayek.languages.production.conditions import ANYTHING, Signatures, Test, family
from hayek.languages.rules.language import read_rules
from hayek.languages.rules.rule import MAX_TERMS, Phrase, Program, Rule, Term

Tokens = list[Token]


class Reader(Transformer[Token, Any]):
    rule = condition = test = phrase = move = list

    def __init__(self, vocabulary: Vocabulary, signatures: Signatures) -> None:
        super().__init__()
        self._vocabulary, self._signatures = vocabulary, signatures

    def start(self, rules: list[list[Any]]) -> Program:
        return read_rules(rules, self._rule)

    def _rule(self, tests: list[list[Any]], arrow: Token, moves: list[Tokens], faults: Faults) -> Rule:
        families: dict[str, str] = {}  # by variable
        condition = tuple(faults.each(lambda parts: self._test(families, *parts), tests))
        if sum(len(test.terms) for test in condition) > MAX_TERMS:
            raise mistake(arrow, f"a condition may have {MAX_TERMS} terms at most")
        tested = tuple(test for test in condition if test.terms[-1] != ANYTHING)
        # After a faulty test, which variables it would have given is unknown.
        bound = list(self._signatures.variables(tested)) if len(condition) == len(tests) else None
        return Rule(condition, tuple(faults.each(lambda tokens: self._move(tokens, families, bound), moves)))

    def _test(self, families: dict[str, str], phrase: Tokens, relation: Token, value: Token) -> Test:
        number = read_word(self._vocabulary, Sense, phrase)
        pairs = zip(self._signatures[number], [*phrase[1:], value], strict=True)
        return Test(number, tuple(_term(kind, token, families) for kind, token in pairs), relation == "=")

    def _move(self, tokens: Tokens, families: dict[str, str], bound: list[str] | None) -> Phrase:
        number = read_word(self._vocabulary, Action, tokens)
        for token in tokens[1:]:
            if token == ANYTHING:
                raise mistake(token, "an action needs a constant or a variable here, not *")
            if token.type == "VARIABLE" and bound is not None and token.lower() not in bound:
                raise mistake(token, unknown("variable", token, bound))
        pairs = zip(self._signatures[number], tokens[1:], strict=True)
        return Phrase(number, tuple(_term(kind, token, families, usual=True) for kind, token in pairs))


def _term(kind: Type, token: Token, families: dict[str, str], usual: bool = False) -> Term:
    if token == ANYTHING:
        return ANYTHING
    if token.type != "VARIABLE":
        return read_value(kind, token, usual)
    if (earlier := families.setdefault(token.lower(), family(kind))) != family(kind):
        raise mistake(token, f"{token} is a {earlier} elsewhere in this rule, but a {family(kind)} here")
    return token.lower()
