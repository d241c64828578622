"""Post's own edits, and how its children are tidied. They know the world only by its vocabulary."""

from functools import cache

from hayek.core.derived.breeding import Step
from hayek.core.derived.draft import NOWHERE, PROGRAM, Draft, child_at, count_children, end_of, rule_at
from hayek.core.derived.edits import slot_of
from hayek.core.derived.growth import UNNAMED
from hayek.core.derived.surgery import add_copy, add_node, exchange, parent_of, pick, put, replace
from hayek.core.derived.variables import same_variable
from hayek.core.kernels.nodes import RULE, VALUE, WIDTH, children, is_named
from hayek.core.kernels.primitives import chance, kernel, real_at, roll, set_real
from hayek.languages.post.encoding import is_string
from hayek.languages.rules.encoding import RULES
from hayek.languages.rules.machine import MAX_TERMS

BESIDE = 0.75  # the chance that a mirror image joins its original


@cache
def mirroring(groups: range) -> Step:
    """Swaps two of those groups, and their numbers in the actions: a world may treat its parts alike."""
    low, count = groups.start, len(groups)

    @kernel
    def mirror(draft: Draft, _: int) -> int:
        cells, copy, rules = draft.cells, draft.desk[0].fresh, count_children(draft, RULES)
        rule, one = child_at(draft, RULES, roll(cells, rules)), roll(cells, count)
        one, other = low + one, low + (one + 1 + roll(cells, count - 1)) % count
        add_copy(draft, rule, rule + 3 * WIDTH)
        for group in range(count_children(draft, rule + 2 * WIDTH)):
            pattern = child_at(
                draft, rule + 2 * WIDTH, other if group == one else one if group == other else group
            )
            add_copy(draft, pattern, end_of(draft, pattern))
        moves = end_of(draft, rule + WIDTH)
        add_copy(draft, moves, end_of(draft, rule))
        for move in children(cells, moves + WIDTH):
            for at in children(cells, move):
                value, usual = real_at(cells, at + VALUE), draft.slots[slot_of(draft, at)]
                if (value == one or value == other) and 0 <= one + other - value - usual.low < usual.count:
                    set_real(cells, copy + at - rule + VALUE, one + other - value)
        if not chance(cells, BESIDE):
            return int(replace(draft, rule))
        at = child_at(draft, RULES, roll(cells, rules + 1))
        return int(put(draft, RULES, at, at) or replace(draft, child_at(draft, RULES, roll(cells, rules))))

    return mirror


@cache
def splitting(term: int, string: int, single: int) -> Step:
    """Makes a `*` contain a variable: `* y0 *`. Two insertions in a row would seldom get there."""

    @kernel
    def split(draft: Draft, _: int) -> int:
        site = pick(draft, RULES, end_of(draft, RULES), term)
        if site == NOWHERE or not is_named(draft.cells, site, "any_string"):
            return 0
        add_copy(draft, site, site + WIDTH)
        add_node(draft, string if chance(draft.cells, 0.25) else single, UNNAMED)
        return int(put(draft, parent_of(draft, PROGRAM, site), site, site))

    return split


@kernel
def tidy(draft: Draft, _: int) -> int:
    """Merges `* *`, and drops a string's repeats within one group: they are slow to match, and seldom do."""
    cells = draft.cells
    for place in range(count_children(draft, RULES)):
        patterns, terms = child_at(draft, RULES, place) + 2 * WIDTH, 0
        for group in range(count_children(draft, patterns)):
            own = child_at(draft, patterns, group) + WIDTH
            term = own + WIDTH
            while term < end_of(draft, own):
                repeated, named = False, rule_at(draft, term).variable > 0
                for earlier in range(own + WIDTH if named else term - WIDTH, term, WIDTH):
                    repeated |= (
                        same_variable(draft, earlier, term)
                        if named
                        else cells[earlier + RULE] == cells[term + RULE]
                    )
                if repeated and is_string(draft, term):
                    exchange(draft, PROGRAM, own, term, term + WIDTH, term, term)
                else:
                    term, terms = term + WIDTH, terms + 1
        if terms > MAX_TERMS:
            return 0
    return 1
