"""How lists of rules are grown and varied, and the economy that suits them."""

from attrs import frozen

from hayek.core.options import Value, setting
from hayek.languages.rules.rule import MAX_MOVES, MAX_RULES


@frozen
class RuleOptions:
    max_rules: int = setting(4, "The most rules in an evolved agent.", low=1, high=MAX_RULES)
    max_moves: int = setting(3, "The most actions in an evolved rule.", low=1, high=MAX_MOVES)
    max_firings: int = setting(
        0,
        "The most rules that an agent fires in one plan; 0 means until none applies.",
        high=10**6,
        decisive=True,
    )
    borrow_moves: float = setting(
        0.7, "The chance that new actions are patterned on another agent's.", high=1
    )
    invert: float = setting(
        0.2, "The share of changes to a rule that use the world's inverses, if it has any.", high=1
    )
    mutate_again: float = setting(0.75, "The chance of a further mutation after each one.", high=0.95)


SUITS: dict[str, Value] = {
    "patience": 1e9,
    "ties": "oldest",
    "void_premiums": False,
    "quiet_share": 0.0,
    "replay_sizes": "mastered",
    "window": 100,
    "max_size": 60,
    "tax": 5e-5,
    "action_tax": 0.002,
    "breeding": "steady",
    "births": 0.25,
    "random_share": 0.1,
    "grace": 20,
    "idle": 800,
}
