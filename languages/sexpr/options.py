"""How S-expressions are grown and varied. None of these changes what a program does."""

from attrs import frozen

from hayek.core.derived.options import TreeOptions, edit
from hayek.core.options import Value, setting


@frozen
class SExpressionOptions(TreeOptions):
    random_node: bool = setting(False, "Grow `R` nodes, which take either branch at random.")
    sequence_weight: int = setting(
        4, "A random sequence has up to this many steps, and one more.", low=1, high=10, tune=(1, 8)
    )
    tilt: float = edit(0, "adds a little of one sense to the bid", tune=[0, 0.2, 0.7])
    loop: float = edit(0, "makes the bid a count, by looping over a test")
    decide: float = edit(0.3, "makes `(R A B)` into `(R A A)` or `(R B B)`, under `random_node`")
    simplify_births: bool = setting(True, "Simplify each child that survives.")


PAPER: dict[str, Value] = {
    "sequence_weight": 1,
    "plain_arguments": 0.0,
    "action_share": 0.5,
    "simplify_births": False,
    **dict.fromkeys(("nudge", "swap_tree", "graft", "tilt", "invert", "splice"), 0.0),
}
