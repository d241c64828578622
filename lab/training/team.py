"""The attempts that one process looks after."""

from time import perf_counter, process_time
from typing import NamedTuple

from hayek.core.deadline import deadline
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import Attempt, History, Status
from hayek.lab.training.budget import GRACE
from hayek.lab.training.interrupts import Interrupt


class Leg(NamedTuple):
    statuses: dict[int, Status]
    cpu_seconds: float
    interrupted: bool


class Team:
    def __init__(
        self, interrupt: Interrupt, settings: Settings, start: str, histories: list[History]
    ) -> None:
        snapshot = read_population(start, "the checkpoint", Snapshot.empty(settings))
        self._attempts = {history.number: Attempt(snapshot, history) for history in histories}
        self._interrupt = interrupt
        settings.learner.prepare(snapshot.setup)

    def advance(self, seconds: float, quotas: list[float], left: float, by_cpu: bool) -> Leg:
        """Shares `seconds` among the attempts. The whole budget has `left` seconds, perhaps of CPU time."""
        clock = process_time if by_cpu else perf_counter
        end, last, cpu, statuses = perf_counter() + seconds, clock() + left + GRACE, process_time(), {}

        def overdue() -> bool:
            return clock() > last or perf_counter() > self._interrupt.time + GRACE

        with deadline(overdue):
            for done, (number, attempt) in enumerate(self._attempts.items()):
                share = max((end - perf_counter()) / (len(self._attempts) - done), 1e-3)
                statuses[number] = attempt.advance(0 if overdue() else share, quotas[number])
        return Leg(statuses, process_time() - cpu, bool(self._interrupt))

    def save(self) -> list[History]:
        return [attempt.save() for attempt in self._attempts.values()]
