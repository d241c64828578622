"""Scores a frozen population on small and large instances, and spends little on one that cannot win."""

from collections.abc import Generator, Sequence
from random import Random
from statistics import fmean

from attrs import evolve, frozen

from hayek.core.learner import Policy
from hayek.core.state import SPENT, State
from hayek.core.world import World

ROUNDS = 12  # each plays a few instances of every size
MAX_ROUNDS = 150
STRETCHES = 40  # instances at the larger size
FAILURES = 8  # until it has failed this much, a population plays on, to tell it from a nearly perfect one


@frozen
class Score:
    #: By size, the mean of the world's first measure.
    sizes: dict[str, float]
    #: Counted actions for each unit of size.
    actions: float
    #: Of a perfect population that was tried at a larger size: the share that it got through.
    stretch: float = 1.0

    @property
    def mean(self) -> float:
        return fmean(self.sizes.values())

    def beats(self, other: Score | None) -> bool:
        """Of two that solve nothing, the newcomer is the better guess."""
        return other is None or other.mean == 0 or self._rank > other._rank

    def meets(self, target: float) -> bool:
        return 0 < target <= self.mean and (target < 1 or self.stretch == 1)

    @property
    def _rank(self) -> tuple[float, ...]:
        return self.mean, self.stretch, -self.actions


def validate(
    world: World, sizes: Sequence[int], policy: Policy, seed: int, rival: float
) -> Generator[None, None, Score]:
    """Yields after each instance, so that the caller can stop. Every call plays the same instances."""
    results: dict[int, list[float]] = {size: [] for size in sizes}
    actions = []
    ends: dict[bytes, State] = {}  # a frozen policy would play an instance the same way again
    dealt: list[bytes] = []
    for played in range(1, MAX_ROUNDS + 1):
        hopeless, earlier, dealt = 0, dealt, []
        for size, outcomes in results.items():
            rng = Random(f"validation {seed} {size} {played}")
            for instance in world.sample(size, rng):
                if (key := instance.tobytes()) not in ends:
                    ends[key] = policy.play(instance)
                state = ends[key]
                dealt.append(key)
                outcomes.append(world.score(state))
                actions.append(state[SPENT] / size)
                yield
            hopeless = 0 if any(outcomes) else hopeless + 1
            if hopeless == 2:
                break
        score = Score({str(size): fmean(seen or [0]) for size, seen in results.items()}, fmean(actions))
        beaten = score.mean == 0 or score.mean + 0.25 / played < rival
        whole = world.has_stock and dealt == earlier  # so every further round would be the same again
        if beaten or whole or (played >= ROUNDS and (1 - score.mean) * played * len(sizes) >= FAILURES):
            break
    return score


def stretched(
    score: Score, world: World, size: int, policy: Policy, seed: int
) -> Generator[None, None, Score]:
    """Large instances are dear, so the first that falls short ends it."""
    rng = Random(f"validation {seed} stretch")
    for passed in range(STRETCHES):
        for instance in world.sample(min(size, world.max_size), rng):
            if world.score(policy.play(instance)) < 1:
                return evolve(score, stretch=passed / STRETCHES)
            yield
    return score
