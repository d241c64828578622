"""The one place where programs play an instance."""

import struct
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from hayek.core.errors import HayekError
from hayek.core.kernels.linking import LOG_ENTRY
from hayek.core.kernels.primitives import copy
from hayek.core.language import Language
from hayek.core.learner import Setup
from hayek.core.market.books import COMPUTED, NOBODY, UNPRICED, Account
from hayek.core.market.engine import Engine, finish
from hayek.core.market.tables import Tables
from hayek.core.population import FRESH_RECORD, HOLDERS, NO_NOTES, Agent, Notes
from hayek.core.state import AUCTIONS, LIMIT, LOG, LOG_END, State
from hayek.core.vocabulary import Use

WORD = 4
AUCTIONS_PER_CALL = 2**62  # any number, since `trade` pauses by work
UNCOUNTED_MOVES = 10_000  # room in the log for one plan, beyond the limit on counted actions


class Bidding(NamedTuple):
    """The rules that decide who wins an auction."""

    revisits: bool = True
    overruns: bool = True
    closers_yield: bool = False
    ties_by_record: bool = False
    ties_by_length: bool = False
    stalls_by_length: bool = False
    by_chance: bool = False


class Market:
    def __init__(self, setup: Setup, bidding: Bidding, tables: Tables | None = None) -> None:
        self.world, self.languages = setup.world, setup.languages
        self.tables = tables or Tables(len(setup.languages))
        self.floor, self.ledger = self.tables.books.floor[0], self.tables.books.ledger[0]
        for rule, holds in bidding._asdict().items():
            setattr(self.floor, rule, holds)
        self.programs: list[Any] = []  # by slot
        self.engine = Engine(setup, self.tables, self.programs)
        self._codes: list[bytes] = []  # by slot
        self._code_end = 0
        self._blanks = [_blank(*entry) for entry in enumerate(setup.languages)]
        self._notes: dict[int, Notes] = {}  # by id
        self.length = 0  # of the open instance
        self.scene: tuple[int, ...] = ()

    # Agents

    def admit(self, language: int, program: Any) -> Account:
        """Opens a blank account for a program, and returns it for the caller to fill in."""
        floor, tongue = self.floor, self.languages[language]
        if not floor.vacancies:
            self._add_slots()
        books = self.tables.books
        floor.vacancies -= 1
        slot = books.vacant[floor.vacancies]
        creates = tongue.creates(program)
        start = self._load_code(slot, tongue, program, creates)
        books.order[floor.population] = slot
        floor.population += 1

        books.accounts[slot] = self._blanks[language]  # type: ignore[index]
        account = books.accounts[slot]
        account.start, account.creates = start, creates
        return account

    def rewrite(self, slot: int, program: Any) -> None:
        """Gives an agent that bids another program."""
        if program != self.programs[slot]:
            account = self.tables.books.accounts[slot]
            account.start = self._load_code(slot, self.languages[account.language], program, False)

    def _load_code(self, slot: int, language: Language[Any], program: Any, creates: bool) -> int:
        code = language.encode(program) if language.kernel and not creates else struct.pack("i", slot)
        if self._code_end + len(code) // WORD > self.tables.arrays.code.size:
            self._pack_code(len(code))
        self.programs[slot], self._codes[slot] = program, code
        return self._store(code)

    def dismiss(self, place: int) -> None:
        """Removes the agent at that place in the order, with no settlement. The last takes its place."""
        floor, books = self.floor, self.tables.books
        floor.population -= 1
        books.vacant[floor.vacancies], books.order[place] = books.order[place], books.order[floor.population]
        floor.vacancies += 1

    def load(self, agents: Sequence[Agent]) -> None:
        names = [language.name for language in self.languages]
        # Nearly the census's order, which spares its insertion sort.
        for agent in sorted(agents, key=lambda agent: (agent.newborn, -(agent.bid or 0), agent.id)):
            account = self.admit(names.index(agent.language), agent.program)
            for name in _COPIED:
                setattr(account, name, getattr(agent, name))
            account.record_after_raise, account.record_after_stall = agent.record
            if agent.bid is not None:
                account.price = agent.bid
            if agent.notes != NO_NOTES:
                self._notes[agent.id] = agent.notes
        slots = self.slots()
        for agent in agents:
            # Its own heir would take its money to the grave.
            if agent.parent != agent.id and agent.parent in slots:
                self.adopt(slots[agent.parent], self.tables.books.accounts[slots[agent.id]])
            self.grant(slots[agent.id], [(slots.get(holder, 0), holder) for holder in agent.holders])

    def adopt(self, slot: int, child: Account) -> None:
        parent = self.tables.books.accounts[slot]
        child.parent, child.parent_slot, parent.sons = parent.id, slot, parent.sons + 1

    def grant(self, slot: int, holders: list[tuple[int, int]]) -> None:
        """Names those who hold rights in an agent, as (slot, id)."""
        books = self.tables.books
        books.accounts[slot].holders = min(len(holders), HOLDERS)
        for entry, holder in enumerate(holders[:HOLDERS], slot * HOLDERS):
            books.rights[2 * entry], books.rights[2 * entry + 1] = holder

    def holders(self, slot: int) -> list[tuple[int, int]]:
        rights, first = self.tables.books.rights, slot * HOLDERS
        entries = range(first, first + self.tables.books.accounts[slot].holders)
        return [(rights[2 * entry], rights[2 * entry + 1]) for entry in entries]

    def slots(self) -> dict[int, int]:
        """The living agents' slots by id, in the order in which they are asked."""
        books = self.tables.books
        order = (books.order[place] for place in range(self.floor.population))
        return {books.accounts[slot].id: slot for slot in order}

    def accounts(self) -> list[Account]:
        return [self.tables.books.accounts[slot] for slot in self.slots().values()]

    def agents(self) -> tuple[Agent, ...]:
        return tuple(self._agent(slot) for _, slot in sorted(self.slots().items()))

    def _agent(self, slot: int) -> Agent:
        account = self.tables.books.accounts[slot]
        return Agent(
            language=self.languages[account.language].name,
            program=self.programs[slot],
            bid=None if account.price in (COMPUTED, UNPRICED) else account.price,
            record=(account.record_after_raise, account.record_after_stall),
            holders=tuple(holder for _, holder in self.holders(slot)),
            notes=self._notes.get(account.id, NO_NOTES),
            **{name: getattr(account, name) for name in _COPIED},
        )

    def _add_slots(self) -> None:
        old = len(self.programs)
        new = max(2 * old, 64)
        self.tables.grow(new, "accounts", "order", "vacant", "rich", "fertile")
        self.tables.grow(2 * HOLDERS * new, "rights")
        self.programs += [None] * (new - old)
        self._codes += [b""] * (new - old)
        self.tables.arrays.vacant[: new - old] = range(new - 1, old - 1, -1)
        self.floor.vacancies = new - old

    def _store(self, code: bytes) -> int:
        start = self._code_end
        self._code_end += len(code) // WORD
        self._code_bytes[start * WORD : self._code_end * WORD] = code
        return start

    def _pack_code(self, extra: int) -> None:
        """Drops the code of the dead, and leaves room for many more births."""
        books = self.tables.books
        living = [books.order[place] for place in range(self.floor.population)]
        self.tables.grow(sum(len(self._codes[slot]) for slot in living) + extra + 2**16, "code")
        self._code_bytes, self._code_end = self.tables.arrays.code.data.cast("B"), 0
        for slot in living:
            books.accounts[slot].start = self._store(self._codes[slot])

    # Instances

    def open(self, instance: State, logged: bool = False) -> None:
        """Puts an instance up for auction. `engine.trade` then plays it."""
        floor, tables = self.floor, self.tables
        instance = self.world.staged(instance, self.scene) if self.scene else instance
        self.length = length = len(instance)
        room = length + LOG_ENTRY * (instance[LIMIT] + UNCOUNTED_MOVES) if logged else length
        seen = 2 << instance[AUCTIONS].bit_length()
        if room > tables.arrays.state.size:
            tables.grow(2 * room, "state", "trial", "leading")
        if length > tables.arrays.keys.size:
            tables.grow(2 * length, "keys")
        if seen > tables.arrays.seen.size:
            tables.grow(seen, "seen", "buyers")
        books = tables.books
        copy(books.state, instance, 0, length)
        copy(books.trial, instance, 0, length)
        if self.world.tick:  # it may read the scenery
            copy(books.leading, instance, 0, length)
        if logged:
            books.state[LOG], books.state[LOG_END] = length, room
        floor.auctions, floor.seen_mask, floor.worth = 0, seen - 1, self.world.worth(instance)

    def play(self, instance: State) -> None:
        self.open(instance)
        finish(self.engine.trade, AUCTIONS_PER_CALL)

    def carry(self) -> None:
        """Lets the next instance go on from this one, in a world that moves by itself."""
        if self.world.tick:
            self.scene = self.world.scene(self.state())

    def state(self) -> State:
        state = array("i", self.tables.arrays.state[: self.length].tobytes())
        state[LOG] = state[LOG_END] = 0
        return state

    def take_moves(self) -> list[Use]:
        """The actions taken since the last call, in a logged instance."""
        state = self.tables.books.state
        if state[LOG] >= state[LOG_END]:
            raise HayekError(f"a plan took over {UNCOUNTED_MOVES} uncounted actions, too many to list")
        entries = self.tables.arrays.state[self.length : state[LOG]].reshape(-1, LOG_ENTRY).tolist()
        state[LOG] = self.length
        return [self.world.vocabulary.use(*entry) for entry in entries]


def _blank(number: int, language: Language[Any]) -> Account:
    account = Account(language=number, parent_slot=NOBODY)
    account.price = UNPRICED if language.fixed_bids else COMPUTED
    account.record_after_raise, account.record_after_stall = FRESH_RECORD
    return account


_COPIED = ("id", "wealth", "stake", "parent", "source", "born", "wins", "newborn", "pinned", "merged")
