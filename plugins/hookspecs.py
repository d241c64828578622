"""The hooks through which every plugin arrives, the built-in ones included."""

from collections.abc import Iterable
from typing import Any

import pluggy

from hayek.core.economy.seams import MarketRule
from hayek.core.language import Language
from hayek.core.learner import Learner
from hayek.core.plugin import Plugin
from hayek.core.world import World

hookspec = pluggy.HookspecMarker("hayek")

#: Each kind has the hook `hayek_<kind>s`.
KINDS: dict[str, type[Plugin]] = {
    "language": Language,
    "world": World,
    "learner": Learner,
    "rule": MarketRule,
}


@hookspec
def hayek_languages() -> Iterable[type[Language[Any]]]:
    """The agent languages that a package offers."""
    return ()


@hookspec
def hayek_worlds() -> Iterable[type[World]]:
    """The worlds that a package offers."""
    return ()


@hookspec
def hayek_learners() -> Iterable[type[Learner]]:
    """The learners that a package offers."""
    return ()


@hookspec
def hayek_rules() -> Iterable[type[MarketRule]]:
    """The rules for the economy that a package offers."""
    return ()
