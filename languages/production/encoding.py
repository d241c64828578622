"""Conditions to code. The test with the fewest unknowns goes first, so that a sense binds what it can."""

from hayek.languages.production import machine
from hayek.languages.production.conditions import ANYTHING, Signatures, Test
from hayek.languages.rules.machine import PHRASE, encode_phrase
from hayek.languages.rules.rule import Phrase, Term


def encode_condition(tests: tuple[Test, ...], signatures: Signatures) -> tuple[list[int], dict[str, int]]:
    code: list[int] = []
    slots: dict[str, int] = {}
    waiting = list(tests)

    def unknowns(test: Test) -> int:
        needed = test.terms[:-1] if test.equal else test.terms
        return len([term for term in needed if isinstance(term, str) and term not in slots])

    while waiting:
        test = min(waiting, key=unknowns) if len(waiting) > 1 else waiting[0]
        waiting.remove(test)
        if test.terms[-1] == ANYTHING:
            continue
        terms: list[Term] = []
        for term, kind in zip(test.terms, signatures[test.number], strict=True):
            term = f"*{len(slots)}" if term == ANYTHING else term
            terms.append(term)
            given = test.equal and len(terms) == len(test.terms)
            if isinstance(term, str) and term not in slots and not given:
                slots[term] = len(slots)
                code += machine.EACH, slots[term], kind.values[0], kind.values[-1], *[0] * (PHRASE - 2)
        *arguments, value = terms
        if isinstance(value, int):
            code += machine.IS if test.equal else machine.IS_NOT, value
        elif value in slots:
            code += machine.SAME if test.equal else machine.NOT_SAME, slots[value]
        else:
            code += machine.BIND, slots.setdefault(value, len(slots))
        code += encode_phrase(Phrase(test.number, tuple(arguments)), slots)
    return [*code, machine.MATCHED], slots
