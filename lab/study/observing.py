"""Watches a frozen economy. Every instance is played at full speed, and a sample of the wins is followed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from random import Random
from typing import NamedTuple

from hayek.core.state import State
from hayek.lab.evaluation import COUNT, Result, deal, play
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.markets import market_of
from hayek.lab.study.payments import Win, paying, resold

FOLLOWED = 10_000  # wins, shared among the sizes
KEPT_CELLS = 3 * 10**6  # in the states of one size's followed wins
FEW_WINS = 5  # of every agent that wins at all are followed, where one instance has as many


class Followed(NamedTuple):
    win: Win
    #: From 0, an instance's first auction, to 1, its last.
    when: float


class Observation:
    def __init__(self, snapshot: Snapshot, sizes: Sequence[int], count: int, seed: int) -> None:
        snapshot, self.payments = paying(snapshot)
        self._world, self._market, self._rng = snapshot.setup.world, market_of(snapshot), Random(seed)
        #: By id, over all the instances.
        self.wins: Counter[int] = Counter()
        self.followed: defaultdict[int, list[Followed]] = defaultdict(list)
        #: The first and last states of some instances in which the score rose.
        self.advances: list[tuple[State, State]] = []
        lots = list(self._lots(sizes, count, seed))
        self.results: list[Result] = [
            play(snapshot, size, self._watching(instances, FOLLOWED // len(lots)), trained_on)
            for size, instances, trained_on in lots
        ]

    def _lots(
        self, sizes: Sequence[int], count: int, seed: int
    ) -> Iterator[tuple[int, Iterable[State], bool]]:
        """An agent may serve one instance of a fixed stock, so training's are played too, each in turn."""
        world, rng = self._world, Random(f"trained on {seed}")
        if not world.trained_on:
            yield from ((size, deal(world, size, count, seed), False) for size in sizes)
        for size in sizes if world.has_stock else ():
            yield size, islice(chain.from_iterable(map(world.sample, repeat(size), repeat(rng))), count), True

    def _watching(self, instances: Iterable[State], room: int) -> Iterator[State]:
        """Hands each instance on to be played, and then looks at what it left in the market."""
        world, market, taken = self._world, self._market, 0
        for number, instance in enumerate(instances):
            yield instance
            buyers, end = market.buyers(), market.state()
            if number < COUNT and world.score(end) > world.score(instance):
                self.advances.append((instance, end))
            self.wins.update(buyers)
            # Whole instances, in which one win's payment is the last one's income, unless none fits.
            most, places = max(1, min(room, KEPT_CELLS // len(instance))), set()
            if taken < most:
                places = set(self._rng.sample(range(len(buyers)), min(most, len(buyers))))
                taken += len(places)
            for agent in set(buyers) - self.followed.keys():
                own = [place for place, buyer in enumerate(buyers) if buyer == agent]
                places.update(self._rng.sample(own, min(FEW_WINS, len(own))))
            if places:
                self._follow(instance, places, len(buyers))

    def _follow(self, instance: State, places: set[int], auctions: int) -> None:
        for win in resold(self._market.sales_at(instance, sorted(places | {place + 1 for place in places}))):
            if win.sale.winner is not None and win.sale.place in places:
                self.followed[win.sale.winner].append(Followed(win, win.sale.place / max(1, auctions - 1)))
