"""Keeps a reading tool's play within a few seconds, however dear a world's instances are.

An allowance counts steps of work, so that a command gives the same figures each time. The clock ends it
sooner only where steps are slow, as in plain Python, or where one instance would outlast all of it.
"""

from contextlib import suppress
from math import inf
from time import thread_time

from hayek.core.deadline import OutOfTime, deadline
from hayek.core.learner import Policy
from hayek.core.state import State
from hayek.lab.populations.snapshot import Snapshot

STEPS_A_SECOND = 2e8
STEPS_AN_INSTANCE = 10_000  # Python's part
OVERTIME = 1.4  # CPU seconds for each second allowed
USUAL_AGENTS, GROWTH = 300, 0.45  # ten times as many get 2.8 times as long


class Allowance:
    def __init__(self, seconds: float) -> None:
        self.seconds, self.spent = seconds, 0.0
        self._end = thread_time() + OVERTIME * seconds
        self._whole = self

    @classmethod
    def of(cls, snapshot: Snapshot, seconds: float) -> Allowance:
        return cls(seconds * max(1, len(snapshot.agents) / USUAL_AGENTS) ** GROWTH)

    @property
    def share(self) -> float:
        """How much of it is used."""
        if self.seconds <= 0 or self.seconds == inf:
            return float(self.seconds <= 0)
        return max(self.spent / self.seconds, 1 - (self._end - thread_time()) / OVERTIME / self.seconds)

    def part(self, parts: int) -> Allowance:
        """One of so many equal parts of what is left. An instance may overrun it, but not the whole."""
        part, now = Allowance((self.seconds - self.spent) / parts), thread_time()
        part._end, part._whole = now + (self._end - now) / parts, self
        return part

    def fits(self, seconds: float = 0) -> bool:
        return self.seconds == inf or (self.spent + seconds < self.seconds and thread_time() < self._end)

    def charge(self, steps: int) -> float:
        """For one instance. Returns its cost in seconds."""
        cost = (steps + STEPS_AN_INSTANCE) / STEPS_A_SECOND
        for each in {self, self._whole}:
            each.spent += cost
        return cost

    def play(self, policy: Policy, instance: State) -> State | None:
        """None if the clock cut it short. The caller is to `charge` for it."""
        if self.seconds == inf:
            return policy.play(instance)
        with suppress(OutOfTime), deadline(lambda: thread_time() > self._whole._end):
            return policy.play(instance)
        return None
