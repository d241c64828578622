"""Linear genetic programming: a list of instructions on four registers, which begin at 0, and then a bid.

grab 2
r0 = num-correct * 0.5
if look 1 0 < r0: drop 1
bid r0 + 1
"""

import hayek
from hayek import Part


class Linear(hayek.DerivedLanguage):
    """Register programs."""

    name = "linear"
    memory = 4
    weights = {"MOVE": 6}
    grammar = r"""
        start: instruction ("\n" instruction)* "\n" "bid" formula
        instruction: MOVE
            | REGISTER "=" formula                      -> assign
            | "if" operand "<" operand ":" instruction  -> guard
        formula: operand OPERATOR operand
        operand: REGISTER -> load | CONSTANT | READING
        REGISTER: "r0" | "r1" | "r2" | "r3"
        OPERATOR: "+" | "-" | "*" | "/"
    """


def start(run: Part, instructions: Part, bid: Part) -> float:
    instructions()
    return max(bid(), 0.0) if run.acted else hayek.ABSTAIN


def assign(run: Part, register: Part, formula: Part) -> None:
    run.set(register(), formula())


def guard(left: Part, right: Part, instruction: Part) -> None:
    if left() < right():
        instruction()


def formula(left: Part, operator: Part, right: Part) -> float:
    """A terminal of several strings gives the place of the one that was written."""
    a, b = left(), right()
    return (a + b, a - b, a * b, a / b if b else 0.0)[int(operator())]


def load(run: Part, register: Part) -> float:
    return run.get(register())


@hayek.hookimpl
def hayek_languages() -> list[type[Linear]]:
    return [Linear]
