"""Text to rules, checked against the world's text view and actions."""

from typing import Any

from lark import Token, Transformer

from hayek.core.errors import Faults
from hayek.core.syntax import mistake
from hayek.core.vocabulary import TextView, Vocabulary
from hayek.core.words import read_move, read_value
from hayek.languages.post.patterns import VARIABLE
from hayek.languages.rules.language import read_rules
from hayek.languages.rules.rule import MAX_TERMS, Phrase, Program, Rule, Term

Tokens = list[Token]


class Reader(Transformer[Token, Any]):
    rule = condition = group = move = list

    def __init__(self, vocabulary: Vocabulary, text: TextView) -> None:
        super().__init__()
        self._vocabulary, self._groups, self._symbols = vocabulary, text.groups, text.symbols

    def start(self, rules: list[list[Any]]) -> Program:
        return read_rules(rules, self._rule)

    def _rule(self, groups: list[Tokens], arrow: Token, moves: list[Tokens], faults: Faults) -> Rule:
        condition = tuple(tuple(faults.each(self._term, tokens)) for _, *tokens in groups)
        uses = faults.each(lambda tokens: read_move(self._vocabulary, tokens), moves)
        if len(groups) != self._groups:
            raise mistake(groups[0][0], f"this world's text has {self._groups} groups, not {len(groups)}")
        if sum(map(len, condition)) > MAX_TERMS:
            raise mistake(arrow, f"a condition may have {MAX_TERMS} terms at most")
        return Rule(condition, tuple(Phrase(use.number, use.arguments) for use in uses))

    def _term(self, token: Token) -> Term:
        if VARIABLE.fullmatch(token):
            return token.lower()
        if token.lower() in ("x", "y") and self._symbols.find(token) is None:
            raise mistake(token, f"a variable needs a number; did you mean '{token.lower()}0'?")
        return read_value(self._symbols, token)
