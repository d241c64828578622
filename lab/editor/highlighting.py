"""Tells what each word of a file is. It goes by the words alone, so a mistake does not spoil what follows."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from hayek.core.language import Language
from hayek.core.recognising import BRACKETS, Recogniser
from hayek.lab.editor.document import Document
from hayek.lab.editor.glossary import Role, Term, glossary
from hayek.lab.populations.layout import HEADER_WORDS, Entry
from hayek.plugins.hookspecs import KINDS

REMEMBERED = 50_000  # lines

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ENVELOPE = re.compile(r'(?P<key>[\w-]+)\s*=\s*(?P<value>"(?:[^"\\]|\\.)*"?|[^\s"=]*)|(?P<word>[^\s=]+)')


class Span(NamedTuple):
    start: int
    stop: int
    role: Role


def spans(document: Document, line: int) -> list[Span]:
    entry, code, found = document.entry_at(line), document.code(line), list[Span]()
    if entry and entry.number == line + 1:
        found += _envelope(code)
    elif entry and (language := document.language_of(entry)):
        found += palette(language, recogniser_of(language, entry)).spans(code)
    if len(code) < len(document.lines[line]):
        found.append(Span(len(code), len(document.lines[line]), Role.COMMENT))
    return found


def recogniser_of(language: Language[Any], entry: Entry) -> Recogniser:
    """A program's first line of code tells which of a language's grammars it is in."""
    lines = (line.partition("#")[0] for line in entry.body)
    return language.recogniser(next(filter(str.strip, lines), ""))


@lru_cache(REMEMBERED)
def _envelope(line: str) -> list[Span]:
    found, unnamed = [], False
    for place, word in enumerate(_ENVELOPE.finditer(line)):
        if word["key"]:
            numbers = re.fullmatch(rf"{_NUMBER}(?:/{_NUMBER})*", word["value"], re.IGNORECASE)
            found.append(Span(*word.span("key"), Role.SETTING))
            found += [Span(*word.span("value"), Role.NUMBER if numbers else Role.TEXT)] * bool(word["value"])
        elif place == 0:
            if word[0].lower() not in (*HEADER_WORDS, "agent"):
                break
            found.append(Span(*word.span(), Role.KEYWORD))
            unnamed = word[0].lower() in (*KINDS, "agent")
        elif word[0].isdigit():
            found.append(Span(*word.span(), Role.NUMBER))
        else:
            found.append(Span(*word.span(), Role.PLUGIN if unnamed else Role.SETTING))
            unnamed = False
    return found


class Palette:
    """The words of one grammar in one world."""

    def __init__(self, terms: dict[str, Term], recogniser: Recogniser) -> None:
        self._roles = {name: term.role for name, term in terms.items()}
        for text in recogniser.strings - {*BRACKETS, *BRACKETS.values(), ",", ";"}:
            if text.strip() and (text not in terms or terms[text].yields):
                self._roles[text] = Role.KEYWORD if text[0].isalpha() else Role.OPERATOR
        plain, end = r"\w+(?:[-:]\w+)*'?", r"(?![\w']|-\w)"
        odd = sorted((text for text in self._roles if not re.fullmatch(plain, text)), key=len, reverse=True)
        self._words = re.compile(
            rf"(?P<VARIABLE>(?:{'|'.join(recogniser.variables) or '(?!)'}){end})"
            rf"|(?P<NUMBER>{_NUMBER}{end})|(?P<CONSTANT>'[^\s()\[\]{{}},;]+)|"
            + "|".join([*map(re.escape, odd), plain]),
            re.IGNORECASE,
        )
        self.spans = lru_cache(REMEMBERED)(lambda code: list(self._spans(code)))

    def role(self, text: str) -> Role | None:
        return self._roles.get(text.lower())

    def _spans(self, code: str) -> Iterator[Span]:
        for word in self._words.finditer(code):
            if role := Role[word.lastgroup] if word.lastgroup else self.role(word[0]):
                yield Span(*word.span(), role)


@lru_cache(32)
def palette(language: Language[Any], recogniser: Recogniser) -> Palette:
    return Palette(glossary(language), recogniser)
