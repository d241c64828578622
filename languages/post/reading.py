"""Text to rules, checked against the world's text view and actions."""

import re

from lark import Token

from hayek.core.syntax import mistake, words_in
from hayek.core.vocabulary import TextView, Vocabulary
from hayek.core.words import read_move, read_value
from hayek.languages.post.patterns import VARIABLE
from hayek.languages.rules.reading import RuleReader, limit_terms
from hayek.languages.rules.rule import Phrase, Rule, Term

WORD = re.compile(r"'[^\s()]+|[*?]|[^\s()*?]+")
MOVE_WORD = re.compile(r"\S+")


class Reader(RuleReader):
    def __init__(self, vocabulary: Vocabulary, text: TextView) -> None:
        super().__init__(vocabulary)
        self._groups, self._symbols = text.groups, text.symbols

    def _check(self, rule: Rule, parts: list[Token], arrow: Token, moves: list[Token]) -> None:
        if len(parts) != self._groups:
            raise mistake(parts[0], f"this world's text has {self._groups} groups, not {len(parts)}")
        limit_terms(sum(map(len, rule.condition)), arrow)

    def _read_part(self, pattern: Token) -> tuple[Term, ...]:
        return tuple(map(self._term, words_in(pattern, WORD)))

    def _read_move(self, move: Token) -> Phrase:
        use = read_move(self._vocabulary, words_in(move, MOVE_WORD))
        return Phrase(use.number, use.arguments)

    def _term(self, token: Token) -> Term:
        if VARIABLE.fullmatch(token):
            return token.lower()
        if token.lower() in ("x", "y") and self._symbols.find(token) is None:
            raise mistake(token, f"a variable needs a number; did you mean '{token.lower()}0'?")
        return read_value(self._symbols, token)
