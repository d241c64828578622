"""Runs Lark's LALR tables over a text. It builds nothing, and so is quick."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from attrs import Factory, define
from lark.common import ParserConf
from lark.grammar import NonTerminal, Rule, Terminal
from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

from hayek.core.derived.lexing import Lexicon, Token
from hayek.core.errors import nearest
from hayek.core.syntax import END


@define(eq=False)
class Production:
    """Terminals are in capitals, as in Lark."""

    symbol: str
    shape: tuple[str, ...]
    build: Callable[[list[Any]], Any]


@define(eq=False, repr=False)
class _State:
    #: By the next symbol, the state that it leads to, or what to reduce first.
    steps: dict[str, Any] = Factory(dict)
    scanner: re.Pattern[str] | None = None


class Trail(NamedTuple):
    #: The tokens, and after each production's last part the production.
    steps: list[Token | Production]
    #: Each word that was taken for a keyword like it, and that keyword.
    misspelt: list[tuple[Token, str]]
    #: What did not fit, if anything. At the end of the text it has no letters.
    stop: Token | None

    @property
    def tokens(self) -> list[Token]:
        return [step for step in self.steps if isinstance(step, Token)]


class Automaton:
    """Raises Lark's GrammarError if a text could be read in two ways."""

    def __init__(self, productions: Iterable[Production], start: str, lexicon: Lexicon) -> None:
        rules = {Rule(NonTerminal(own.symbol), list(map(_symbol, own.shape))): own for own in productions}
        analyser: Any = LALR_Analyzer(ParserConf(list(rules), {}, [start]), strict=True)
        analyser.compute_lalr()
        table = analyser.parse_table
        states = {number: _State() for number in table.states}
        for number, steps in table.states.items():
            for name, (action, target) in steps.items():
                states[number].steps[name] = states[target] if action is Shift else rules[target]
        self._first, self._last = states[table.start_states[start]], states[table.end_states[start]]
        self._lexicon = lexicon

    def follow(self, text: str) -> Trail:
        steps: list[Token | Production] = []
        misspelt: list[tuple[Token, str]] = []
        states, state, at = [self._first], self._first, 0
        while True:
            if state.scanner is None:
                state.scanner = self._lexicon.scanner(frozenset(state.steps))
            if found := state.scanner.match(text, at):
                name, at = found.lastgroup or "", found.end()
                token = tuple.__new__(Token, (name, found[name], found.start(name)))
            else:
                token = self._stray(state, text, at, misspelt)
                name, at = token.type, token.offset + len(token.text)
            while type(step := state.steps.get(name)) is Production:
                steps.append(step)
                del states[len(states) - len(step.shape) :]
                states.append(state := states[-1].steps[step.symbol])
                if state is self._last and name == END:
                    return Trail(steps, misspelt, None)
            if step is None:
                return Trail(steps, misspelt, token)
            steps.append(token)
            states.append(state := step)

    def _stray(self, state: _State, text: str, at: int, misspelt: list[tuple[Token, str]]) -> Token:
        """The end; or a misspelt keyword, which is put right so that later mistakes are found too."""
        lexicon = self._lexicon
        start = lexicon.gap.match(text, at).end()  # type: ignore[union-attr]
        if not (found := lexicon.any_word.match(text, start)):
            return Token(END, "", at)
        keywords = {lexicon.strings[name]: name for name in state.steps if name in lexicon.strings}
        close = nearest(found[0], keywords)
        token = Token(keywords[close] if close else "", found[0], start)
        if close:
            misspelt.append((token, close))
        return token


def _symbol(name: str) -> Terminal | NonTerminal:
    return Terminal(name) if name.isupper() else NonTerminal(name)
