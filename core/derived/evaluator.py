"""Finds each rule's meaning, and links them all with a world into one kernel."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from hayek.core.derived.source import Source
from hayek.core.derived.syntax import CREATOR, LIST, Rule, Syntax
from hayek.core.errors import HayekError
from hayek.core.kernels.nodes import SPAN, VALUE, WIDTH
from hayek.core.kernels.parts import LEAVES, SLOTS, STEPS_LEFT, Meaning, Meanings, Part, attempt, total
from hayek.core.kernels.primitives import integers, kernel, onward, real_at, reals, whole
from hayek.core.language import ABSTAIN, Linkable, Run
from hayek.core.state import SIZE, Cells
from hayek.core.vocabulary import Call, Choice

Lookup = Callable[[str], Any]


class Evaluator(Linkable):
    def __init__(
        self, source: Source, syntax: Syntax, find: Lookup, memory: int, steps: tuple[int, int]
    ) -> None:
        """`find(name)` gives the author's function of that name, or None."""
        self._source, self._syntax, self._find = source, syntax, find
        self._memory, self._steps = memory, steps
        self._own = {rule: self._meaning(rule) for rule in syntax.rules if not rule.word}

    def link(self, call: Call) -> Run:
        words, rules = self._syntax.vocabulary.words, self._syntax.rules
        spoken = {id(word): _word(call, number, word.takes) for number, word in enumerate(words)}
        meanings = Meanings(self._own.get(rule) or spoken[id(rule.word)] for rule in rules)
        leaves, slots, (base, per_size) = (
            sum(rule.holds_value for rule in rules),
            max(1, self._memory),
            self._steps,
        )

        @kernel
        def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
            counters, memory = integers(3), reals(slots)
            allowed = base + per_size * state[SIZE] + code[start + SPAN] // WIDTH
            counters[STEPS_LEFT], counters[LEAVES], counters[SLOTS] = allowed, leaves, slots
            for slot in range(slots):
                memory[slot] = 0.0
            bid = attempt(Part(onward(code, start), state, counters, memory, meanings), ABSTAIN)
            return bid, allowed - counters[STEPS_LEFT]

        return run

    def _meaning(self, rule: Rule) -> Meaning:
        if rule.holds_value or rule.kind.name == CREATOR:
            return Meaning(_value, True, 0)
        if rule.name == LIST:
            return Meaning(total, True, 0)
        function, count = _equal if rule.name == "equal_" else self._find(rule.name), len(rule.slots)
        names = list(inspect.signature(function).parameters) if function else []
        takes_run = names[:1] == ["run"]
        if function and len(names) - takes_run == count:
            vars(function)["jit_options"] = {"error_model": "python"}  # so that dividing by zero is alike
            return Meaning(kernel(function), takes_run, count)
        if count == 1 and not rule.aliased and (not function or len(rule.kind.rules) > 2):
            return Meaning(_passed_on, False, 1)
        signature = f"def {rule.name}({', '.join(slot.kind.label.split()[-1] for slot in rule.slots)})"
        if not function:
            raise self._source.mistake(
                rule.place, f"this has no meaning; write `{signature}` beside the class"
            )
        code = function.__code__
        raise HayekError(
            f"{code.co_filename}:{code.co_firstlineno}: the grammar gives {rule.name} {count} "
            f"part{'s' * (count != 1)}, as in `{signature}`, but this takes {len(names) - takes_run}"
        )


@kernel
def _value(run: Part) -> float:
    return real_at(run.node, VALUE)


@kernel
def _passed_on(part: Part) -> float:
    return part()


def _equal(reading: Part, value: Part) -> bool:
    return reading() == value()


@kernel
def _argument(part: Part, choices: int) -> int:
    """One of a finite type wraps round, so that no program can name a thing that does not exist."""
    value = whole(part())
    return value if not choices or 0 <= value < choices else value % choices


def _word(call: Call, number: int, takes: Sequence[Any]) -> Meaning:
    i, j, k, *_ = *(len(kind.names) if isinstance(kind, Choice) else 0 for kind in takes), 0, 0, 0
    by_arity: list[Callable[..., int]] = [
        lambda run: call(number, run.state, 0, 0, 0),
        lambda run, a: call(number, run.state, _argument(a, i), 0, 0),
        lambda run, a, b: call(number, run.state, _argument(a, i), _argument(b, j), 0),
        lambda run, a, b, c: call(number, run.state, _argument(a, i), _argument(b, j), _argument(c, k)),
    ]
    return Meaning(kernel(by_arity[len(takes)]), True, len(takes))
