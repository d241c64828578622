"""Plays a frozen population on held-out instances, or else says that it was trained on them."""

import operator
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import islice
from math import inf, sqrt
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, SupportsIndex, cast

from attrs import asdict, field, frozen

from hayek.core.errors import HayekError
from hayek.core.learner import Policy
from hayek.core.state import SOLVED, SPENT, STATUS, State
from hayek.core.world import World
from hayek.lab.activity import Activity, busy
from hayek.lab.allowance import Allowance
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Settings

COUNT = 100
SECONDS = 5.0  # allowed, where no count is given
MAX_COUNT = 10**7
Z_95 = 1.96
HELD_OUT = "evaluation"
TRAINED_ON = "trained-on figures: training deals these same instances"

Sizes = SupportsIndex | Iterable[SupportsIndex] | None


@frozen
class Result(Shown):
    """How a population did on the instances of one size."""

    #: Of the instances.
    size: int
    #: For each instance, whether it was solved.
    outcomes: tuple[bool, ...]
    #: For each instance, the world's first measure.
    scores: tuple[float, ...]
    #: The mean of counted actions over the solved instances.
    actions: float | None
    #: The means of the world's measures.
    measures: dict[str, float]
    #: For each instance, a hash that it shares with its repeats.
    identities: tuple[int, ...] = field(eq=False)
    #: Whether training deals these same instances.
    trained_on: bool

    @property
    def solved(self) -> int:
        return sum(self.outcomes)

    @property
    def count(self) -> int:
        return len(self.outcomes)

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def measure(self) -> str:
        """The name of what `score` is the mean of."""
        return next(iter(self.measures))

    @property
    def distinct(self) -> int:
        return len(set(self.identities))

    @property
    def interval(self) -> tuple[float, float]:
        """For the share solved. An instance that is dealt again does not narrow it."""
        return _interval(self.solved, self.identities)

    def as_dict(self) -> dict[str, Any]:
        details = {"actions": self.actions, "measures": self.measures, "trained_on": self.trained_on}
        return {"size": self.size, **_summary(self.solved, self.identities), **details}

    def __repr__(self) -> str:
        label = ", trained_on=True" if self.trained_on else ""
        return f"Result(size={self.size}, solved={self.solved}, count={self.count}{label})"


@frozen
class Evaluation(Shown):
    """How a frozen population did, size by size."""

    #: The file that was played.
    source: str
    #: It picked the instances.
    seed: int
    #: A result for each size.
    sizes: tuple[Result, ...]
    #: Whether training deals these same instances.
    trained_on: bool
    #: What to print about the instances, if anything.
    note: str
    #: Which sizes got fewer instances than usual to save time, if any did.
    shortfall: str = ""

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
        identities = [each for result in self.sizes for each in result.identities]
        whole = sizes[0] if len(sizes) == 1 else _summary(self.solved, identities)
        labels = {"trained_on": self.trained_on, "note": self.note, "shortfall": self.shortfall}
        return {**whole, **labels, "source": self.source, "seed": self.seed, "sizes": sizes}


class Lot(NamedTuple):
    """Instances of one size."""

    size: int
    instances: Iterable[State]
    trained_on: bool


#: Is handed each instance's lot, start and end, just after it was played.
Watch = Callable[[Lot, State, State], None]


def evaluate(
    run: Source, size: Sizes = None, count: int | None = COUNT, seed: int = 0, *, trained_on: bool = False
) -> Evaluation:
    """Plays `count` held-out instances of each size: by default, of the world's usual sizes.

    With `count=None` it plays as many as fit in a few seconds, up to 100. With `trained_on` it plays those
    that training deals, in a world that has a fixed stock of them.
    """
    return measured(load(run), size, count, seed, trained_on)


def measured(
    snapshot: Snapshot,
    size: Sizes,
    count: int | None,
    seed: int,
    trained_on: bool = False,
    seconds: float = SECONDS,
    watch: Watch | None = None,
) -> Evaluation:
    world, seed = snapshot.setup.world, whole("seed", seed)
    sizes, most = checked_sizes(world, size), checked_count(count)
    if trained_on and not world.has_stock:
        raise HayekError(
            f"the {world.name} world makes every instance afresh, so it has no trained-on figure"
        )
    if trained_on and not world.trained_on:
        purpose, note = "trained on", TRAINED_ON
    else:
        purpose, note = HELD_OUT, note_on(world)
    trained_on = trained_on or world.trained_on
    lots = [Lot(each, deal(world, each, most, seed, purpose), trained_on) for each in sizes]
    allowance = allowance_for(snapshot, seconds if count is None else inf)
    results = play_lots(snapshot, lots, most, allowance, needed_sizes(size, sizes), watch)
    return Evaluation(
        snapshot.source, seed, tuple(results), trained_on, note, shortfall(sizes, results, most)
    )


def allowance_for(snapshot: Snapshot, seconds: float) -> Allowance:
    """Compiling comes first, so that it takes none of the time."""
    if seconds < inf:
        world = snapshot.setup.world
        with busy("loading the compiled code; the first time, compiling it"):
            Allowance(0).play(snapshot.policy, world.deal(world.sizes[0], Random(0)))
    return Allowance.of(snapshot, seconds)


def play_lots(
    snapshot: Snapshot,
    lots: Sequence[Lot],
    count: int,
    allowance: Allowance,
    needed: Container[int],
    watch: Watch | None = None,
) -> list[Result]:
    """The small go first, and leave what they do not use to the large.

    A size that is not `needed` is left out if not even one instance fits.
    """
    results = {}
    for done, place in enumerate(sorted(range(len(lots)), key=lambda place: lots[place].size)):
        lot, part = lots[place], allowance.part(len(lots) - done)
        with busy(f"playing instances of size {lot.size}") as activity:
            ends = _ends(snapshot.policy, lot, part, lot.size in needed, watch)
            if result := result_of(snapshot.setup.world, lot, _counted(ends, activity, count, part)):
                results[place] = result
    return [results[place] for place in sorted(results)]


def _ends(
    policy: Policy, lot: Lot, allowance: Allowance, needed: bool, watch: Watch | None
) -> Iterator[tuple[State, State]]:
    for played, instance in enumerate(lot.instances):
        if played and not allowance.fits(allowance.spent / played):
            return
        earlier = policy.work
        end = policy.play(instance) if needed and not played else allowance.play(policy, instance)
        if end is None:
            return
        if watch:
            watch(lot, instance, end)
        allowance.charge(policy.work - earlier)
        yield instance, end


def _counted[T](items: Iterable[T], activity: Activity, count: int, allowance: Allowance) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        activity.share = max(done / count, allowance.share)
        yield item


def shortfall(sizes: Sequence[int], results: Sequence[Result], count: int) -> str:
    """What was not played for want of time."""
    played = {result.size: result.count for result in sorted(results, key=lambda result: -result.count)}
    fewer = [f"{played.get(size, 'none')} of size {size}" for size in sizes if played.get(size, 0) < count]
    advice = f"`--count {count}` plays them all"
    return f"to save time, fewer instances were played: {', '.join(fewer)}; {advice}" if fewer else ""


def note_on(world: World) -> str:
    """What to print about the instances that evaluation deals."""
    return world.caveat or (TRAINED_ON if world.trained_on else "")


def require_unseen(earlier: Settings, later: Settings) -> None:
    """Refuses to carry a trained population into settings that would call what it has seen held out."""
    if earlier.world is not later.world:
        return
    old, new = earlier.make_world(), later.make_world()
    changed = [name for name, value in asdict(new.options).items() if value != getattr(old.options, name)]
    if changed and new.has_stock and not new.trained_on and not new.is_unseen_after(old):
        raise HayekError(
            f"with this change of {' and '.join(f'`{name}`' for name in changed)}, instances that the "
            "population may have been trained on would count as held out. Undo it, hold nothing out, "
            "or train a new population"
        )


def measure_of(world: World) -> str:
    """The name of the measure that scores are means of."""
    return next(iter(world.measure(world.deal(world.sizes[0], Random(0)))))


def is_solvable(world: World) -> bool:
    """False where there is nothing to solve, as in a life of foraging."""
    return "solved" in world.measure(world.deal(world.sizes[0], Random(0)))


def whole(name: str, number: object) -> int:
    """NumPy's integers count as such."""
    try:
        return operator.index(number)  # type: ignore[arg-type]
    except TypeError:
        raise HayekError(f"{name} must be a whole number, not {number!r}") from None


def checked_count(count: int | None) -> int:
    count = COUNT if count is None else whole("count", count)
    if not 1 <= count <= MAX_COUNT:
        raise HayekError(f"count must be from 1 to {MAX_COUNT}, not {count}")
    return count


def needed_sizes(size: Sizes, sizes: Sequence[int]) -> Sequence[int]:
    """Those that get an instance however long it takes: any that were asked for, or else the smallest."""
    return [min(sizes)] if size is None or (isinstance(size, tuple) and not size) else sizes


def checked_sizes(world: World, size: Sizes) -> tuple[int, ...]:
    several = isinstance(size, Iterable) and not isinstance(size, str) and getattr(size, "ndim", None) != 0
    given = () if size is None else cast("Iterable[object]", size) if several else (size,)
    sizes = tuple(whole("size", each) for each in given) or tuple(world.sizes)
    for wanted in sizes:
        if not 1 <= wanted <= world.max_size:
            raise HayekError(
                f"size must be from 1 to {world.max_size} in the {world.name} world, not {wanted}"
            )
    return sizes


def deal(world: World, size: int, count: int, seed: int, purpose: str = HELD_OUT) -> Iterator[State]:
    """Each purpose has a random stream of its own, and only evaluation gets held-out instances."""
    rng = Random(f"{purpose} {seed} {size}")
    if purpose == HELD_OUT:
        return islice(world.deal_held_out(size, rng), count)
    return (world.deal(size, rng) for _ in range(count))


def interval(solved: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval, which holds up at 0% and 100%."""
    centre = solved + Z_95**2 / 2
    spread = Z_95 * sqrt(solved * (count - solved) / count + Z_95**2 / 4)
    low, high = (round((centre + sign * spread) / (count + Z_95**2), 12) + 0.0 for sign in (-1, 1))
    return low, high


def play(snapshot: Snapshot, size: int, instances: Iterable[State], trained_on: bool) -> Result:
    return play_lots(snapshot, [Lot(size, instances, trained_on)], COUNT, Allowance(inf), [size])[0]


def result_of(world: World, lot: Lot, ends: Iterable[tuple[State, State]]) -> Result | None:
    outcomes, scores, actions, identities = [], [], [], []
    totals: dict[str, float] = {}
    for instance, state in ends:
        identities.append(hash(world.identify(instance)))
        outcomes.append(state[STATUS] == SOLVED)
        scores.append(world.score(state))
        if outcomes[-1]:
            actions.append(state[SPENT])
        for name, value in world.measure(state).items():
            totals[name] = totals.get(name, 0.0) + value
    if not outcomes:
        return None
    means = {name: total / len(outcomes) for name, total in totals.items()}
    spent = fmean(actions) if actions else None
    return Result(lot.size, tuple(outcomes), tuple(scores), spent, means, tuple(identities), lot.trained_on)


def _interval(solved: int, identities: Sequence[int]) -> tuple[float, float]:
    """Kish's effective count: that of the distinct instances, or fewer if some weigh more than others."""
    weight = len(identities) / sum(times**2 for times in Counter(identities).values())
    return interval(solved * weight, len(identities) * weight)


def _summary(solved: int, identities: Sequence[int]) -> dict[str, Any]:
    counts = {"solved": solved, "count": len(identities), "distinct": len(set(identities))}
    return {**counts, "share": solved / len(identities), "interval": _interval(solved, identities)}
