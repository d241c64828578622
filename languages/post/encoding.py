"""Conditions to code: lengths are checked first, then the groups, the most constrained first."""

from itertools import chain

from hayek.languages.post import machine
from hayek.languages.post.patterns import ANY_STRING, ANY_SYMBOL, ANYTHING, Condition, Pattern, is_string
from hayek.languages.rules.rule import Term

UNBOUNDED = 2**31 - 1


def encode_condition(condition: Condition) -> list[int]:
    bounds: list[int] = []
    waiting: dict[int, list[Term]] = {}  # by group, its string variables
    for group, pattern in enumerate(condition):
        if pattern != ANYTHING:
            strings = [term for term in pattern if is_string(term)]
            if (fewest := len(pattern) - len(strings)) or not strings:
                bounds += group, fewest, UNBOUNDED if strings else fewest
            if len(strings) > 1 or any(term != ANY_STRING and term != ANY_SYMBOL for term in pattern):
                waiting[group] = strings

    code = [len(bounds) // 3, *bounds]
    slots: dict[object, int] = {}
    while waiting:
        group = min(waiting, key=lambda group: len([term for term in waiting[group] if term not in slots]))
        del waiting[group]
        later = set(chain(*[condition[other] for other in waiting]))
        code += machine.BEGIN, group, *_encode_pattern(condition[group], slots, later)
    return [*code, machine.MATCHED, 0]


def _encode_pattern(pattern: Pattern, slots: dict[object, int], later: set[Term]) -> list[int]:
    code: list[int] = []
    private = True
    for place, term in enumerate(pattern):
        if isinstance(term, int):
            code += machine.SYMBOL, term
        elif term in slots:
            code += machine.SAME_STRING if is_string(term) else machine.SAME_SYMBOL, slots[term]
        else:
            op = machine.BIND_SYMBOL
            if is_string(term):
                searching = any(is_string(other) and other not in slots for other in pattern[place + 1 :])
                op = machine.TRY_STRING if searching else machine.LAST_STRING
            code += op, len(slots)
            unnamed = term in (ANY_STRING, ANY_SYMBOL)
            slots[len(slots) if unnamed else term] = len(slots)
            private = private and (unnamed or term not in later)
    return [*code, machine.END, private]
