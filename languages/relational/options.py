"""How relational rules are grown and varied, and the economy that suits them."""

from attrs import frozen

from hayek.core.derived.options import ListOptions, defaults, edit
from hayek.core.options import Value, setting

WEIGHTS = {"regrow": 0.15, "graft": 0.03, "insert": 0.3, "delete": 0.25, "splice": 0.02, "link": 0.0}


@frozen(field_transformer=defaults(**WEIGHTS, mutate_again=0.4))
class RelationalOptions(ListOptions):
    refine: float = edit(0.08, "copies a rule and adds a test to the copy")
    enable: float = edit(0.15, "adds a rule that makes a condition of another true, where the rest hold")
    reorder: float = edit(0.08, "moves a rule")
    borrow: float = edit(0.08, "adds a rule of another agent's")
    max_rules: int = setting(16, "The most rules in an evolved agent.", low=1, high=100)
    max_tests: int = setting(8, "The most tests in an evolved rule.", low=1, high=20)
    toward: float = setting(0.6, "The chance that a random rule heads `toward` something, if it can.", high=1)
    settled: bool = setting(True, "Let evolved rules test whether an object is `settled`.")
    bids: str = setting(
        "given",
        "An agent's bid is `evolved`; or it is `given`, as half the plan's merit.",
        choices=("given", "evolved"),
    )
    revisits: bool = setting(False, "Let a plan come back to a state that it has been in.", decisive=True)
    cut_back: bool = setting(True, "End a plan where it had met the most goals.", decisive=True)


SUITS: dict[str, Value] = {
    "race": "",
    "patience": 0,
    "ties": "oldest",
    "void_premiums": False,
    "quiet_share": 0.125,
    "replay": 0,
    "tax": 0,
    "breeding": "steady",
    "stakes": "minted",
    "births": 20,
    "fertility": 0,
    "random_share": 0.05,
    "cushion": 0.005,
    "idle": 10,
    "profit_share": 0,
}
