"""A condition has a pattern for each group. A pattern is symbols and variables, and matches a whole group."""

import re
from collections import Counter
from itertools import chain

from hayek.languages.rules.rule import Term

Pattern = tuple[Term, ...]
Condition = tuple[Pattern, ...]

ANY_STRING, ANY_SYMBOL = "*", "?"
UNNAMED = {"x": ANY_STRING, "y": ANY_SYMBOL}
VARIABLE = re.compile(r"[xy][0-9]+|[*?]", re.IGNORECASE)
ANYTHING: Pattern = (ANY_STRING,)

LONGEST_COMPARED = 24  # terms: comparing patterns backtracks


def is_string(term: Term) -> bool:
    return isinstance(term, str) and term[0] in "x*"


def is_named(term: Term) -> bool:
    return isinstance(term, str) and term[0] in "xy"


def standard(condition: Condition) -> Condition:
    """The same condition, with variables numbered in order, lone ones unnamed, and `* *` merged."""
    terms = list(chain(*condition))
    names: dict[Term, Term] = {ANY_STRING: ANY_STRING, ANY_SYMBOL: ANY_SYMBOL}
    used = {"x": 0, "y": 0}
    for term in terms:
        if isinstance(term, str) and term not in names:
            kind = term[0]
            if terms.count(term) == 1:
                names[term] = UNNAMED[kind]
            else:
                names[term] = f"{kind}{used[kind]}"
                used[kind] += 1
    patterns = []
    for pattern in condition:
        kept: list[Term] = []
        for term in pattern:
            term = names.get(term, term)
            if term != ANY_STRING or not kept or kept[-1] != term:
                kept.append(term)
        patterns.append(tuple(kept))
    return tuple(patterns)


def covers(general: Condition, special: Condition) -> bool:
    """Matches one condition against the other's terms, as if those were text."""
    if max(sum(map(len, condition)) for condition in (general, special)) > LONGEST_COMPARED:
        return general == special
    letters: dict[object, str] = {}

    def letter(term: Term) -> str:
        """Strings get letters from a range of their own, which no one-symbol variable matches."""
        key = object() if term in (ANY_STRING, ANY_SYMBOL) else term
        return letters.setdefault(key, chr((0x400 if is_string(term) else 0x100) + len(letters)))

    text = " ".join("".join(map(letter, pattern)) for pattern in special)
    seen: Counter[Term] = Counter()

    def expression(term: Term) -> str:
        if isinstance(term, int):
            return letter(term)
        seen[term] += 1
        wild = r"[^ ]*" if is_string(term) else "[\u0100-\u03ff]"
        return wild if not is_named(term) else f"(?P<{term}>{wild})" if seen[term] == 1 else f"(?P={term})"

    return bool(re.fullmatch(" ".join("".join(map(expression, pattern)) for pattern in general), text))
