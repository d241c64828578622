"""Sorts a win, or one firing of a rule, by what it did."""

from collections.abc import Sequence

from hayek.core.market.frozen import Sale
from hayek.core.state import RUNNING, SIZE, SOLVED, STATUS, State
from hayek.core.vocabulary import Use
from hayek.core.world import World
from hayek.lab.study.failing import Endings
from hayek.lab.study.gauges import telling_senses, work_of

#: A role's name, and what its members do.
Kind = tuple[str, str]


class Sorter:
    def __init__(self, world: World, endings: Endings, sales: Sequence[Sale]) -> None:
        self._work = work_of(world, endings.advances)
        self._progress = endings.progress or self._work
        changes = [(sale.before, sale.after) for sale in sales]
        self._senses = {} if self._progress else telling_senses(world, changes)

    def kind(self, before: State, moves: Sequence[Use], after: State) -> Kind:
        progress, work = self._progress, self._work
        gain = progress.gain(before, after) if progress else 0
        if after[STATUS] != RUNNING and moves and getattr(moves[-1].word, "final", True):
            if progress and 2 * gain > before[SIZE] > 2:
                return "building and closing", f"{progress.describe()} most of the way, and end the instance"
            return "closing", "end the instance"
        if progress and gain > 0:
            return "building", progress.describe()
        if work and work.gain(before, after) < 0:
            return "clearing", work.describe(forwards=False)
        if progress and gain < 0:
            return "undoing", progress.describe(forwards=False)
        return (
            ("rearranging", f"act, but do not {progress.describe()}")
            if progress
            else self._change(before, after)
        )

    def _change(self, before: State, after: State) -> Kind:
        """Where nothing stands for progress, a win is known by what it changes."""
        if after[STATUS] == SOLVED:
            return "closing", "end the instance"
        for name, read in self._senses.items():
            if read(before) != read(after):
                return f"changing {name}", f"change {name}, and no sense that changes more rarely"
        return "rearranging", "act, and sell on"
