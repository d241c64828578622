"""How S-expressions are grown and varied. None of these changes what a program does."""

from attrs import frozen

from hayek.core.options import Value, setting
from hayek.languages.sexpr.tree import MAX_NODES


@frozen
class SExpressionOptions:
    max_nodes: int = setting(100, "The most nodes in an evolved action or bid tree.", low=8, high=MAX_NODES)
    random_node: bool = setting(False, "Grow `R` nodes, which take either branch at random.")
    expansion: float = setting(
        0.9, "The chance that a random tree's root has arguments.", low=0.51, high=0.95
    )
    mean_depth: int = setting(3, "The depth at which that chance has fallen to a half.", low=1, high=6)
    sequence_weight: int = setting(4, "How much likelier `do` is than any one action.", low=1, high=10)
    plain_arguments: float = setting(
        0.9, "The chance that an action's arguments are usual constants.", high=1
    )
    action_share: float = setting(0.8, "The share of mutations that hit the actions, not the bid.", high=1)
    mutate_again: float = setting(0.5, "The chance of a further mutation after each one.", high=0.95)
    swap_tree: float = setting(0.2, "The chance that a child takes a whole tree from another agent.", high=1)
    graft: float = setting(0.15, "The chance that a mutation grafts another agent's subtree.", high=1)
    nudge: float = setting(
        0.3, "The chance that a mutation of a constant bid adds or takes a fraction.", high=1
    )
    tilt: float = setting(
        0.0, "The chance that a mutation of a bid adds a little of one sense to it.", high=1
    )
    loop: float = setting(
        0.0, "The chance that a mutation of a bid makes it a count, by looping over a test.", high=1
    )
    invert: float = setting(
        0.5, "The share of mutations of actions that use the world's inverses, if it has any.", high=1
    )
    splice: float = setting(
        0.5, "The share of other mutations of actions that repeat, cut or borrow a run of steps.", high=1
    )
    simplify_births: bool = setting(True, "Simplify each child.")


PAPER: dict[str, Value] = {
    "sequence_weight": 1,
    "plain_arguments": 0.0,
    "action_share": 0.5,
    "nudge": 0.0,
    "swap_tree": 0.0,
    "graft": 0.0,
    "tilt": 0.0,
    "invert": 0.0,
    "splice": 0.0,
    "simplify_births": False,
}
