"""Sets `drafting` up: it puts a draft in the books, and lists the language's kernels as errands."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from hayek.core.derived import mutation
from hayek.core.derived.breeding import FIRST_ROOM, WORD, Breeder, Step
from hayek.core.derived.draft import Desk
from hayek.core.derived.language import DerivedLanguage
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

    def __init__(self, language: DerivedLanguage, market: Market, rng: Random) -> None:
        vars(self).update(vars(language.breeder))
        self._market, turn = market, market.books.turn[0]
        self._kernels: dict[int, Step | None] = {EDIT: mutation.work, TIDY: self._tidy}
        self._errands: dict[int, Any] = {
            WIDEN: lambda words: self.load(bytes(WORD * words)),
            READY: self._ready,
        }
        for number, edit in enumerate(self._own, ERRANDS):
            if getattr(edit, "is_kernel", False):
                self._kernels[number] = edit
            else:
                self._errands[number] = partial(self._own_edit, edit, rng)
        encoding, turn.code_at = language.encoding(), UNKNOWN
        if type(language).encode is DerivedLanguage.encode:
            self._kernels[ENCODE], turn.encoder_number = encoding.kernel, encoding.number
            turn.code_at = IN_PLACE if encoding.in_place else MADE
        self._make_room(FIRST_ROOM)
        turn.drafts, turn.tidies = True, bool(self._tidy)

    def _ready(self, _: int) -> None:
        self._market.ready(0, self.program())

    def _own_edit(self, edit: Any, rng: Random, _: int) -> bool:
        return self._edit_in_python(edit, self.program(self.desk.donor), rng)

    def _make_room(self, words: int) -> None:
        super()._make_room(words)
        tables = self._market.tables
        tables.put("draft", np.asarray(self._cells))
        tables.put("desk", np.frombuffer(self._views.desk, Desk))  # type: ignore[call-overload]
        kernels = {at: partial(self._entry(step), self._tables) for at, step in self._kernels.items() if step}
        tables.post("errands", self._errands | kernels)
