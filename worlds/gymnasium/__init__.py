"""Gymnasium's environments as worlds."""

from hayek.core.plugin import hookimpl
from hayek.core.world import World
from hayek.worlds.gymnasium.world import Gymnasium


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Gymnasium]
