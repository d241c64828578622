"""Tells what each word of a file is. It goes by the words alone, so a mistake does not spoil what follows."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from hayek.core.language import Language
from hayek.core.recognising import BRACKETS, Recogniser
from hayek.core.vocabulary import BOOL, Action, Choice, Vocabulary
from hayek.lab.editor.document import Document
from hayek.lab.populations.layout import HEADER_WORDS, Entry
from hayek.plugins.hookspecs import KINDS

REMEMBERED = 50_000  # lines

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ENVELOPE = re.compile(r'(?P<key>[\w-]+)\s*=\s*(?P<value>"(?:[^"\\]|\\.)*"?|[^\s"=]*)|(?P<word>[^\s=]+)')


class Role(StrEnum):
    """The values are the protocol's names for them."""

    COMMENT = "comment"
    KEYWORD = "keyword"
    PLUGIN = "type"
    SETTING = "parameter"
    TEXT = "string"
    NUMBER = "number"
    ACTION = "function"
    SENSE = "property"
    CONSTANT = "enumMember"
    VARIABLE = "variable"
    OPERATOR = "operator"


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


def choices_of(vocabulary: Vocabulary) -> list[Choice]:
    kinds = [kind for word in vocabulary.words for kind in word.takes]
    kinds += [sense.gives for sense in vocabulary.senses]
    kinds += [vocabulary.text.symbols] if vocabulary.text else []
    return [kind for kind in dict.fromkeys([*kinds, BOOL]) if isinstance(kind, Choice)]


class Palette:
    """The words of one grammar in one world."""

    def __init__(self, vocabulary: Vocabulary, recogniser: Recogniser) -> None:
        self._roles = {name.lower(): Role.CONSTANT for kind in choices_of(vocabulary) for name in kind.names}
        for text in recogniser.strings - {*BRACKETS, *BRACKETS.values(), ",", ";"}:
            if text.strip():
                self._roles[text] = Role.KEYWORD if text[0].isalpha() else Role.OPERATOR
        for name, word in vocabulary.named.items():
            self._roles[name] = Role.ACTION if isinstance(word, Action) else Role.SENSE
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
    return Palette(language.vocabulary, recogniser)
