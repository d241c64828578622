"""How much training a run has had, and how much it may have."""

import math

from attrs import define, frozen

from hayek.core.errors import HayekError

DEFAULT_SECONDS = 60.0
GRACE = 0.5  # seconds for which an instance may outlast the budget, or Ctrl-C


@define
class Spent:
    """The clocks start once the kernels are compiled."""

    seconds: float = 0.0
    cpu_seconds: float = 0.0
    instances: int = 0


@frozen
class Budget:
    """A limit on one of the measures in `Spent`."""

    measure: str
    amount: float

    @classmethod
    def given(cls, **amounts: float | None) -> Budget | None:
        chosen = [cls(measure, amount) for measure, amount in amounts.items() if amount is not None]
        if len(chosen) > 1:
            raise HayekError(f"give one budget, not both {chosen[0].measure} and {chosen[1].measure}")
        for budget in chosen:
            if not 0 <= budget.amount < math.inf or (budget.measure == "instances" and budget.amount % 1):
                kind = "a whole number" if budget.measure == "instances" else "a number"
                raise HayekError(f"{budget.measure} must be {kind} from 0 up, not {budget.amount}")
        return chosen[0] if chosen else None

    def __str__(self) -> str:
        return f"{self.amount:,.10g} {self.unit}"

    @property
    def unit(self) -> str:
        return {"cpu_seconds": "CPU seconds", "actions": "simulated actions"}.get(self.measure, self.measure)

    def after(self, spent: Spent) -> Budget:
        return Budget(self.measure, self.amount + self.used(spent))

    def used(self, spent: Spent) -> float:
        used: float = getattr(spent, self.measure)
        return used

    def seconds_left(self, spent: Spent, jobs: int) -> float:
        if self.measure == "instances":
            return math.inf
        return (self.amount - self.used(spent)) / (jobs if self.measure == "cpu_seconds" else 1)

    def quotas(self, done: list[int]) -> list[float]:
        """The instance at which each attempt stops. An instance goes to whichever has had the fewest."""
        if self.measure != "instances":
            return [math.inf] * len(done)
        left, quotas = int(self.amount), [float(count) for count in done]
        sharing = sorted(range(len(done)), key=lambda number: done[number])
        while len(sharing) > 1 and done[sharing[-1]] > -(-left // len(sharing)):
            left -= done[sharing.pop()]
        for rank, number in enumerate(sorted(sharing)):
            quotas[number] = (left + len(sharing) - 1 - rank) // len(sharing)
        return quotas
