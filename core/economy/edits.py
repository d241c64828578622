"""How many children each edit has made, and how many of them survived their first win."""

from collections import Counter
from typing import Any

from hayek.core.economy.departures.shifting import Shifts
from hayek.core.economy.pedigree import FRESH, Pedigree
from hayek.core.market.books import Account
from hayek.core.market.market import Market

#: Marks a child on trial, whatever made it. The bits below are its language's edits.
ON_TRIAL = 1 << 62
OUTCOMES = ("children", "survivors")


class EditCounts:
    """Since the last report. A child of several edits counts for each."""

    def __init__(self, market: Market, shift: float) -> None:
        self._market, self.pedigree, self.shifts = market, Pedigree(market), Shifts(shift)
        self._counts: Counter[tuple[int, int, int]] = Counter()  # by language, edits and outcome

    def born(self, child: Account, edits: int) -> None:
        child.edits = edits | ON_TRIAL
        self._counts[child.language, edits, 0] += 1

    def mature(self, slot: int) -> None:
        market, agent = self._market, self._market.books.accounts[slot]
        self._counts[agent.language, agent.edits - ON_TRIAL, 1] += 1
        market.rewrite(slot, market.languages[agent.language].matured(market.program(slot)))
        self.pedigree.note(slot)
        if agent.wealth > agent.stake and not agent.edits & FRESH and self.shifts.earns(agent.edits):
            self._gather()
            self.shifts.shift()
        agent.edits = 0

    def _gather(self) -> None:
        """Takes over the children that kernels have counted."""
        children = self._market.arrays.children
        self._counts.update({(0, 1 << bit, 0): count for bit, count in enumerate(children.tolist()) if count})
        self.shifts.born(children)
        children.fill(0)

    def report(self) -> dict[str, int]:
        self._gather()
        report: Counter[str] = Counter()
        for (number, edits, outcome), count in self._counts.items():
            language = self._market.languages[number]
            for name in (name for bit, name in enumerate(language.edits) if edits >> bit & 1):
                report.update({f"{language.name}_{name}_{each}": 0 for each in OUTCOMES})
                report[f"{language.name}_{name}_{OUTCOMES[outcome]}"] += count
        self._counts.clear()
        return dict(sorted(report.items()))

    def memory(self) -> dict[str, Any]:
        self._gather()
        young = [[agent.id, agent.edits] for agent in self._market.accounts() if agent.edits]
        return {
            "young": sorted(young),
            "counts": sorted([*key, count] for key, count in self._counts.items()),
            "shifts": self.shifts.memory(),
        }

    def restore(self, memory: dict[str, Any]) -> None:
        young, languages = dict(memory["young"]), len(self._market.languages)
        for agent in self._market.accounts():
            agent.edits = young.get(agent.id, 0)
        self._counts.update({(a, b, c): count for a, b, c, count in memory["counts"] if a < languages})
        if memory["shifts"]:
            self.shifts.restore(memory["shifts"])
