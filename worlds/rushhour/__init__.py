"""Rush Hour, as in section 8 of Baum and Durdanovic."""

from hayek.core.plugin import hookimpl
from hayek.core.world import World
from hayek.worlds.rushhour.world import RushHour


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [RushHour]
