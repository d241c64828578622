"""How a derived language's evaluator reaches the world.

Most of the time goes on moves whose arguments are constants. So when a program is encoded, each such word is
packed into one number, and each list gets an index, from which it makes those moves without a call.
"""

from collections.abc import Callable

import numpy as np

from hayek.core.derived.draft import A_LIST, NOWHERE, PROGRAM, Draft, end_of, rule_at
from hayek.core.derived.variables import name_variables
from hayek.core.kernels.nodes import RULE, SPARE, VALUE, WIDTH, children, is_named
from hayek.core.kernels.parts import STEPS_LEFT, Part
from hayek.core.kernels.primitives import kernel, onward, real_at, whole
from hayek.core.state import Cells
from hayek.core.vocabulary import MAX_ARGUMENTS, Call, Choice, Vocabulary

BYTE = 255
ELSEWHERE, END = -1, -2  # in a list's index


@kernel
def pack_words(draft: Draft, plain: int) -> int:
    """Gives each word the rule `plain` if it can be packed, or else the next. Returns the code's end."""
    cells, end = draft.cells, end_of(draft, PROGRAM)
    for at in range(end - WIDTH, PROGRAM - 1, -WIDTH):
        rule = rule_at(draft, at)
        if rule.traits & -A_LIST:
            cells[at + SPARE], end = end - at, write_index(cells, at, plain, end)
        elif rule.word != NOWHERE:
            packed, shift, fits = rule.word, 8, rule.word <= BYTE
            for argument in children(cells, at):
                value, usual = (
                    whole(real_at(cells, argument + VALUE)),
                    draft.slots[rule.slot + shift // 8 - 1],
                )
                fits &= cells[argument + RULE] == draft.kinds[usual.kind].constant
                fits &= 0 <= value < min(usual.low + usual.count, BYTE // 2)
                packed, shift = packed | value << shift, shift + 8
            cells[at + RULE], cells[at + SPARE] = plain + (not fits), packed if fits else rule.word
    return end


@kernel
def write_index(cells: Cells, items: int, plain: int, index: int) -> int:
    """Two cells an item: a move's number and its packed arguments, or ELSEWHERE and the item's place."""
    for item in children(cells, items):
        move, packed = cells[item + RULE] == plain and is_named(cells, item, "MOVE"), cells[item + SPARE]
        cells[index], cells[index + 1] = (
            packed & BYTE if move else ELSEWHERE,
            packed >> 8 if move else item - items,
        )
        index += 2
    cells[index] = END
    return index + 1


@kernel
def pack_words_and_variables(draft: Draft, plain: int) -> int:
    name_variables(draft, False)
    return pack_words(draft, plain)


def link_words(call: Call, vocabulary: Vocabulary) -> tuple[Callable[[Part], float], ...]:
    """The meanings of a packed word, of any other, and of a list."""
    #: By word and argument: how many values a finite type has, or 0.
    choices = np.zeros((len(vocabulary.words), MAX_ARGUMENTS), np.int64)
    for row, word in zip(choices, vocabulary.words, strict=True):
        row[: len(word.takes)] = [len(kind.names) if isinstance(kind, Choice) else 0 for kind in word.takes]

    # With these as constants, the compiler leaves out the senses, and the arguments that no action takes.
    last_action, arity = len(vocabulary.actions) - 1, max(len(action.takes) for action in vocabulary.actions)
    first, second, third = BYTE if arity > 1 else -1, BYTE * (arity > 1), BYTE * (arity > 2)

    @kernel
    def plain(run: Part) -> int:
        packed = run.node[SPARE]
        return call(packed & BYTE, run.state, packed >> 8 & BYTE, packed >> 16 & BYTE, packed >> 24)

    @kernel
    def computed(run: Part) -> int:
        """One of a finite type wraps round, so that no program can name a thing that does not exist."""
        number, a, b, c = run.node[SPARE] + 0, 0, 0, 0
        for place, argument in enumerate(run):
            value, count = whole(argument()), int(choices[number, place])
            value = value % count if count else value
            a, b, c = value if place == 0 else a, value if place == 1 else b, value if place == 2 else c
        return call(number, run.state, a, b, c)

    @kernel
    def total(run: Part) -> float:
        state, index, at, made, value = run.state, onward(run.node, run.node[SPARE]), 0, 0, 0.0
        while True:
            number = index[at]
            if 0 <= number <= last_action:
                packed = index[at + 1]
                made += call(number, state, packed & first, packed >> 8 & second, packed >> 16 & third)
            elif number == END:
                break
            else:
                value += run.at(index[at + 1])()
            at += 2
        run.counters[STEPS_LEFT] -= at >> 1
        return value + made

    return plain, computed, total
