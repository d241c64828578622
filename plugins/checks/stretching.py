"""The longest and the deepest texts that a language accepts, found without knowing its grammar.

Where a stretch of a program can be repeated, or the two ends of a bracket, it is repeated as far as it goes.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from hayek.core.errors import TextError
from hayek.core.language import Language

MOST_REPEATS = 600
MOST_WORDS = 30  # in a program that is tried
MOST_STRETCHES = 5  # of each sort
WORD = re.compile(r"\s*(?:[\w.'?!<>=-]+|\S)")


class Stretch(NamedTuple):
    before: str
    left: str
    middle: str
    right: str
    after: str

    def text(self, times: int) -> str:
        return self.before + self.left * times + self.middle + self.right * times + self.after


def extremes(language: Language[Any], programs: list[Any]) -> Iterator[tuple[str, Any]]:
    """Each as text and as a program."""
    texts = sorted({language.format(program) for program in programs}, key=lambda text: (-len(text), text))
    short = [words for text in texts if len(words := WORD.findall(f"\n{text}")) <= MOST_WORDS]
    for stretches in _runs, _nests:
        seen: set[str] = set()
        for stretch in (each for words in short[:12] for each in stretches(words)):
            if len(seen) == MOST_STRETCHES:
                break
            beginning = "".join(WORD.findall(stretch.left)[:2]).strip()
            if beginning not in seen and _read(language, stretch.text(2)) is not None:
                seen.add(beginning)
                text = stretch.text(_most(language, stretch))
                yield text, language.parse(text)


def _read(language: Language[Any], text: str) -> Any:
    with suppress(TextError):
        return language.parse(text)
    return None


def _most(language: Language[Any], stretch: Stretch) -> int:
    if _read(language, stretch.text(MOST_REPEATS)) is not None:
        return MOST_REPEATS
    return 1 + bisect_left(
        range(2, MOST_REPEATS), True, key=lambda times: _read(language, stretch.text(times)) is None
    )


def _cut(words: list[str], *places: int) -> Stretch:
    bounds = [0, *places, len(words)]
    return Stretch(*("".join(words[start:stop]) for start, stop in pairwise(bounds)))


def _runs(words: list[str]) -> Iterator[Stretch]:
    return (_cut(words, start, stop, stop, stop) for start, stop in combinations(range(len(words) + 1), 2))


def _nests(words: list[str]) -> Iterator[Stretch]:
    """A bracket, with a few words before it, round a word or another bracket."""
    spans, opened = [], []
    for place, word in enumerate(map(str.strip, words)):
        if word in "([{":
            opened.append(place)
        elif word in ")]}" and opened:
            spans.append((opened.pop(), place + 1))
    for start, stop in spans:
        for first, last in [
            *spans,
            *((place, place + 1) for place in range(start + 1, stop - 1)),
            (start + 1, stop - 1),
        ]:
            if start < first < last < stop:
                yield from (_cut(words, max(0, start - lead), first, last, stop) for lead in range(7))
