"""Sorts a win, or one firing of a rule, by what it did."""

from collections.abc import Sequence

from hayek.core.state import RUNNING, SIZE, STATUS, State
from hayek.core.vocabulary import Use
from hayek.lab.study.gauges import Trend

#: A role's name, and what its members do.
Kind = tuple[str, str]


class Sorter:
    def __init__(self, progress: Trend | None, work: Trend | None) -> None:
        self._progress, self._work = progress or work, work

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
        return "rearranging", f"act, but do not {progress.describe()}" if progress else "act, and sell on"
