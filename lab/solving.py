"""Plays a frozen population on a user's own instances."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from time import process_time
from typing import Any

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, read_text, write_text
from hayek.core.learner import Policy
from hayek.core.market.frozen import FrozenMarket
from hayek.core.state import AUCTIONS, EXHAUSTED, LIMIT, SOLVED, SPENT, STATUS, State
from hayek.core.vocabulary import Use
from hayek.core.world import World
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.position import Position

#: A file; or several things, each a `Path` or a line of text.
Instances = Pathlike | Iterable[str | os.PathLike[str]]


@frozen
class Solution(Shown):
    start: Position
    actions: list[str]
    end: Position
    #: If it is solved, the text of its plan file.
    plan: str | None = None
    #: The CPU seconds after which it was given up, if it was.
    cut_off: float | None = None

    @property
    def solved(self) -> bool:
        return self.end.solved

    @property
    def title(self) -> str:
        return self.start.world.title(self.start.state)

    @property
    def ending(self) -> str:
        return self.end.ending if self.cut_off is None else "it reached the limit on time"

    @property
    def limit(self) -> str | None:
        """The one that it ran into."""
        state = self.end.state
        if self.cut_off is not None:
            return f"{self.cut_off:g} CPU seconds"
        if state[STATUS] != EXHAUSTED:
            return None
        return f"{state[LIMIT]} actions" if state[SPENT] > state[LIMIT] else f"{state[AUCTIONS]} auctions"

    @property
    def open_goals(self) -> list[str]:
        return [] if self.solved else self.end.world.open_goals(self.end.state)

    def as_dict(self) -> dict[str, Any]:
        shortfall = {"limit": self.limit, "open_goals": self.open_goals}
        return {
            "solved": self.solved,
            "actions": self.actions,
            "instance": self.title,
            "ending": self.ending,
            **{name: value for name, value in shortfall.items() if value},
        }


class Solutions(Shown, list[Solution]):
    """One for each instance, in their order."""


def solve(
    run: Source, instances: Instances, *, plans: Pathlike | None = None, seconds: float | None = None
) -> Solutions:
    """Plays each instance in a file, in a list of paths, or in a list of lines.

    Each solution goes into a new file in the folder `plans`. An instance is given up after `seconds` of CPU.
    """
    return Solutions(solutions(run, instances, plans=plans, seconds=seconds))


def solutions(
    run: Source, instances: Instances, *, plans: Pathlike | None = None, seconds: float | None = None
) -> Iterator[Solution]:
    """As `solve`, but one at a time. All are read before any is played."""
    if seconds is not None and not seconds > 0:
        raise HayekError(f"seconds must be above 0, not {seconds}")
    snapshot = load(run)
    items = [Path(instances)] if isinstance(instances, str | os.PathLike) else list(instances)
    world, lines = snapshot.setup.world, [item.rstrip("\r\n") for item in items if isinstance(item, str)]
    if len(lines) == len(items):
        paths, read = [Path("instance")], [read_instances(world, "\n".join(lines), "<instances>")]
    elif lines:
        raise HayekError("give the instances as paths or as lines of text, but not as both")
    else:
        paths = list(map(Path, items))
        read = [read_instances(world, read_text(path), str(path)) for path in paths]
    if plans is not None and Path(plans).exists() and not Path(plans).is_dir():
        raise HayekError(f"{plans} is not a folder")
    for name, found in zip(_names(paths), read, strict=True):
        for number, instance in enumerate(found, 1):
            solution = play(snapshot, instance, seconds or world.seconds)
            if plans is not None and solution.plan is not None:
                _keep(Path(plans, f"{name}{f'-{number}' * (len(found) > 1)}.plan"), solution.plan)
            yield solution


def play(snapshot: Snapshot, instance: State, seconds: float | None = None) -> Solution:
    world, policy, cut_off = snapshot.setup.world, snapshot.policy, None
    moves: list[Use] = []
    if world.needs_no_moves(instance):
        end = instance[:]
        end[STATUS] = SOLVED
    else:
        end, cut_off = _within(seconds, policy, instance, moves)
    actions = world.write_moves(instance, moves)
    plan = world.write_plan(instance, actions) if end[STATUS] == SOLVED else None
    return Solution(Position(world, instance), actions, Position(world, end), plan, cut_off)


def _within(
    seconds: float | None, policy: Policy, instance: State, moves: list[Use]
) -> tuple[State, float | None]:
    """A market stops between auctions. Its clock starts after the first, which may have had to compile."""
    if seconds is None or not isinstance(policy, FrozenMarket):
        return policy.play(instance, moves), None
    until = None
    for sale in policy.sales(instance):
        moves += sale.moves
        until = until or process_time() + seconds
        if not sale.last and process_time() > until:
            return sale.after, seconds
    return sale.after, None


def read_instances(world: World, text: str, source: str) -> list[State]:
    instances = world.read_all(text, source)
    if not instances:
        raise HayekError(f"{source} holds no instances")
    return instances


def _names(paths: Sequence[Path]) -> list[Path]:
    """Each as it lies below the folder that holds them all, and without its suffix if that is clear."""
    whole = [Path(os.path.normpath(path.absolute())) for path in paths]
    home = os.path.commonpath([path.parent for path in whole])
    stems = Counter(path.with_suffix("") for path in set(whole))
    return [
        (path if stems[path.with_suffix("")] > 1 else path.with_suffix("")).relative_to(home)
        for path in whole
    ]


def _keep(path: Path, plan: str) -> None:
    if path.exists() and path.read_text("utf-8", errors="replace") != plan:
        raise HayekError(f"{path} already holds another plan; choose another folder, or delete it first")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, plan)
