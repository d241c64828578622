"""Blocks World, as in section 3 of Baum and Durdanovic."""

from hayek.core.plugin import hookimpl
from hayek.core.world import World
from hayek.worlds.blocks.world import Blocks


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Blocks]
