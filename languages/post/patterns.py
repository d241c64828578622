"""Compares conditions. A pattern is symbols and variables, and must match its whole group."""

import re
from collections import Counter

from hayek.core.derived.syntax import CONSTANT, Node
from hayek.languages.rules.language import items

STRINGS = ("STRING", "any_string")
LONGEST_COMPARED = 24  # terms: comparing patterns backtracks


def covers(general: Node, special: Node) -> bool:
    """Matches one condition against the other's terms, as if those were text."""
    wide, narrow = ([items(pattern) for pattern in items(condition)] for condition in (general, special))
    if max(sum(map(len, patterns)) for patterns in (wide, narrow)) > LONGEST_COMPARED:
        return general == special
    letters: dict[object, str] = {}
    seen: Counter[Node] = Counter()

    def letter(term: Node) -> str:
        """Strings get letters from a range of their own, which no one-symbol variable matches."""
        key = term if term.rule.holds_value else object()
        return letters.setdefault(key, chr((0x400 if term.name in STRINGS else 0x100) + len(letters)))

    def expression(term: Node) -> str:
        wild, name = r"[^ ]*" if term.name in STRINGS else "[\u0100-\u03ff]", f"{term.name}{term.value:.0f}"
        seen[term] += 1
        if term.name == CONSTANT:
            return letter(term)
        return (
            wild
            if not term.rule.holds_value
            else f"(?P<{name}>{wild})"
            if seen[term] == 1
            else f"(?P={name})"
        )

    text = " ".join("".join(map(letter, pattern)) for pattern in narrow)
    return bool(re.fullmatch(" ".join("".join(map(expression, pattern)) for pattern in wide), text))
