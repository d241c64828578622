"""Text to a list of rules, with every mistake reported. A subclass reads the parts."""

from abc import abstractmethod
from functools import cache
from typing import Any

from lark import Token, Transformer

from hayek.core.errors import Faults, TextError
from hayek.core.syntax import mistake
from hayek.core.vocabulary import Vocabulary
from hayek.languages.rules.rule import MAX_MOVES, MAX_RULES, MAX_TERMS, Phrase, Program, Rule


class RuleReader(Transformer[Token, Any]):
    rule = condition = list

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        # A token is equal to its text, and most recur. Mistakes are not cached, so keep their place.
        self._part, self._move = cache(self._read_part), cache(self._read_move)

    @abstractmethod
    def _read_part(self, part: Token) -> Any:
        """One part of a condition."""

    @abstractmethod
    def _read_move(self, move: Token) -> Phrase: ...

    @abstractmethod
    def _check(self, rule: Rule, parts: list[Token], arrow: Token, moves: list[Token]) -> None:
        """Refuses what is wrong with the rule as a whole. It lacks any part or move that had a mistake."""

    def start(self, rules: list[list[Any]]) -> Program:
        faults, program = Faults(), []
        for place, (parts, arrow, *moves) in enumerate(rules):
            if place == MAX_RULES:
                raise mistake(arrow, f"an agent may have {MAX_RULES} rules at most")
            with faults.at(1):
                if len(moves) > MAX_MOVES:
                    raise mistake(arrow, f"a rule may have {MAX_MOVES} actions at most")
                rule = Rule(tuple(faults.each(self._part, parts)), tuple(faults.each(self._move, moves)))
                self._check(rule, parts, arrow, moves)
                program.append(rule)
        if faults:
            raise TextError(faults)
        return tuple(program)


def limit_terms(terms: int, arrow: Token) -> None:
    if terms > MAX_TERMS:
        raise mistake(arrow, f"a condition may have {MAX_TERMS} terms at most")
