"""Finds each rule's meaning, and links them all with a world into one kernel."""

import inspect
from collections.abc import Callable
from typing import Any

from hayek.core.derived.source import Source
from hayek.core.derived.syntax import CREATOR, LIST, START, Rule, Syntax
from hayek.core.derived.words import link_words
from hayek.core.errors import HayekError
from hayek.core.kernels.nodes import SPAN, VALUE, WIDTH
from hayek.core.kernels.parts import COUNTERS, LAST_SLOT, LEAVES, STEPS_LEFT, Meaning, Meanings, Part, attempt
from hayek.core.kernels.primitives import integers, kernel, onward, real_at, reals
from hayek.core.language import ABSTAIN, Linkable, Run
from hayek.core.state import SIZE, Cells
from hayek.core.vocabulary import Call

Lookup = Callable[[str], Any]


class Evaluator(Linkable):
    def __init__(
        self, source: Source, syntax: Syntax, find: Lookup, memory: int, steps: tuple[int, int]
    ) -> None:
        """`find(name)` gives the author's function of that name, or None."""
        self._source, self._syntax, self._find = source, syntax, find
        self._memory, self._steps, self._own = memory, steps, tuple(map(self._meaning, syntax.rules))
        self._key = syntax, memory, steps, self._own

    def __eq__(self, other: object) -> bool:
        """So that every market of one language and world shares one link."""
        return isinstance(other, Evaluator) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._syntax)

    def link(self, call: Call) -> Run:
        rules = self._syntax.rules
        plain, computed, total = (Meaning(own, True, 0) for own in link_words(call, self._syntax.vocabulary))
        meanings = Meanings([*(own or total for own in self._own), plain, computed])
        leaves, slots, (base, per_size) = (
            sum(rule.holds_value for rule in rules),
            1 << max(0, self._memory - 1).bit_length(),
            self._steps,
        )

        @kernel
        def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
            counters, memory = integers(COUNTERS), reals(slots)
            allowed = base + per_size * state[SIZE] + 2 * code[start + SPAN] // WIDTH
            counters[STEPS_LEFT], counters[LEAVES], counters[LAST_SLOT] = allowed, leaves, slots - 1
            for slot in range(slots):
                memory[slot] = 0.0
            bid = attempt(Part(onward(code, start), state, counters, memory, meanings), ABSTAIN)
            return bid, allowed - counters[STEPS_LEFT]

        return run

    def _meaning(self, rule: Rule) -> Meaning | None:
        """None for a list, and for what is never run."""
        if rule.name == LIST and not rule.repeat:  # a bracket
            return Meaning(_in_turn, True, 0)
        if rule.repeat or rule.word or rule.kind.name == CREATOR:
            return None
        if rule.holds_value:
            return Meaning(_value, True, 0) if rule.kind.name == START else None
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


@kernel
def _in_turn(run: Part) -> float:
    value = 0.0
    for part in run:
        value += part()
    return value


def _equal(reading: Part, value: Part) -> bool:
    return reading() == value()
