"""PDDL text to definitions, whose every word knows its place."""

import re
from functools import cache
from typing import Any, NamedTuple

from lark import Token, Transformer

from hayek.core.errors import Fault, HayekError, TextError, quoted
from hayek.core.syntax import Parser, fault_at, grammar_text, mistake
from hayek.grammars import GRAMMARS
from hayek.worlds.pddl.model import ROOT

_COMMENT = re.compile(r";[^\n]*")


class Formula(NamedTuple):
    parts: list[Any]
    #: The token that holds all of it, if it is only names. Otherwise each of its words is a token.
    whole: Token | None = None

    @property
    def head(self) -> str:
        return self.parts[0] if self.parts and isinstance(self.parts[0], str) else ""

    def mistake(self, cause: str, place: int = 0) -> TextError:
        if self.whole:
            offset = list(re.finditer(r"[^\s()]+", self.whole))[place].start()
            return TextError([Fault(self.whole.line or 1, (self.whole.column or 1) + offset, cause)])
        waiting = [self, *self.parts[place : place + 1]]
        while waiting:
            if isinstance(part := waiting.pop(), Token):
                return mistake(part, cause)
            waiting += [part.whole] if part.whole else reversed(part.parts)
        raise HayekError(cause)  # only brackets, so the caller names the place


class Section(NamedTuple):
    keyword: Token
    parts: list[Any]


class Definition(NamedTuple):
    #: `domain` or `problem`.
    what: Token
    name: Token
    sections: list[Section]


#: Names, each with its type or types.
Typed = list[tuple[Token, list[Token]]]


def definitions(text: str) -> list[Definition]:
    try:
        found: list[Definition] = _parser()(text.lower())
    except TextError as error:
        raise TextError([_unbalanced(text) or error.faults[0]]) from None
    return found


def on_one_line(text: str) -> str:
    return " ".join(_COMMENT.sub("", text).lower().split()).replace("( ", "(").replace(" )", ")")


def _unbalanced(text: str) -> Fault | None:
    """A missing bracket derails the parser far from its cause, so it is named instead."""
    opened = []
    for number, line in enumerate(_COMMENT.sub("", text).split("\n"), 1):
        for found in re.finditer(r"[()]", line):
            if found[0] == "(":
                opened.append(Fault(number, found.start() + 1, "a `)` is missing somewhere after this `(`"))
            elif not opened:
                return Fault(number, found.start() + 1, "this `)` closes nothing")
            else:
                opened.pop()
    return opened[-1] if opened else None


class _Builder(Transformer[Token, Any]):
    start = kind = list
    signature = field = tuple

    def definition(self, parts: list[Any]) -> Definition:
        if parts[0] not in ("domain", "problem"):
            raise TextError([fault_at(parts[0], f"expected `domain` or `problem`, not {quoted(parts[0])}")])
        return Definition(parts[0], parts[1], parts[2:])

    def section(self, parts: list[Any]) -> Section:
        return Section(parts[0], parts[1:])

    def typed(self, parts: list[Any]) -> Typed:
        typed, waiting = Typed(), list[Token]()
        for part in parts:
            if isinstance(part, Token):
                waiting.append(part)
            else:
                typed += [(name, part) for name in waiting]
                waiting = []
        return typed + [(name, [name.update(value=ROOT)]) for name in waiting]

    def formula(self, parts: list[Any]) -> Formula:
        return Formula(parts)

    def fact(self, parts: list[Token]) -> Formula:
        return Formula(parts[0][1:-1].split(), parts[0])


@cache
def _parser() -> Parser:
    return Parser(grammar_text(GRAMMARS / "pddl.lark"), _Builder())
