"""The attempts that one process looks after."""

from time import perf_counter, process_time

from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import Attempt, History, Status


class Team:
    def __init__(self, settings: Settings, start: str, histories: list[History]) -> None:
        snapshot = read_population(start, "the checkpoint", Snapshot.empty(settings))
        self._attempts = {history.number: Attempt(snapshot, history) for history in histories}
        settings.learner.prepare(snapshot.setup)

    def advance(self, seconds: float, quotas: list[float]) -> tuple[dict[int, Status], float]:
        """Shares `seconds` among the attempts. Returns how each stands, and the CPU time taken."""
        deadline, cpu, statuses = perf_counter() + seconds, process_time(), {}
        for done, (number, attempt) in enumerate(self._attempts.items()):
            share = (deadline - perf_counter()) / (len(self._attempts) - done)
            statuses[number] = attempt.advance(max(share, 1e-3), quotas[number])
        return statuses, process_time() - cpu

    def save(self) -> list[History]:
        return [attempt.save() for attempt in self._attempts.values()]
