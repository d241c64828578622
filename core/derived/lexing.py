"""The terminals of a derived language, and how its values are spelled."""

import math
import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from hayek.core.derived.syntax import BLANK, CONSTANT, Node, Rule, Syntax
from hayek.core.errors import HayekError, quoted, unknown
from hayek.core.vocabulary import BOOL, Choice

BLANKS = ("*", "$1", "$2", "$3", "$4")
#: A variable's value is its place among the usual names. Any other name is numbered from here.
FIRST_OWN_NAME = 1000

_REAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_END_OF_WORD = r"(?!\w|[-:']\w)"
_own_names: dict[str, int] = {}


class Token(NamedTuple):
    type: str
    text: str
    offset: int


class Lexicon:
    """`names` gives the usual names of each terminal that stands for variables."""

    def __init__(self, syntax: Syntax, names: dict[str, list[str]], quoted_constants: bool) -> None:
        self._syntax, self.names, self._quoted = syntax, names, quoted_constants
        #: By terminal: its rank, the lowest first; its regular expression; and what a message calls it.
        self.terminals: dict[str, tuple[int, str, str]] = {}
        #: The text of each terminal that is one fixed string.
        self.strings: dict[str, str] = {}
        self._by_pattern: dict[str, str] = {}
        choices = (rule.values for rule in syntax.rules if rule.name != CONSTANT)
        strings = syntax.keywords.union(*(each.names for each in choices if isinstance(each, Choice)))
        self._keywords = {text.lower() for text in strings}
        spellings = [("", *spelling) for rule in syntax.rules for spelling in rule.spellings]
        loose = {text for spelling in spellings for before, text in pairwise(spelling) if before != "("}
        #: Those that do not need a bracket before them.
        self._loose_keywords = {text.lower() for text in loose | (strings - syntax.keywords)}
        marks = "|".join(re.escape(text) for text in sorted(strings) if re.match(r"[^\w\s\0]", text))
        letter = rf"(?:(?!{marks or '(?!)'})\S|(?<=\w)-(?=\w))"
        values = {
            name for rule in syntax.rules if isinstance(rule.values, Choice) for name in rule.values.names
        }
        odd = sorted((name for name in values if not re.fullmatch(f"{letter}+", name)), key=len, reverse=True)
        self._constant = (
            rf"'(?:{'|'.join([*map(re.escape, odd), f'{letter}+'])})|{_REAL}{_END_OF_WORD}|{letter}+"
        )
        self.gap = re.compile("(?:{})*".format("|".join([r"\s", *map(re.escape, syntax.ignored)])))
        self.any_word = re.compile(rf"{letter}+|\S")
        self.scanner = cache(self._scanner)

    def printed_only(self, text: str) -> bool:
        return text.isspace() or text in self._syntax.ignored

    def of_string(self, text: str) -> str:
        word = bool(re.search(r"\w$", text))
        pattern = re.escape(text.lower()) + _END_OF_WORD * word
        name = self._terminal(0 if word else 3, pattern, repr(text))
        self.strings[name] = text
        return name

    def of_value(self, rule: Rule) -> list[str]:
        if rule.name == CONSTANT:
            return [self._terminal(2, self._constant, "a constant")]
        if rule.name == BLANK:
            suffix = re.escape(self._blank_suffix(rule))
            return [self._terminal(1, rf"(?:\*|\$[1-4]){suffix}(?!\w)", "a blank")]
        if isinstance(rule.values, Choice):
            return list(map(self.of_string, rule.values.names))
        return [self._terminal(1, f"(?:{self._syntax.variables[rule.name]}){_END_OF_WORD}", "a variable")]

    def _terminal(self, rank: int, pattern: str, label: str) -> str:
        name = self._by_pattern.setdefault(pattern, f"T{len(self._by_pattern)}")
        self.terminals[name] = rank, pattern, label
        return name

    def _scanner(self, wanted: Iterable[str]) -> re.Pattern[str]:
        """Only what may come next is looked for, so one word can mean two things in two places."""
        known = (name for name in wanted if name in self.terminals)
        order = sorted(known, key=lambda name: (self.terminals[name][0], -len(self.terminals[name][1])))
        choices = "|".join(f"(?P<{name}>{self.terminals[name][1]})" for name in order)
        return re.compile(f"(?>{self.gap.pattern})(?:{choices or '(?!)'})", re.IGNORECASE)

    def read(self, rule: Rule, text: str) -> float:
        values = rule.values
        if rule.name == BLANK:
            return BLANKS.index(text.partition(":")[0])
        if isinstance(values, Choice):
            if (value := values.find(text.removeprefix("'") if rule.name == CONSTANT else text)) is None:
                raise HayekError(unknown(values.name, text.removeprefix("'"), values.names))
            return value
        if rule.name != CONSTANT:
            name, usual = text.lower(), self.names[rule.name]
            if name in usual:
                return usual.index(name)
            return _own_names.setdefault(name, FIRST_OWN_NAME + len(_own_names))
        if not re.fullmatch(_REAL, text, re.IGNORECASE):
            raise HayekError(f"expected a number, not {quoted(text)}")
        if not math.isfinite(number := float(text)):
            raise HayekError("this number is too large")
        if values:
            require_whole(number, values.values if rule.strict else None)
        return number

    def write(self, node: Node) -> str:
        rule, value = node.rule, node.value
        if rule.name == BLANK:
            return BLANKS[int(value)] + self._blank_suffix(rule)
        if isinstance(rule.values, Choice):
            name = rule.values.names[int(value)]
            return f"'{name}" if rule.name == CONSTANT and self._needs_mark(rule.values, name) else name
        if rule.name == CONSTANT:
            return repr(value).removesuffix(".0")
        if value < FIRST_OWN_NAME:
            return self.names[rule.name][int(value)]
        return list(_own_names)[int(value) - FIRST_OWN_NAME]

    def _needs_mark(self, values: Choice, name: str) -> bool:
        """A constant that could be taken for something else gets a quote mark.

        Where names may end in a prime they go without, since 'F' would look like a quoted F.
        """
        stem = name.removesuffix("'")
        variable = any(re.fullmatch(each, stem, re.IGNORECASE) for each in self._syntax.variables.values())
        if f"{stem}'" in values.names and re.fullmatch(r"[^\W\d]\w*", stem):
            return variable or stem.lower() in self._loose_keywords
        plain = re.fullmatch(r"-?\w+", name) and name.lower() not in self._keywords and not variable
        return not plain or (self._quoted and values != BOOL)

    def _blank_suffix(self, rule: Rule) -> str:
        """A grammar that knows nothing of blanks may have a use of its own for `*`."""
        return "" if self._syntax.own_creators else f":{rule.kind.symbol.strip('_')}"


def require_whole(number: float, usual: range | None) -> None:
    if number % 1 or abs(number) >= 10**6:
        raise HayekError(f"expected a whole number of up to 6 digits, not {number:g}")
    if usual and int(number) not in usual:
        raise HayekError(f"expected a number from {usual[0]} to {usual[-1]}, not {number:g}")
