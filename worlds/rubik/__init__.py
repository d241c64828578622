"""Rubik's cube, as in section 7 of Baum and Durdanovic."""

from hayek.core.plugin import hookimpl
from hayek.core.world import World
from hayek.worlds.rubik.world import Rubik


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Rubik]
