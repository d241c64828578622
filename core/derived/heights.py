"""How soon each kind of tree can end."""

import math
from collections.abc import Iterable

from hayek.core.derived.syntax import BLANK, CONSTANT, MOVE, Kind, Rule

#: What a list counts for if it can end only by being empty.
ENDLESS = 1000


def heights(rules: Iterable[Rule]) -> dict[Kind, float]:
    """Leaves out the kinds that these rules can never finish."""
    found: dict[Kind, float] = {}
    own = [rule for rule in rules if rule.name != BLANK]
    while lower := [rule for rule in own if needed(rule, found) < found.get(rule.kind, math.inf)]:
        for rule in lower:
            found[rule.kind] = min(needed(rule, found), found.get(rule.kind, math.inf))
    return found


def needed(rule: Rule, heights: dict[Kind, float]) -> float:
    """A word with constant arguments counts as a leaf, and a list as its items."""
    plain = rule.name == MOVE
    kinds = [slot.kind for slot in rule.slots if slot.kind.symbol != "argument"]
    kinds = [kind for kind in kinds if not (plain and kind.rule(CONSTANT))]
    below = max((heights.get(kind, math.inf) for kind in kinds), default=0)
    if rule.repeat:
        return below if rule.repeat.fewest else min(below, ENDLESS)
    return below + 1
