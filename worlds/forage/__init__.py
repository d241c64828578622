"""Foraging, as in Berger and Rosenschein."""

from hayek.core.plugin import hookimpl
from hayek.core.world import World
from hayek.worlds.forage.world import Forage


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Forage]
