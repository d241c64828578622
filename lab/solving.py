"""Plays a frozen population on a user's own instances."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, read_text
from hayek.core.state import SOLVED, STATUS, State
from hayek.core.vocabulary import Use
from hayek.core.world import World
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.position import Position


@frozen
class Solution:
    start: Position
    actions: list[str]
    end: Position

    @property
    def solved(self) -> bool:
        return self.end.solved

    @property
    def ending(self) -> str:
        return self.end.ending

    def as_dict(self) -> dict[str, Any]:
        return {
            "solved": self.solved,
            "actions": self.actions,
            "instance": repr(self.start),
            "ending": self.ending,
        }


def solve(run: Source, instances: Pathlike | Iterable[str]) -> list[Solution]:
    """Plays each instance in a file, or in a list of lines."""
    snapshot = load(run)
    if isinstance(instances, Iterable) and not isinstance(instances, str):
        text, source = "\n".join(line.rstrip("\r\n") for line in instances), "<instances>"
    else:
        text, source = read_text(Path(instances)), str(instances)
    return [play(snapshot, instance) for instance in read_instances(snapshot.setup.world, text, source)]


def play(snapshot: Snapshot, instance: State) -> Solution:
    world = snapshot.setup.world
    moves: list[Use] = []
    if world.needs_no_moves(instance):
        end = instance[:]
        end[STATUS] = SOLVED
    else:
        end = snapshot.policy.play(instance, moves)
    return Solution(Position(world, instance), world.write_moves(instance, moves), Position(world, end))


def read_instances(world: World, text: str, source: str) -> list[State]:
    instances = world.read_all(text, source)
    if not instances:
        raise HayekError(f"{source} holds no instances")
    return instances
