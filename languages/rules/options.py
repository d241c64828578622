"""How lists of rules are grown and varied, and the economy that suits them."""

from attrs import frozen

from hayek.core.derived.options import ListOptions, defaults
from hayek.core.options import Value, setting

WEIGHTS = {"regrow": 0.25, "graft": 0.1, "insert": 0.13, "delete": 0.12, "splice": 0.12, "link": 0.07}


@frozen(field_transformer=defaults(**WEIGHTS, invert=0.15, mutate_again=0.75))
class RuleOptions(ListOptions):
    max_rules: int = setting(4, "The most rules in an evolved agent.", low=1, high=100, tune=(1, 8))
    max_moves: int = setting(3, "The most actions in an evolved rule.", low=1, high=100, tune=(1, 24))
    max_firings: int = setting(
        0,
        "The most rules that an agent fires in one plan; 0 means until none applies.",
        high=10**6,
        decisive=True,
        tune=[0, 1, 4, 12],
    )


SUITS: dict[str, Value] = {
    "race": "",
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
    "cushion": 0.0,
    "grace": 20,
    "idle": 800,
}
