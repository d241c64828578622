"""Text to rules, checked against the world's senses and actions."""

import re

from lark import Token

from hayek.core.errors import unknown
from hayek.core.syntax import mistake, words_in
from hayek.core.vocabulary import Action, Sense, Type, Vocabulary
from hayek.core.words import read_value, read_word
from hayek.languages.production.conditions import ANYTHING, Signatures, Test, family
from hayek.languages.rules.reading import RuleReader, limit_terms
from hayek.languages.rules.rule import Phrase, Rule, Term

WORD = re.compile(r"'\S+|!?=|\*|(?:(?!!=)[^\s=*])+")
VARIABLE = re.compile(r"\?\w+")


class Reader(RuleReader):
    def __init__(self, vocabulary: Vocabulary, signatures: Signatures) -> None:
        super().__init__(vocabulary)
        self._signatures = signatures

    def _check(self, rule: Rule, parts: list[Token], arrow: Token, moves: list[Token]) -> None:
        limit_terms(sum([len(test.terms) for test in rule.condition]), arrow)
        if len(rule.condition) == len(parts) and len(rule.moves) == len(moves):
            self._check_variables(rule, [*parts, *moves])

    def _read_part(self, test: Token) -> Test:
        words = words_in(test, WORD)
        if len(words) < 3 or words[-2] not in ("=", "!="):
            raise mistake(test, "expected a sense, then = or !=, then one value")
        *phrase, relation, value = words
        number = read_word(self._vocabulary, Sense, phrase)
        return Test(
            number,
            tuple(map(_term, self._signatures[number], [*phrase[1:], value], strict=True)),
            relation == "=",
        )

    def _read_move(self, move: Token) -> Phrase:
        words = words_in(move, WORD)
        number = read_word(self._vocabulary, Action, words)
        for word in words:
            if word == ANYTHING:
                raise mistake(word, "an action needs a constant or a variable here, not *")
        pairs = zip(self._signatures[number], words[1:], strict=True)
        return Phrase(number, tuple(_term(kind, word, usual=True) for kind, word in pairs))

    def _check_variables(self, rule: Rule, tokens: list[Token]) -> None:
        families: dict[str, str] = {}
        bound = set()
        for part, token in zip((*rule.condition, *rule.moves), tokens, strict=True):
            for term, kind in zip(part.terms, self._signatures[part.number], strict=True):
                if isinstance(term, int) or term == ANYTHING:
                    continue
                if isinstance(part, Test) and part.terms[-1] != ANYTHING:
                    bound.add(term)
                if isinstance(part, Phrase) and term not in bound:
                    raise mistake(_word(token, term), unknown("variable", term, bound))
                if (earlier := families.setdefault(term, family(kind))) != family(kind):
                    cause = f"{term} is a {earlier} elsewhere in this rule, but a {family(kind)} here"
                    raise mistake(_word(token, term), cause)


def _word(token: Token, variable: str) -> Token:
    return next(word for word in words_in(token, WORD) if word.lower() == variable)


def _term(kind: Type, word: Token, usual: bool = False) -> Term:
    return word.lower() if word == ANYTHING or VARIABLE.fullmatch(word) else read_value(kind, word, usual)
