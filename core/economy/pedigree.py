"""Remembers the births that the living come from. Most children never earn or breed, and are not noted."""

from collections.abc import Iterable
from typing import Any

from attrs import astuple

from hayek.core.ancestry import (
    CREATED,
    GIVEN,
    MERGER,
    MUTATION,
    RANDOM,
    Birth,
    birth_of,
    forebears,
    forgetting,
)
from hayek.core.market.books import Account
from hayek.core.market.market import Market
from hayek.core.population import SEED

#: Among a child's edits: its program is random, or a creator's work.
FRESH, BY_CREATOR = 1 << 61, 1 << 60
SLACK = 2000  # births noted between sweeps
MOST_DEAD = 4000  # past this, the older half of the dead forebears is forgotten


class Pedigree:
    def __init__(self, market: Market) -> None:
        self._market = market
        self._births: dict[int, Birth] = {}
        #: By id: forebear, born, edits, language and program. Few last long enough to be written out.
        self._noted: dict[int, tuple[int, int, int, int, Any]] = {}
        self._sweep_at = SLACK

    def note(self, slot: int) -> None:
        agent = self._market.books.accounts[slot]
        edits, program = -1 if agent.merged else agent.edits, self._market.program(slot)
        self._noted[agent.id] = _forebear(agent), agent.born, edits, agent.language, program
        if len(self._noted) > self._sweep_at:
            self._sweep()

    def inherit(self, earlier: Iterable[Birth]) -> None:
        """Takes over the lines of those agents of which it knows nothing else."""
        market, offered, found = self._market, {birth.id: birth for birth in earlier}, []
        young: list[int] = []
        for number, slot in market.slots().items():
            agent, own = market.books.accounts[slot], self._births.get(number)
            if agent.edits:  # on trial, so it matters whom it comes from
                young += number, _forebear(agent)
            elif number not in self._noted and (own is None or own.edit == GIVEN):
                text = market.languages[agent.language].format(market.program(slot))
                found.append(birth_of(offered, number, agent.born, text))
        self._births = forebears(offered, young) | self._births
        self._births |= forebears(
            offered | {birth.id: birth for birth in found}, (birth.id for birth in found)
        )

    def births(self) -> list[Birth]:
        for slot in self._market.slots().values():
            agent = self._market.books.accounts[slot]
            if agent.edits and not agent.newborn:  # a creator, which never stands trial
                self.note(slot)
        self._sweep()
        self._write_out()
        return list(self._births.values())

    def memory(self) -> list[list[Any]]:
        return [list(astuple(birth)) for birth in self.births()]

    def _sweep(self) -> None:
        """Drops the lines that have died out."""
        noted, wanted, older = self._noted, {}, []
        for agent in self._market.accounts():
            number = agent.id if agent.id in noted or agent.id in self._births else _forebear(agent)
            while number in noted and number not in wanted:
                wanted[number] = noted[number]
                number = noted[number][0]
            older.append(number)
        self._noted, self._births = wanted, forebears(self._births, older)
        self._sweep_at = 2 * len(wanted) + SLACK
        if len(wanted) > self._market.floor.population + MOST_DEAD:
            self._write_out()

    def _write_out(self) -> None:
        for number, (forebear, born, edits, place, program) in self._noted.items():
            language = self._market.languages[place]
            edit = _named(edits, language.edits, forebear)
            self._births[number] = Birth(number, forebear, born, edit, language.format(program))
        self._noted = {}
        needed = {number for agent in self._market.accounts() for number in (agent.id, _forebear(agent))}
        dead = sorted(self._births.keys() - needed)
        self._births = forgetting(self._births, set(dead[: -MOST_DEAD // 2] if len(dead) > MOST_DEAD else ()))


def _forebear(agent: Account) -> int:
    """A parent may only have paid for a program that owes it nothing."""
    return SEED if agent.merged or agent.edits & FRESH else agent.source or agent.parent


def _named(edits: int, names: tuple[str, ...], forebear: int) -> str:
    if edits < 0 or forebear == SEED:
        return MERGER if edits < 0 else RANDOM
    made = [CREATED] * bool(edits & BY_CREATOR) + [name for bit, name in enumerate(names) if edits >> bit & 1]
    return ", ".join(made) or MUTATION
