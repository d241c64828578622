"""Watches a frozen economy. Every instance is played at full speed, and a sample of the wins is followed."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice, repeat
from random import Random
from typing import NamedTuple

from hayek.core.state import State
from hayek.lab.evaluation import (
    Lot,
    allowance_for,
    deal,
    play_lots,
    shortfall,
)
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.failing import Endings
from hayek.lab.study.markets import market_of
from hayek.lab.study.payments import Win, paying, resold

FOLLOWED = 8000  # wins, shared among the sizes
KEPT_CELLS = 3 * 10**6  # in the states of one size's followed wins
FEW_WINS = 5  # of every agent that wins at all are followed, where one instance has as many
KEPT = 1000  # instances of one size, to be played again


class Followed(NamedTuple):
    win: Win
    #: From 0, an instance's first auction, to 1, its last.
    when: float


class Played(NamedTuple):
    instance: State
    score: float
    winners: frozenset[int]
    steps: int


class Observation:
    def __init__(
        self,
        snapshot: Snapshot,
        sizes: Sequence[int],
        needed: Container[int],
        most: int,
        seed: int,
        seconds: float,
    ) -> None:
        """In that time it plays up to `most` instances of each size: at least one, if it is `needed`."""
        self.snapshot, self.payments = paying(snapshot)
        self._world, self._market, self._rng = snapshot.setup.world, market_of(self.snapshot), Random(seed)
        #: By id, over all the instances.
        self.wins: Counter[int] = Counter()
        self.followed: defaultdict[int, list[Followed]] = defaultdict(list)
        #: By size.
        self.played: defaultdict[int, list[Played]] = defaultdict(list)
        self.endings = Endings(self.snapshot)

        lots = list(self._lots(sizes, most, seed))
        self._room, self._taken = FOLLOWED // len(lots), Counter[Lot]()
        allowance = allowance_for(self.snapshot, seconds)
        self._work = self._market.market.floor.work
        self.results = play_lots(self.snapshot, lots, most, allowance, needed, self._watch)
        self.sizes = sorted(self.played)
        self.shortfall = shortfall(sizes, self.results, most)
        #: The seconds' worth of steps that it took.
        self.cost = allowance.spent

    def _lots(self, sizes: Sequence[int], count: int, seed: int) -> Iterator[Lot]:
        """An agent may serve one instance of a fixed stock, so training's are played too, each in turn."""
        world = self._world
        if not world.trained_on:
            yield from (Lot(size, deal(world, size, count, seed), False) for size in sizes)
        for size in sizes if world.has_stock else ():
            samples = map(world.sample, repeat(size), repeat(Random(f"trained on {seed} {size}")))
            yield Lot(size, islice(chain.from_iterable(samples), count), True)

    def _watch(self, lot: Lot, instance: State, end: State) -> None:
        """Looks at what the instance left in the market."""
        buyers, steps = self._market.buyers(), self._market.work - self._work
        winners = frozenset(buyers)
        self.endings.watch(lot, instance, end)
        self.wins.update(buyers)
        if len(self.played[lot.size]) < KEPT:
            self.played[lot.size].append(Played(instance, self._world.score(end), winners, steps))
        # Whole instances, in which one win's payment is the last one's income, unless none fits.
        most, places = max(1, min(self._room, KEPT_CELLS // len(instance))), set()
        if self._taken[lot] < most:
            places = set(self._rng.sample(range(len(buyers)), min(most, len(buyers))))
            self._taken[lot] += len(places)
        for agent in sorted(winners - self.followed.keys()):
            own = [place for place, buyer in enumerate(buyers) if buyer == agent]
            places.update(self._rng.sample(own, min(FEW_WINS, len(own))))
        if places:
            self._follow(instance, places, len(buyers))
        self._work = self._market.market.floor.work

    def _follow(self, instance: State, places: set[int], auctions: int) -> None:
        for win in resold(self._market.sales_at(instance, sorted(places | {place + 1 for place in places}))):
            if win.sale.winner is not None and win.sale.place in places:
                self.followed[win.sale.winner].append(Followed(win, win.sale.place / max(1, auctions - 1)))
