"""A fixed set of instances on which populations that differ a little are compared cheaply."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hayek.core.learner import WORK_PER_INSTANCE
from hayek.core.state import State
from hayek.lab.evaluation import deal
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.markets import market_of

FULL_COUNT_UP_TO = 20  # larger instances are fewer, down to a fifth as many


class Result(NamedTuple):
    score: float
    winners: set[int]


Record = list[Result]


class Trials:
    def __init__(self, snapshot: Snapshot, sizes: Sequence[int], count: int, seed: int, purpose: str) -> None:
        trials = []
        for size in sizes:
            number = max(1, count // 5, min(count, count * FULL_COUNT_UP_TO // size))
            dealt = enumerate(deal(snapshot.setup.world, size, number, seed, purpose))
            trials += [(place / number, instance, 1 / number / len(sizes)) for place, instance in dealt]
        # Sizes alternate, so that harm to any one of them shows early.
        trials.sort(key=lambda trial: trial[0])
        self._instances, self._weights = [trial[1] for trial in trials], [trial[2] for trial in trials]
        self.work = 0

    def play(self, snapshot: Snapshot) -> Record:
        return [self._result(snapshot, place) for place in range(len(self._instances))]

    def replay(
        self, snapshot: Snapshot, old: Record, leaving: set[int] | None, floor: float
    ) -> Record | None:
        """None once the score looks set to end below `floor`. Agents `leaving` matter only where they won."""
        places = [place for place, result in enumerate(old) if leaving is None or result.winners & leaving]
        record, score = list(old), self.score(old)
        hope = sum(self._weights[place] * (1 - old[place].score) for place in places)
        for place in places:
            record[place], weight = self._result(snapshot, place), self._weights[place]
            score += weight * (record[place].score - old[place].score)
            hope -= weight * (1 - old[place].score)
            if score + hope / 20 < floor - 1e-9:
                return None
        return record

    def score(self, record: Record) -> float:
        return sum(weight * result.score for weight, result in zip(self._weights, record, strict=True))

    def changes(self, old: Record, new: Record) -> list[float]:
        return [weight * (b.score - a.score) for weight, a, b in zip(self._weights, old, new, strict=True)]

    def wins(self, record: Record) -> Counter[int]:
        """By id, in how many instances the agent won an auction."""
        return Counter(number for result in record for number in result.winners)

    def states(self, snapshot: Snapshot, instances: int) -> dict[int | None, list[State]]:
        """By id, the states in which the agent won."""
        states: dict[int | None, list[State]] = {}
        for instance in self._instances[:instances]:
            for sale in market_of(snapshot).sales(instance):
                states.setdefault(sale.winner, []).append(sale.before)
        return states

    def _result(self, snapshot: Snapshot, place: int) -> Result:
        market = market_of(snapshot)
        earlier = market.work
        score = snapshot.setup.world.score(market.play(self._instances[place]))
        self.work += market.work - earlier + WORK_PER_INSTANCE
        return Result(score, market.winners())
