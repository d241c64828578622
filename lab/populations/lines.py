"""What a file's header lines and agent lines say."""

import json
import re
from functools import cache
from typing import Any, NamedTuple

from lark import Token

from hayek.core.errors import Fault, Faults, HayekError, TextError, quoted, unknown
from hayek.core.options import LARGEST, convert
from hayek.core.population import HOLDERS
from hayek.core.recognising import NO_COMMENT, OTHERS_COMMENTS
from hayek.core.syntax import Parser, grammar_text
from hayek.grammars import GRAMMARS
from hayek.lab.populations.layout import HEADER_WORDS, Entry

MAX_LINE = 500_000  # a world's line may hold a deck of puzzles

#: An agent line's settings, in the order in which they are written.
AGENT_FIELDS: dict[str, type] = {
    "bid": float,
    "wealth": float,
    "wins": int,
    "parent": int,
    "source": int,
    "holders": list,
    "born": int,
    "stake": float,
    "record": tuple,
    "newborn": bool,
    "pinned": bool,
    "merged": bool,
}
PROGRESS_FIELDS: dict[str, type] = {"level": int, "endowment": float, "scene": list}
#: By its first word, how each kind of line is written.
EXAMPLES = {
    "format": "format 1",
    "world": 'world rushhour hold_out=0 puzzles="my cards.txt"',
    "learner": "learner economy ties=oldest",
    "language": "language post max_firings=0",
    "progress": "progress level=10 endowment=20",
    "agent": "agent 7 post bid=2.5 pinned",
}


class Line(NamedTuple):
    number: int
    keyword: str
    tokens: list[Token]


def parse_line(entry: Entry) -> Line:
    word = entry.line.split()[0]
    if len(entry.line) > MAX_LINE:
        raise HayekError(f"this line is longer than the limit of {MAX_LINE} characters")
    if word.lower() not in (*HEADER_WORDS, "agent"):
        if word.startswith(OTHERS_COMMENTS):
            raise HayekError(NO_COMMENT)
        if not word.isalpha():
            raise HayekError("a program needs a line such as `agent sexpr` above it")
        raise HayekError(unknown("keyword", word, (*HEADER_WORDS, "agent")))
    try:
        tree = _parser()(entry.line)
    except TextError as error:
        raise _misread(entry.line, error.faults[0].column - 1) from None
    return Line(entry.number, str(tree.data), tree.children)


def _misread(line: str, offset: int) -> TextError:
    words = list(re.finditer(r"\S+", line))
    example = f"this line is written like `{EXAMPLES[words[0][0].lower()]}`"
    for word in words:
        if word.end() > offset and word[0].startswith(OTHERS_COMMENTS):
            return TextError([Fault.at(line, word.start(), NO_COMMENT)])
        if word.end() > offset:
            return TextError([Fault.at(line, word.start(), f"cannot read {quoted(word[0])}; {example}")])
    return TextError([Fault.at(line, offset, f"ends too soon; {example}")])


def split_setting(token: Token) -> tuple[str, str]:
    """A flag is a setting that is true."""
    key, equals, value = token.partition("=")
    value = value.strip()
    try:
        return key.strip().lower(), json.loads(value) if value[:1] == '"' else value if equals else "true"
    except ValueError:
        raise HayekError(f"{quoted(value)} has a stray backslash; write \\\\ for one") from None


def read_fields(line: Line, tokens: list[Token], kinds: dict[str, type], faults: Faults) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for token in tokens:
        try:
            key, text = split_setting(token)
            if key not in kinds:
                raise HayekError(unknown(f"{line.keyword} setting", key, kinds))
            if key in fields:
                raise HayekError(f"{key} is given twice")
            fields[key] = _value(key, text, kinds[key])
        except HayekError as error:
            faults.append(Fault(line.number, token.column or 1, str(error)))
    return fields


def _value(key: str, text: str, kind: type) -> Any:
    return (
        _record(text) if kind is tuple else _numbers(key, text) if kind is list else _amount(key, text, kind)
    )


def _numbers(key: str, text: str) -> tuple[int, ...]:
    if key == "holders" and text.count("/") >= HOLDERS:
        raise HayekError(f"holders must be up to {HOLDERS} ids, such as 12/7, not {quoted(text)}")
    return tuple(_amount(key, number, int) for number in text.split("/"))


def _amount(key: str, text: str, kind: type, most: float = LARGEST) -> Any:
    value: Any = convert(key, text, kind)
    if not 0 <= value <= most:
        raise HayekError(f"{key} must be from 0 to {most:g}, not {quoted(text)}")
    return value


def _record(text: str) -> tuple[float, ...]:
    if text.count("/") != 1:
        raise HayekError(f"record must be two shares, such as 0.7/0.7, not {quoted(text)}")
    return tuple(_amount("record", share, float, 1) for share in text.split("/"))


@cache
def _parser() -> Parser:
    return Parser(grammar_text(GRAMMARS / "population.lark"))
