"""Planning domains and tasks, as people write them in PDDL."""

from hayek.core.plugin import hookimpl
from hayek.core.world import World
from hayek.worlds.pddl.world import Planning


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Planning]
