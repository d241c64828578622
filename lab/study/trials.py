"""A fixed set of instances on which populations that differ a little are compared cheaply."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from time import thread_time
from typing import NamedTuple

from hayek.core.learner import WORK_PER_INSTANCE
from hayek.core.state import SOLVED, STATUS, State
from hayek.lab.evaluation import allowance_for, deal
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.markets import market_of

FULL_COUNT_UP_TO = 20  # larger instances are fewer, down to a fifth as many
SAMPLED_AUCTIONS = 100  # of one instance
PROBES, PROBING = 10, 1.0  # instances of each size, and seconds, to find what they cost
PASS, FEWEST = 15.0, 10  # seconds for one play of the trials; and the count at which halving stops
SLOW = 10  # times the usual cost of a step


class Result(NamedTuple):
    score: float
    solved: bool
    winners: set[int]

    def loses(self, old: Result) -> bool:
        return self.score < old.score or self.solved < old.solved


Record = list[Result]


def counts(sizes: Sequence[int], count: int) -> dict[int, int]:
    """By size, how many instances to try."""
    return {size: max(1, count // 5, min(count, count * FULL_COUNT_UP_TO // size)) for size in sizes}


def affordable(snapshot: Snapshot, sizes: Sequence[int], count: int) -> tuple[int, float]:
    """`count`, halved until its trials take seconds; and how many times as long as usual a step takes.

    That is 1 unless steps are far slower, as in plain Python, so that elsewhere the clock has no say.
    """
    policy, allowance = snapshot.policy, allowance_for(snapshot, PROBING)
    costs, counted, clocked = dict[int, float](), 0.0, 0.0
    for done, size in enumerate(sizes):
        part = allowance.part(len(sizes) - done)
        for played, instance in enumerate(deal(snapshot.setup.world, size, PROBES, 0, "probing"), 1):
            earlier, began = policy.work, thread_time()
            policy.play(instance)
            clocked += thread_time() - began
            counted += part.charge(policy.work - earlier)
            costs[size] = part.spent / played
            if not part.fits():
                break
    slowness = clocked / counted if clocked > SLOW * counted else 1
    while (
        count > FEWEST and slowness * sum(costs[size] * n for size, n in counts(sizes, count).items()) > PASS
    ):
        count //= 2
    return count, slowness


class Trials:
    def __init__(self, snapshot: Snapshot, counts: dict[int, int], seed: int, purpose: str) -> None:
        trials = []
        for size, number in counts.items():
            dealt = enumerate(deal(snapshot.setup.world, size, number, seed, purpose))
            trials += [(place / number, instance, 1 / number / len(counts)) for place, instance in dealt]
        # Sizes alternate, so that harm to any one of them shows early.
        trials.sort(key=lambda trial: trial[0])
        self._instances, self._weights = [trial[1] for trial in trials], [trial[2] for trial in trials]
        self.work = 0
        #: How `snapshot` does.
        self.first = self.play(snapshot)

    def play(self, snapshot: Snapshot) -> Record:
        return [self.result(snapshot, place) for place in range(len(self._instances))]

    def replay(
        self, snapshot: Snapshot, old: Record, leaving: set[int] | None, floor: float | None
    ) -> Record | None:
        """None once the score looks set to end below `floor`; with no floor, once any instance is lost.

        Agents `leaving` matter only where they won.
        """
        places = [place for place, result in enumerate(old) if leaving is None or result.winners & leaving]
        record, score = list(old), self.score(old)
        hope = sum(self._weights[place] * (1 - old[place].score) for place in places)
        for place in places:
            record[place], weight = self.result(snapshot, place), self._weights[place]
            score += weight * (record[place].score - old[place].score)
            hope -= weight * (1 - old[place].score)
            if record[place].loses(self.first[place]) if floor is None else score + hope / 20 < floor - 1e-9:
                return None
        return record

    def score(self, record: Record) -> float:
        return sum(weight * result.score for weight, result in zip(self._weights, record, strict=True))

    def changes(self, new: Record) -> list[float]:
        return [
            weight * (b.score - a.score) for weight, a, b in zip(self._weights, self.first, new, strict=True)
        ]

    def wins(self, record: Record) -> Counter[int]:
        """By id, in how many instances the agent won an auction."""
        return Counter(number for result in record for number in result.winners)

    def states(self, snapshot: Snapshot, instances: int) -> dict[int | None, list[State]]:
        """By id, states in which the agent won."""
        market, rng = market_of(snapshot), Random(0)
        states: dict[int | None, list[State]] = {}
        for instance in self._instances[:instances]:
            market.play(instance)
            places = range(len(market.buyers()))
            for sale in market.sales_at(
                instance, sorted(rng.sample(places, min(SAMPLED_AUCTIONS, len(places))))
            ):
                states.setdefault(sale.winner, []).append(sale.before)
        return states

    def result(self, snapshot: Snapshot, place: int) -> Result:
        market = market_of(snapshot)
        earlier = market.work
        end = market.play(self._instances[place])
        self.work += market.work - earlier + WORK_PER_INSTANCE
        return Result(snapshot.setup.world.score(end), end[STATUS] == SOLVED, set(market.buyers()))
