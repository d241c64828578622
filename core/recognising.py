"""What any grammar can tell about a text that is unfinished or wrong, and how to word that."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from attrs import Factory, define

from hayek.core.errors import nearest, quoted

BRACKETS = {"(": ")", "[": "]", "{": "}"}
MOST_MISSING = 4  # closing brackets in one place
MOST_LISTED = 40

#: Ways to write one operator. A hint never leaves its row, so it never changes what a test means.
SYNONYMS = [
    ("!=", "<>", "~=", "=/=", "/=", "\N{NOT EQUAL TO}"),
    ("=", "==", "==="),
    ("<=", "=<", "\N{LESS-THAN OR EQUAL TO}"),
    (">=", "\N{GREATER-THAN OR EQUAL TO}"),
    ("->", "=>", "-->", "\N{RIGHTWARDS ARROW}"),
]
OTHERS_COMMENTS, NO_COMMENT = (";", "//"), "a comment begins with #"
OPPOSITES = {"!=": "=", "<=": ">", ">=": "<"}
_OPERATOR = re.compile("|".join(sorted((own for row in SYNONYMS for own in row), key=len, reverse=True)))


@define
class Ahead:
    """What may come next."""

    #: The grammar's own strings, and the world's words.
    strings: set[str] = Factory(set)
    #: What a message calls the rest: "a constant", "nothing more".
    classes: set[str] = Factory(set)
    #: Members of those classes that fit here.
    values: list[str] = Factory(list)
    #: Patterns whose meaning only the language's own code knows.
    patterns: list[re.Pattern[str]] = Factory(list)

    def __str__(self) -> str:
        names = [*map(repr, sorted(self.strings)), *sorted(self.classes)]
        return " or ".join(names[:MOST_LISTED] + ["..."] * (len(names) > MOST_LISTED))


class Recogniser(ABC):
    """Follows a text through a grammar without building a program."""

    @property
    @abstractmethod
    def strings(self) -> frozenset[str]:
        """Every fixed string of the grammar, in lower case."""

    @property
    def variables(self) -> Iterable[str]:
        """A regular expression for each kind of variable."""
        return ()

    @abstractmethod
    def stumble(self, text: str) -> int | None:
        """The offset of the first thing that does not fit; the text's length if it ends too soon."""

    @abstractmethod
    def ahead(self, text: str) -> Ahead:
        """Empty if the text has already gone wrong."""

    @abstractmethod
    def uses(self, keyword: str) -> list[str]:
        """The grammar's alternatives that have this string, each on a line."""

    def complaint(self, text: str, offset: int, word: str) -> tuple[int, str]:
        """The place and the cause, where `word` does not fit. It is empty at the end of the text."""
        return (
            self._odd_comment(text, offset)
            or self._odd_operator(text, offset)
            or self._unbalanced(text, offset, word)
            or self.misplaced(text, offset, word)
        )

    def misplaced(self, text: str, offset: int, word: str, aside: str = "") -> tuple[int, str]:
        ahead = self.ahead(text[:offset])
        close = nearest(word, ahead.strings - {word})
        if len(ahead.strings) == 1 and not ahead.classes and (opener := min(ahead.strings)) in BRACKETS:
            inner = self.ahead(f"{text[:offset]} {opener}")
            if len(inner.strings) == 1 and not inner.classes:  # the bracket alone would say too little
                ahead = Ahead({opener + min(inner.strings)})
        advice = f"did you mean {close!r}?" if close else str(ahead) and f"expected {ahead}"
        causes = f"unexpected {quoted(word)}" if word else "ends too soon", aside, advice
        return offset, "; ".join(filter(None, causes))

    def _odd_comment(self, text: str, offset: int) -> tuple[int, str] | None:
        mark = next((own for own in OTHERS_COMMENTS if text.startswith(own, offset)), None)
        return (offset, NO_COMMENT) if mark and mark not in self.strings else None

    def _odd_operator(self, text: str, offset: int) -> tuple[int, str] | None:
        """The grammar may have taken its first mark for something else."""
        nearby = _OPERATOR.finditer(text, max(0, offset - 2), offset + 3)
        found = next((each for each in nearby if each.start() <= offset < each.end()), None)
        if not found or found[0] in self.strings:
            return None
        row = next(row for row in SYNONYMS if found[0] in row)
        cause, opposite = f"this language has no {found[0]!r}", OPPOSITES.get(row[0])
        if same := [own for own in row if own in self.strings]:
            cause += f"; did you mean {same[0]!r}?"
        elif {opposite, "not"} <= self.strings:
            cause += f"; negate {opposite!r} with 'not'"
        return found.start(), cause

    def _unbalanced(self, text: str, offset: int, word: str) -> tuple[int, str] | None:
        """A bracket is blamed only if mending it lets the text read on past `word`."""

        def gain(at: int, removed: int, added: str) -> float:
            stop = self.stumble(text[:at] + added + text[at + removed :])
            return math.inf if stop is None else stop - len(added) + removed - offset - len(word)

        for opener, closer in BRACKETS.items():
            missing = text.count(opener) - text.count(closer) if {opener, closer} <= self.strings else 0
            if missing > 0:
                at = len(text[:offset].rstrip(f"{opener} \t\n")) if word else offset
                waiting = _open_brackets(text[:at], opener, closer)
                counts = range(1, 1 + min(missing, len(waiting), MOST_MISSING))
                gains = {closer * count: gain(at, 0, closer * count) for count in counts}
                if gains and gains[best := max(gains, key=gains.__getitem__)] >= 0:
                    rest = text[at:].strip().partition("\n")[0]
                    place = f"before {quoted(rest)}" if rest else "at the end"
                    return waiting[-1], f"this {opener!r} is never closed; add {best!r} {place}"
            elif missing and (at := text.rfind(closer, 0, offset + 1)) >= 0 and gain(at, 1, "") >= 0:
                return at, f"this {closer!r} is one too many"
        return None


def _open_brackets(text: str, opener: str, closer: str) -> list[int]:
    waiting: list[int] = []
    for offset, mark in enumerate(text):
        if mark == opener:
            waiting.append(offset)
        elif mark == closer:
            del waiting[-1:]
    return waiting
