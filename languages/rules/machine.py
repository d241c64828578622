"""Fires an agent's first rule that applies, again and again, until none does.

A rule applies if its condition matches and its first action is possible. If a later action is not, the
plan is void and the agent does not bid: otherwise rules fill up with actions that do nothing.

A program is the most firings, a run of rules, and then 0. A rule is its length, its condition's length, the
condition, and its moves. A phrase is a word's number, a bit for each argument that is a variable, and
three arguments.
"""

from collections.abc import Callable

from hayek.core.kernels.primitives import integers, kernel
from hayek.core.language import ABSTAIN
from hayek.core.state import LIMIT, RUNNING, SIZE, STATUS, Cells
from hayek.core.vocabulary import MAX_ARGUMENTS, Call

#: `match(call, code, start, state, values, patience) -> (matched, steps)` leaves its variables in `values`.
Match = Callable[[Call, Cells, int, Cells, Cells, int], tuple[bool, int]]

PHRASE = 2 + MAX_ARGUMENTS
MAX_TERMS = 128  # in one condition. Kernels size their scratch memory by it
MAX_STEPS = 300_000_000  # in one plan: about a second


@kernel
def fire(match: Match, call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
    values, patience = integers(MAX_TERMS), 100 * (state[SIZE] + 4)
    rule, steps, firings = start + 1, 0, 0
    while code[rule]:
        matched, cost = match(call, code, rule + 2, state, values, patience)
        steps += cost
        if steps > MAX_STEPS:
            return ABSTAIN, steps
        first = rule + 2 + code[rule + 1]
        if not (matched and say(call, code, first, state, values)):
            rule += code[rule]
            continue
        for move in range(first + PHRASE, rule + code[rule], PHRASE):
            if state[STATUS] == RUNNING and not say(call, code, move, state, values):
                return ABSTAIN, steps
        firings += 1
        # The second test is for actions that are not counted, and so have no limit.
        if state[STATUS] != RUNNING or firings > state[LIMIT] or firings == code[start]:
            break
        rule = start + 1
    return 0.0, steps


@kernel
def say(call: Call, code: Cells, at: int, state: Cells, values: Cells) -> int:
    variables, a, b, c = code[at + 1], code[at + 2], code[at + 3], code[at + 4]
    return call(
        code[at],
        state,
        values[a] if variables & 1 else a,
        values[b] if variables & 2 else b,
        values[c] if variables & 4 else c,
    )
