"""How derived languages grow and vary their programs. None of these changes what a program does."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from hayek.core.derived.syntax import MAX_NODES
from hayek.core.options import Range, setting


def edit(weight: float, doc: str, tune: Range | None = None) -> float:
    """Declares an edit's weight. A language's own edit is its method, or its kernel, of the same name.

    Unless `tune` says otherwise, tuning tries from a fifth of the weight to five times it.
    """
    tune = tune or ((weight / 5, min(1000, 5 * weight)) if weight else None)
    return setting(float(weight), f"The weight of the edit that {doc}.", high=1000, edit=True, tune=tune)


def defaults(**values: float) -> Callable[[type, list[Any]], list[Any]]:
    """A `field_transformer` for attrs, which gives inherited settings other defaults."""
    return lambda _, fields: [field.evolve(default=values.get(field.name, field.default)) for field in fields]


@frozen
class ListOptions:
    """For a language whose programs do not nest."""

    regrow: float = edit(0.3, "replaces a part with a random one")
    graft: float = edit(0.1, "replaces a part with another agent's")
    insert: float = edit(0.1, "adds a random item to a list")
    delete: float = edit(0.06, "takes an item out of a list")
    splice: float = edit(0.5, "repeats, cuts or moves a run of items, or adds another agent's")
    invert: float = edit(1.2, "rearranges moves by the world's inverses, if it has any", tune=(0.1, 10))
    link: float = edit(0.2, "puts one variable in two places, if the language has variables")
    mutate_again: float = setting(
        0.5, "The chance of a further edit after each one.", high=0.95, tune=(0.2, 0.85)
    )


@frozen
class TreeOptions(ListOptions):
    wrap: float = edit(0.1, "gives a part a random parent")
    hoist: float = edit(0.08, "replaces a part with one inside it")
    swap_tree: float = edit(0.12, "takes all of another agent's actions, or all of its bid")
    nudge: float = edit(0.3, "adds a fraction to a constant bid, or takes one")
    action_share: float = setting(
        0.8, "The share of edits that change the actions, not the bid.", high=1, tune=(0.5, 0.99)
    )
    max_nodes: int = setting(
        100, "The most nodes in evolved actions, or in a bid.", low=8, high=MAX_NODES // 2, tune=(25, 250)
    )
    expansion: float = setting(0.9, "The chance that a random tree's root may nest.", low=0.51, high=0.95)
    mean_depth: int = setting(3, "The depth at which that chance has fallen to a half.", low=1, high=6)
    plain_arguments: float = setting(
        0.9, "The chance that an action's arguments are usual constants.", high=1
    )
