"""The instances that a population fails, and what they have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from attrs import field, frozen

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, unused, write_text
from hayek.core.market.frozen import FrozenMarket
from hayek.core.state import FAILED, POINTS, SOLVED, STATUS, State
from hayek.core.world import World
from hayek.lab.evaluation import COUNT, Evaluation, Lot, Sizes, is_solvable, measured
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.position import Position
from hayek.lab.study.gauges import SAMPLED, Advance, Trend, progress_of

QUARTERS = (
    "under a quarter",
    "a quarter to a half",
    "a half to three quarters",
    "over three quarters",
    "all",
)


@frozen
class Failure(Shown):
    """One instance that was not solved."""

    #: The size at which it was dealt.
    size: int
    #: Where it began, and where play stopped.
    start: Position
    end: Position
    #: Why play stopped.
    ending: str
    #: The winner of its last auction, if there was any.
    last_winner: int | None
    #: The progress sense at the end, and where it stands when the instance is solved. None if unknown.
    progress: int | None
    goal: int | None


@frozen
class FailureGroup:
    """The failures that have one ending and one last winner."""

    #: Why play stopped.
    ending: str
    #: The winner of their last auctions, if there was any.
    last_winner: int | None
    #: How many there are, and of which sizes.
    count: int
    sizes: list[int]
    #: The progress that they reached, in words.
    reached: str


@frozen
class Failures(Shown):
    """What a population fails of the instances that `evaluate` plays."""

    #: Of all those instances.
    evaluation: Evaluation = field(repr=False)
    #: Each failure, from the smallest size up.
    cases: list[Failure] = field(repr=False)
    #: By ending and last winner, the largest first.
    groups: list[FailureGroup]
    #: The name of the sense that stands for progress, if one does.
    progress: str | None
    #: How many reached each degree of progress, from the least up.
    by_progress: dict[str, int]

    def save(self, path: Pathlike) -> None:
        """Writes the instances to a new file, as `solve` reads them."""
        starts = [case.start for case in self.cases]
        write_text(unused(path), written(starts[0].world, [each.state for each in starts]) if starts else "")


def failures(
    run: Source, size: Sizes = None, count: int | None = COUNT, seed: int = 0, *, trained_on: bool = False
) -> Failures:
    """Plays what `evaluate` does, and keeps the instances that are not solved."""
    endings = Endings(snapshot := load(run))
    evaluation = measured(snapshot, size, count, seed, trained_on, watch=endings.watch)
    cases, progress = endings.cases(), endings.progress
    return Failures(evaluation, cases, endings.groups(), progress and progress.name, endings.by_progress())


def written(world: World, instances: Sequence[State]) -> str:
    """Text that has been read back as the same instances."""
    text = world.write_instances(instances)
    try:
        same = list(map(world.write, world.read_all(text, "the failures"))) == list(
            map(world.write, instances)
        )
    except HayekError as error:
        raise HayekError(f"the failures would not read back, so no file was written: {error}") from None
    if not same:
        raise HayekError(f"the {world.name} world reads its instances back as others, so no file was written")
    return text


class Lost(NamedTuple):
    size: int
    start: State
    end: State
    last_winner: int | None
    trained_on: bool


class Endings:
    """Is told how each instance ended. Its findings are for when all have been played."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._world, self._policy = snapshot.setup.world, snapshot.policy
        self.lost: list[Lost] = []
        self.advances: list[Advance] = []
        self._kept = Counter[int]()

    def watch(self, lot: Lot, start: State, end: State) -> None:
        if self._kept[lot.size] < SAMPLED and self._world.score(end) > self._world.score(start):
            self._kept[lot.size] += 1
            self.advances.append((start, end))
        if end[STATUS] != SOLVED:
            buyers = self._policy.buyers() if isinstance(self._policy, FrozenMarket) else []
            self.lost.append(Lost(lot.size, start, end, buyers[-1] if buyers else None, lot.trained_on))

    @cached_property
    def progress(self) -> Trend | None:
        return progress_of(self._world, self.advances, self._solvable)

    @cached_property
    def _solvable(self) -> bool:
        return is_solvable(self._world)

    def ending(self, end: State) -> str:
        """Where there is nothing to solve, as in a life of foraging, nothing is called unsolved."""
        if end[STATUS] != FAILED or self._solvable:
            return Position(self._world, end).ending
        return "an action ended it" if end[POINTS] > 0 else f"it ended with no {self._world.points}"

    def cases(self) -> list[Failure]:
        return list(self._cases())

    def _cases(self) -> Iterator[Failure]:
        for size, start, end, winner, _ in self.lost:
            last, trend = Position(self._world, end), self.progress
            reached = trend and trend.gauge(end), trend.goal(end) if trend and trend.goal else None
            yield Failure(size, Position(self._world, start), last, self.ending(end), winner, *reached)

    def groups(self) -> list[FailureGroup]:
        alike: defaultdict[tuple[str, int | None], list[Lost]] = defaultdict(list)
        for lost in self.lost:
            alike[self.ending(lost.end), lost.last_winner].append(lost)
        groups = [
            FailureGroup(*key, len(own), sorted({lost.size for lost in own}), self._reached(own))
            for key, own in alike.items()
        ]
        return sorted(groups, key=lambda group: -group.count)

    def _reached(self, group: list[Lost]) -> str:
        if not (trend := self.progress):
            return ""
        reached = f"{trend.name} at {_span([trend.gauge(lost.end) for lost in group])}"
        short = [gap for lost in group if (gap := trend.distance(lost.end)) is not None]
        return f"{reached}, which is {_span(short)} short" if any(short) else reached

    def by_progress(self) -> dict[str, int]:
        """Where sizes differ, so do goals, and only a share of the way can be compared."""
        if not (trend := self.progress):
            return {}
        values = Counter(trend.gauge(lost.end) for lost in self.lost)
        if trend.goal is None or self._world.stages:
            return {f"{trend.name} at {n}": values[n] for n in sorted(values, key=lambda n: n * trend.sign)}
        quarters = Counter(_quarter(trend, lost) for lost in self.lost)
        return {f"{QUARTERS[quarter]} of the way": quarters[quarter] for quarter in sorted(quarters)}


def _quarter(trend: Trend, lost: Lost) -> int:
    whole, left = trend.distance(lost.start) or 0, trend.distance(lost.end) or 0
    return 4 if left <= 0 else max(0, 4 * (whole - left) // max(1, whole))


def _span(numbers: list[int]) -> str:
    low, high = min(numbers), max(numbers)
    return str(low) if low == high else f"{low} to {high}"
