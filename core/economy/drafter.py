"""Sets `drafting` up: it puts a draft in the books, and lists the language's kernels as errands."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from hayek.core.derived import mutation
from hayek.core.derived.breeding import WORD, Breeder, Step
from hayek.core.derived.draft import Desk
from hayek.core.derived.language import DerivedLanguage
from hayek.core.economy.departures.shifting import Shifts
from hayek.core.economy.drafting import IN_PLACE, MADE, UNKNOWN
from hayek.core.economy.turn import EDIT, ENCODE, ERRANDS, READY, TIDY, WIDEN
from hayek.core.language import Language
from hayek.core.market.market import Market


def drafted(languages: Sequence[Language[Any]]) -> DerivedLanguage | None:
    """The market's one language, if it mutates as all derived ones do."""
    own, *others = languages
    usual = all(getattr(type(own), name) is getattr(DerivedLanguage, name) for name in ("mutate", "creates"))
    return own if usual and not others and isinstance(own, DerivedLanguage) and own.kernel else None


class Drafter(Breeder):
    """The language's breeder with a draft of its own, which nothing else can move."""

    def __init__(self, language: DerivedLanguage, market: Market, rng: Random, shifts: Shifts) -> None:
        self._market, turn, tools = market, market.books.turn[0], language.breeder.tools
        self._shifts, shifts.on_shift = shifts, self._reweigh
        self._weights = np.array([language.edit_weight(name) for name in language.edits])
        self._kernels: dict[int, Step | None] = {EDIT: mutation.work, TIDY: tools.tidy}
        self._errands: dict[int, Any] = {
            WIDEN: lambda words: self.load(bytes(WORD * words)),
            READY: self._ready,
        }
        for number, edit in enumerate(tools.own, ERRANDS):
            if getattr(edit, "is_kernel", False):
                self._kernels[number] = edit
            else:
                self._errands[number] = partial(self._own_edit, edit, rng)
        encoding, turn.code_at = language.encoding(), UNKNOWN
        if type(language).encode is DerivedLanguage.encode:
            self._kernels[ENCODE], turn.encoder_number = encoding.kernel, encoding.number
            turn.code_at = IN_PLACE if encoding.in_place else MADE
        super().__init__(tools)
        turn.drafts, turn.tidies = True, bool(tools.tidy)

    def _reweigh(self) -> None:
        weights = np.cumsum(self._weights * self._shifts.factors()[: len(self._weights)])
        np.asarray(self._views.reals)[self.desk.weights : self.desk.last_weight + 1] = weights

    def _ready(self, _: int) -> None:
        self._market.ready(0, self.program())

    def _own_edit(self, edit: Any, rng: Random, _: int) -> bool:
        return self._edit_in_python(edit, self.program(self.desk.donor), rng)

    def _make_room(self, words: int) -> None:
        super()._make_room(words)
        self._reweigh()
        tables = self._market.tables
        tables.put("draft", np.asarray(self._cells))
        tables.put("desk", np.frombuffer(self._views.desk, Desk))  # type: ignore[call-overload]
        kernels = {at: partial(self._entry(step), self._tables) for at, step in self._kernels.items() if step}
        tables.post("errands", self._errands | kernels)
