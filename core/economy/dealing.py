"""The paper's `task.new`. A world with a `redeal` kernel is dealt by size without leaving compiled code."""

from array import array
from functools import cache
from random import Random
from typing import Any

from hayek.core.course import Course, Lesson
from hayek.core.curriculum import Curriculum, size_at
from hayek.core.economy.departures.replay import Failures
from hayek.core.economy.departures.thrift import tightened
from hayek.core.economy.rules import Rules
from hayek.core.economy.turn import CARRY, DEAL, RECORD, REDEAL, RETRY, STOCK, LoopBooks, draw
from hayek.core.kernels.primitives import copy, kernel, onward
from hayek.core.market.market import Market
from hayek.core.market.tables import Kernel, errand
from hayek.core.state import DICE
from hayek.core.vocabulary import Primitive

MOST_STOCKED = 1000  # sizes


@kernel
def deal(books: LoopBooks, funded: bool) -> None:
    floor, turn = books.floor[0], books.turn[0]
    if not turn.top:
        errand(books.errands, DEAL, int(funded))
        return
    turn.topic, turn.restocked = size_at(draw(books), turn.skew, turn.top if funded else 1), True
    topic = books.topics[turn.topic]
    if not topic.length:
        errand(books.errands, STOCK, turn.topic)
    copy(books.dealt, onward(books.stock, topic.start), 0, topic.length)
    errand(books.errands, REDEAL, int(draw(books) * 2**31))
    copy(books.state, books.dealt, 0, topic.length)
    copy(books.trial, books.dealt, 0, topic.length)
    floor.auctions, floor.seen_mask, floor.worth = 0, topic.seen_mask, topic.worth


@cache
def _redealing(redeal: Primitive) -> Kernel:
    @kernel
    def deal_afresh(books: LoopBooks, dice: int) -> int:
        books.dealt[DICE] = dice
        redeal(books.dealt)
        books.dealt[DICE] = 0
        return 0

    return deal_afresh


class Dealer:
    """Python's side: the course, its records, and the failures that are dealt again."""

    def __init__(self, market: Market, rules: Rules, course: Course, rng: Random, thrift: float) -> None:
        self.failures, world = Failures(market.world, rules), market.world
        self._market, self._turn, self._rng, self._stocked = market, market.books.turn[0], rng, 0
        self._thrift = thrift
        largest = min(rules.max_size, world.max_size)
        by_kernel = (
            not (world.tick or world.has_chance) and type(course) is Curriculum and largest <= MOST_STOCKED
        )
        self._redeal = world.redeal if by_kernel else None
        self._rows = {size: size for size in range(largest + 1 if by_kernel else 0)}  # by topic
        market.tables.grow(len(self._rows), "topics")
        self.follow(course)

    def follow(self, course: Course) -> None:
        self.course = course
        self._turn.top = course.top if self._redeal and isinstance(course, Curriculum) else 0

    def errands(self) -> dict[int, Any]:
        own = {DEAL: self._deal, STOCK: self._stock, RETRY: self._retry, RECORD: self._record}
        own[CARRY] = lambda _: self._market.carry()
        return own | ({REDEAL: self._market.bind(_redealing(self._redeal))} if self._redeal else {})

    def lesson(self) -> Lesson:
        """The latest."""
        if not self._turn.restocked:
            return self._lesson
        books, size = self._market.books, self._turn.topic
        return Lesson(size, array("i", books.dealt[: books.topics[size].length].tobytes()))

    def topic(self) -> int:
        return self._turn.topic if self._turn.restocked else self._lesson.topic

    def _deal(self, funded: int) -> None:
        topic, instance = (self.course.draw if funded else self.course.easiest)(self._rng)
        self._open(Lesson(topic, tightened(instance, self._thrift)))

    def _retry(self, _: int) -> bool:
        if lesson := self.failures.draw(self._rng):
            self._open(lesson)
        return lesson is not None

    def _open(self, lesson: Lesson) -> None:
        self._lesson, self._turn.topic, self._turn.restocked = lesson, self._row(lesson.topic), False
        # A failure that is dealt again has new dice, or agents would learn its throws.
        self._market.open(self._market.world.with_luck(lesson.instance, self._rng))

    def _row(self, topic: int) -> int:
        if topic not in self._rows:
            self._rows[topic] = len(self._rows)
            self._market.tables.reserve(len(self._rows), "topics")
        return self._rows[topic]

    def _stock(self, size: int) -> None:
        market, topic = self._market, self._market.books.topics[size]
        market.open(instance := tightened(market.world.deal(size, Random(0)), self._thrift))
        topic.start, topic.length, self._stocked = self._stocked, len(instance), self._stocked + len(instance)
        topic.seen_mask, topic.worth = market.floor.seen_mask, market.floor.worth
        market.tables.reserve(self._stocked, "stock")
        market.tables.reserve(len(instance), "dealt")
        market.arrays.stock[topic.start : self._stocked] = instance

    def _record(self, solved: int) -> None:
        course, topic, level = self.course, self.topic(), self.course.level
        course.record(topic, bool(solved))
        if course.level != level:
            self.follow(course)
        if not solved and self.failures.wants(topic, course.level):
            self.failures.add(self.lesson())

    def memory(self) -> dict[str, Any]:
        topics = self._market.books.topics
        usual = ([topic, topics[row].auctions] for topic, row in self._rows.items() if topics[row].auctions)
        return {
            "auctions": sorted(usual),
            "curriculum": self.course.memory(),
            "failures": self.failures.memory(),
        }

    def restore(self, memory: dict[str, Any]) -> None:
        for topic, usual in memory["auctions"]:
            row = self._row(topic)
            self._market.books.topics[row].auctions = usual
        self.course.restore(memory["curriculum"])
        self.failures.restore(memory["failures"])
