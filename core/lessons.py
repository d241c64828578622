"""Instances in a learner's memory. Their cells mean something only to the world that laid them out."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from hayek.core.course import Lesson
from hayek.core.kernels.fingerprint import Fingerprint
from hayek.core.kernels.linking import link_world
from hayek.core.state import State
from hayek.core.world import World


def origin(world: World) -> dict[str, str]:
    """To be saved beside the cells."""
    return {"world": repr(world.options), "layout": _layout(world)}


def recall(
    world: World, saved: Mapping[str, Any], lessons: Iterable[tuple[int, Sequence[int]]]
) -> list[Lesson]:
    """Those of the lessons, saved with that `origin`, which this world's kernels can safely be given."""
    if saved["world"] != repr(world.options):
        return []
    found = [Lesson(topic, array("i", cells)) for topic, cells in lessons]
    if saved["layout"] == _layout(world):
        return found
    return [lesson for lesson in found if _reads_back(world, lesson.instance)]


def _layout(world: World) -> str:
    """Names the code that reads the cells, and a sample of how they are dealt."""
    sample = world.deal(world.sizes[0], Random("layout"))
    return str(Fingerprint(link_world(world.vocabulary), world.tick, sample.tobytes()))


def _reads_back(world: World, instance: State) -> bool:
    """Whether the world's own parser makes these very cells."""
    try:
        return world.read(world.write(instance)) == instance
    except Exception:  # foreign cells may upset a world in any way, but Python checks its bounds
        return False
