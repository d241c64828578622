"""Text to rules, checked against the world's text view and actions."""

import re
from functools import cache
from typing import Any

from lark import Token, Transformer

from hayek.core.errors import Faults
from hayek.core.syntax import mistake, words_in
from hayek.core.vocabulary import TextView, Vocabulary
from hayek.core.words import read_move, read_value
from hayek.languages.post.patterns import VARIABLE
from hayek.languages.rules.language import read_rules
from hayek.languages.rules.rule import MAX_TERMS, Phrase, Program, Rule, Term

WORD = re.compile(r"'[^\s()]+|[*?]|[^\s()*?]+")
MOVE_WORD = re.compile(r"\S+")


class Reader(Transformer[Token, Any]):
    rule = condition = list

    def __init__(self, vocabulary: Vocabulary, text: TextView) -> None:
        super().__init__()
        self._vocabulary, self._groups, self._symbols = vocabulary, text.groups, text.symbols
        # A token is equal to its text, and most recur. Mistakes are not cached, so keep their place.
        self._pattern, self._move = cache(self._read_pattern), cache(self._read_move)

    def start(self, rules: list[list[Any]]) -> Program:
        return read_rules(rules, self._rule)

    def _rule(self, patterns: list[Token], arrow: Token, moves: list[Token], faults: Faults) -> Rule:
        condition = tuple(faults.each(self._pattern, patterns))
        rule = Rule(condition, tuple(faults.each(self._move, moves)))
        if len(patterns) != self._groups:
            raise mistake(patterns[0], f"this world's text has {self._groups} groups, not {len(patterns)}")
        if sum(map(len, condition)) > MAX_TERMS:
            raise mistake(arrow, f"a condition may have {MAX_TERMS} terms at most")
        return rule

    def _read_pattern(self, pattern: Token) -> tuple[Term, ...]:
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
