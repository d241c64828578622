"""Plays a frozen population on instances that neither training nor validation drew."""

from collections.abc import Iterable, Iterator
from math import sqrt
from random import Random
from statistics import fmean
from typing import Any

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.state import SOLVED, SPENT, STATUS, State
from hayek.core.world import World
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot

COUNT = 100
MAX_COUNT = 10**7
Z_95 = 1.96

Sizes = int | Iterable[int] | None


@frozen
class Result:
    size: int
    #: For each instance, whether it was solved.
    outcomes: tuple[bool, ...]
    #: For each instance, the world's first measure.
    scores: tuple[float, ...]
    #: The mean of counted actions over the solved instances.
    actions: float | None
    #: The means of the world's measures.
    measures: dict[str, float]

    @property
    def solved(self) -> int:
        return sum(self.outcomes)

    @property
    def count(self) -> int:
        return len(self.outcomes)

    @property
    def score(self) -> float:
        return fmean(self.scores)

    def as_dict(self) -> dict[str, Any]:
        details = {"actions": self.actions, "measures": self.measures}
        return {"size": self.size, **_summary(self.solved, self.count), **details}

    def __repr__(self) -> str:
        return f"Result(size={self.size}, solved={self.solved}, count={self.count})"


@frozen
class Evaluation:
    source: str
    seed: int
    sizes: tuple[Result, ...]

    @property
    def solved(self) -> int:
        return sum(result.solved for result in self.sizes)

    @property
    def count(self) -> int:
        return sum(result.count for result in self.sizes)

    @property
    def share(self) -> float:
        return self.solved / self.count

    @property
    def score(self) -> float:
        """The mean of the world's first measure, which in most worlds is `share`."""
        return fmean(result.score for result in self.sizes)

    def as_dict(self) -> dict[str, Any]:
        sizes = [result.as_dict() for result in self.sizes]
        whole = sizes[0] if len(sizes) == 1 else _summary(self.solved, self.count)
        return {**whole, "source": self.source, "seed": self.seed, "sizes": sizes}


def evaluate(run: Source, size: Sizes = None, count: int = COUNT, seed: int = 0) -> Evaluation:
    """Plays `count` fresh instances of each size: by default, of the world's usual sizes."""
    snapshot = load(run)
    sizes, count = checked_sizes(snapshot.setup.world, size), checked_count(count)
    return Evaluation(snapshot.source, seed, tuple(_play(snapshot, size, count, seed) for size in sizes))


def checked_count(count: int) -> int:
    if not 1 <= count <= MAX_COUNT:
        raise HayekError(f"count must be from 1 to {MAX_COUNT}, not {count}")
    return count


def checked_sizes(world: World, size: Sizes) -> tuple[int, ...]:
    sizes = (size,) if isinstance(size, int) else tuple(size or world.sizes)
    for wanted in sizes:
        if not 1 <= wanted <= world.max_size:
            raise HayekError(
                f"size must be from 1 to {world.max_size} in the {world.name} world, not {wanted}"
            )
    return sizes


def deal(world: World, size: int, count: int, seed: int, purpose: str = "evaluation") -> Iterator[State]:
    """Each purpose has a random stream of its own."""
    rng = Random(f"{purpose} {seed} {size}")
    return (world.deal(size, rng) for _ in range(count))


def interval(solved: int, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which holds up at 0% and 100%."""
    centre = solved + Z_95**2 / 2
    spread = Z_95 * sqrt(solved * (count - solved) / count + Z_95**2 / 4)
    low, high = (round((centre + sign * spread) / (count + Z_95**2), 12) + 0.0 for sign in (-1, 1))
    return low, high


def _play(snapshot: Snapshot, size: int, count: int, seed: int) -> Result:
    world, outcomes, scores, actions = snapshot.setup.world, [], [], []
    totals: dict[str, float] = {}
    for instance in deal(world, size, count, seed):
        state = snapshot.policy.play(instance)
        outcomes.append(state[STATUS] == SOLVED)
        scores.append(world.score(state))
        if outcomes[-1]:
            actions.append(state[SPENT])
        for name, value in world.measure(state).items():
            totals[name] = totals.get(name, 0.0) + value
    means = {name: total / count for name, total in totals.items()}
    return Result(size, tuple(outcomes), tuple(scores), fmean(actions) if actions else None, means)


def _summary(solved: int, count: int) -> dict[str, Any]:
    return {"solved": solved, "count": count, "share": solved / count, "interval": interval(solved, count)}
