"""Lark parsers whose failures read as messages to a user."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from hayek.core.errors import Fault, TextError, indefinite
from hayek.core.files import read_text
from hayek.core.recognising import Ahead, Recogniser

END = "$END"
#: What a message calls a terminal, by the first of these that it matches. Its name is its author's business.
SAMPLES = {"\n": "a new line", "word": "a word", "WORD": "a word", "0.5": "a number", "12": "a whole number"}


def grammar_text(grammar: str | Path) -> str:
    return read_text(grammar) if isinstance(grammar, Path) else grammar


def fault_at(token: Token, cause: str) -> Fault:
    return Fault(token.line or 1, token.column or 1, cause)


def mistake(token: Token, cause: str) -> TextError:
    """The error for a transformer to raise about one token."""
    return TextError([fault_at(token, cause)])


class Parser(Recogniser):
    """LALR with an inline transformer: fast, and no recursion however deep the input."""

    def __init__(self, grammar: str, transformer: Transformer[Token, Any] | None = None) -> None:
        self._grammar, self._lark = grammar, Lark(grammar, parser="lalr", transformer=transformer)

    def __call__(self, text: str) -> Any:
        try:
            return self._lark.parse(text)
        except UnexpectedInput as error:
            offset = min(_offset(error, text), len(text.rstrip()))
            word = re.match(r"\w[\w-]*|\S|", text[offset:])
            raise TextError(
                [Fault.at(text, *self.complaint(text, offset, word[0] if word else ""))], text
            ) from None

    @cached_property
    def _plain(self) -> Lark:
        """With no transformer, which could refuse a text that the grammar allows."""
        return Lark(self._grammar, parser="lalr")

    @cached_property
    def strings(self) -> frozenset[str]:
        patterns = (terminal.pattern for terminal in self._lark.terminals)
        return frozenset(pattern.value.lower() for pattern in patterns if pattern.type == "str")

    def stumble(self, text: str) -> int | None:
        try:
            self._plain.parse(text)
        except UnexpectedInput as error:
            return _offset(error, text)
        return None

    def ahead(self, text: str) -> Ahead:
        parser, ahead = self._plain.parse_interactive(text), Ahead()
        try:
            parser.exhaust_lexer()
        except UnexpectedInput:
            return ahead
        for name in parser.accepts():  # type: ignore[no-untyped-call]
            pattern = None if name == END else self._plain.get_terminal(name).pattern
            if pattern is None:
                ahead.classes.add("nothing more")
            elif pattern.type == "str":
                ahead.strings.add(pattern.value)
            else:
                ahead.patterns.append(re.compile(pattern.to_regexp()))
                ahead.classes.add(_described(name, ahead.patterns[-1]))
        return ahead

    def uses(self, keyword: str) -> list[str]:
        lines = self._grammar.split("\n")
        return [" ".join(line.split()) for line in lines if f'"{keyword.lower()}"' in line.lower()]


def _offset(error: UnexpectedInput, text: str) -> int:
    ended = isinstance(error, UnexpectedToken) and error.token.type == END
    return len(text) if ended else error.pos_in_stream or 0


def _described(name: str, pattern: re.Pattern[str]) -> str:
    for sample, description in SAMPLES.items():
        if pattern.fullmatch(sample):
            return description
    return "other text" if name.startswith("__") else indefinite(name.strip("_").lower().replace("_", " "))
