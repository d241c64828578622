"""Folds a world into one kernel, and a market's languages into another. Neither imports the other."""

from collections.abc import Callable, Sequence

from hayek.core.kernels.primitives import kernel
from hayek.core.language import Run, linked
from hayek.core.state import EXHAUSTED, LIMIT, LOG, LOG_END, MOVES, RUNNING, SPENT, STATUS, Cells
from hayek.core.vocabulary import MAX_ARGUMENTS, TEXT_LENGTH, Action, Call, Primitive, Vocabulary

#: `run(language, code, start, state) -> (bid, steps)`
RunAny = Callable[[int, Cells, int, Cells], tuple[float, int]]

LOG_ENTRY = 1 + MAX_ARGUMENTS


def link_world(vocabulary: Vocabulary) -> Call:
    calls = [_acting(action) for action in vocabulary.actions]
    calls += [_padded(sense.kernel, len(sense.takes)) for sense in vocabulary.senses]
    if text := vocabulary.text:
        return _dispatch([_padded(text.length, 1), _padded(text.symbol, 2), *calls], TEXT_LENGTH)
    return _dispatch(calls, 0)


@kernel
def still(state: Cells) -> int:
    """The tick of a world that makes no move of its own."""
    return 0


def link_languages(runs: Sequence[Run], call: Call, first: int = 0) -> RunAny:
    run = linked(runs[0], call)
    if len(runs) == 1:
        return kernel(lambda language, code, start, state: run(call, code, start, state))
    rest = link_languages(runs[1:], call, first + 1)
    return kernel(
        lambda language, code, start, state: (
            run(call, code, start, state) if language == first else rest(language, code, start, state)
        )
    )


def _dispatch(calls: Sequence[Call], first: int) -> Call:
    """A binary search by number. Where a language names the number outright, the compiler removes it."""
    if len(calls) == 1:
        return calls[0]
    half = len(calls) // 2
    middle = first + half
    low, high = _dispatch(calls[:half], first), _dispatch(calls[half:], middle)
    return kernel(lambda n, s, a, b, c: low(n, s, a, b, c) if n < middle else high(n, s, a, b, c))


def _padded(primitive: Primitive, arity: int) -> Call:
    calls: list[Call] = [
        lambda n, s, a, b, c: primitive(s) + 0,  # the sum makes a bool an int
        lambda n, s, a, b, c: primitive(s, a) + 0,
        lambda n, s, a, b, c: primitive(s, a, b) + 0,
        lambda n, s, a, b, c: primitive(s, a, b, c) + 0,
    ]
    return kernel(calls[arity])


def _acting(action: Action) -> Call:
    """Adds what holds for every action: none after the end, the limit, and the record of moves."""
    attempt, counted = _padded(action.kernel, len(action.takes)), action.counted

    @kernel
    def act(number: int, state: Cells, a: int, b: int, c: int) -> int:
        if state[STATUS] != RUNNING or not attempt(number, state, a, b, c):
            return 0
        state[MOVES] += 1
        if counted:
            state[SPENT] += 1
            if state[SPENT] > state[LIMIT]:
                state[STATUS] = EXHAUSTED
                return 1
        if state[LOG] and state[LOG] < state[LOG_END]:
            at = state[LOG]
            state[at], state[at + 1], state[at + 2], state[at + 3] = number, a, b, c
            state[LOG] += LOG_ENTRY
        return 1

    return act
