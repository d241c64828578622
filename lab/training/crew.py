"""Spreads attempts over processes: this one, and a worker for each further job."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from hayek.core.errors import HayekError
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import History, Status
from hayek.lab.training.interrupts import Interrupt, deferred_interrupt
from hayek.lab.training.team import Leg, Team
from hayek.lab.workers import LOST, Line, worker


class Crew:
    def __init__(
        self,
        lines: list[Line],
        interrupt: Interrupt,
        settings: Settings,
        start: str,
        histories: list[History],
    ) -> None:
        self.jobs, self._lines, self._interrupt = len(lines) + 1, lines, interrupt
        # First here, so that the workers find the kernels compiled.
        self._own = Team(interrupt, settings, start, histories[:: self.jobs])
        with _reporting_loss():
            for job, line in enumerate(lines, 1):
                line.send((settings, start, histories[job :: self.jobs]))
            self._answers()

    def advance(
        self, seconds: float, quotas: list[float], left: float, by_cpu: bool
    ) -> tuple[list[Status], float]:
        legs: list[Leg] = self._ask("advance", seconds, quotas, left, by_cpu)
        if any(leg.interrupted for leg in legs):
            self._interrupt.note()
        statuses = {number: status for leg in legs for number, status in leg.statuses.items()}
        return [statuses[number] for number in sorted(statuses)], sum(leg.cpu_seconds for leg in legs)

    def save(self) -> list[History]:
        return sorted((history for own in self._ask("save") for history in own), key=lambda h: h.number)

    def _ask(self, method: str, *arguments: object) -> list[Any]:
        with _reporting_loss():
            for line in self._lines:
                line.send((method, arguments))
            return [getattr(self._own, method)(*arguments), *self._answers()]

    def _answers(self) -> list[Any]:
        answers = [line.recv() for line in self._lines]
        for answer in answers:
            if isinstance(answer, HayekError):
                raise answer
        return answers


@contextmanager
def workers(count: int) -> Iterator[list[Line]]:
    with ExitStack() as stack:
        yield [stack.enter_context(worker(_serve)) for _ in range(count)]


@contextmanager
def _reporting_loss() -> Iterator[None]:
    try:
        yield
    except LOST:
        raise HayekError(
            "a worker process died; the last checkpoint is whole, and `hayek resume` goes on from it. "
            "In a script, train with several jobs only under `if __name__ == '__main__':`"
        ) from None


def _serve(line: Line) -> None:
    with suppress(KeyboardInterrupt), deferred_interrupt() as interrupt:
        try:
            team = Team(interrupt, *line.recv())
            line.send(None)
            while True:
                method, arguments = line.recv()
                line.send(getattr(team, method)(*arguments))
        except HayekError as error:
            line.send(error)
