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
KEPT_CELLS = 2_000_000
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


class Exam:
    """Every population plays the same instances. It yields after each, so that the caller can stop."""

    def __init__(self, world: World, sizes: Sequence[int], seed: int) -> None:
        self._world, self._sizes, self._seed = world, sizes, seed
        self._samples: dict[tuple[int, int], list[State]] = {}
        self._room = KEPT_CELLS

    def score(self, policy: Policy, rival: float) -> Generator[None, None, Score]:
        results: dict[int, list[float]] = {size: [] for size in self._sizes}
        world, actions = self._world, []
        ends: dict[bytes, State] = {}  # a frozen policy would play an instance the same way again
        dealt: list[bytes] = []
        for played in range(1, MAX_ROUNDS + 1):
            hopeless, earlier, dealt = 0, dealt, []
            for size, outcomes in results.items():
                for instance in self._sample(size, played):
                    if (key := instance.tobytes()) not in ends:
                        ends[key] = policy.play(instance[:])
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
            known = played >= ROUNDS and (1 - score.mean) * played * len(results) >= FAILURES
            if beaten or whole or known:
                break
        return score

    def stretched(self, score: Score, size: int, policy: Policy) -> Generator[None, None, Score]:
        """Large instances are dear, so the first that falls short ends it."""
        for passed in range(STRETCHES):
            for instance in self._sample(min(size, self._world.max_size), MAX_ROUNDS + 1 + passed):
                if self._world.score(policy.play(instance[:])) < 1:
                    return evolve(score, stretch=passed / STRETCHES)
                yield
        return score

    def _sample(self, size: int, number: int) -> list[State]:
        """Dealing can cost more than playing, so they are kept while there is room."""
        if (size, number) in self._samples:
            return self._samples[size, number]
        sample = self._world.sample(size, Random(f"validation {self._seed} {size} {number}"))
        if (cells := sum(map(len, sample))) <= self._room:
            self._samples[size, number], self._room = sample, self._room - cells
        return sample
