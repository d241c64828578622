"""An episode with agents in it: the one place where programs play an instance."""

import struct
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hayek.core.economy.seams import MarketRule, seam
from hayek.core.kernels.primitives import kernel
from hayek.core.language import Language
from hayek.core.learner import Setup
from hayek.core.market.books import COMPUTED, NOBODY, RECENT, UNPRICED, Account, Books, Ledger, Tariff
from hayek.core.market.engine import finish, linked_once, plain_kernel, settling, trading
from hayek.core.market.episode import Episode
from hayek.core.market.tables import Kernel, Step
from hayek.core.population import FRESH_RECORD, HOLDERS, NO_NOTES, Agent, Notes
from hayek.core.state import State

WORD = 4
SPARE_CODE = 2**17  # words
AUCTIONS_PER_CALL = 2**62  # any number, since `trade` pauses by work


class Bidding(NamedTuple):
    """The rules that decide who wins an auction."""

    revisits: bool = True
    overruns: bool = True
    closers_yield: bool = False
    ties_by_record: bool = False
    ties_by_length: bool = False
    stalls_by_length: bool = False
    by_chance: bool = False


class Market(Episode):
    def __init__(
        self, setup: Setup, bidding: Bidding, extra_rules: Sequence[MarketRule] = (), **arrays: NDArray[Any]
    ) -> None:
        ledger, lists = np.zeros(1, Ledger), ("order", "vacant", "rich", "fertile", "rights", "buyers")
        super().__init__(
            setup,
            ledger=ledger,
            purses=ledger.view(np.float64),
            tariffs=np.zeros(len(setup.languages), Tariff),
            accounts=np.zeros(1, Account),
            blanks=np.zeros(len(setup.languages), Account),
            recent=np.zeros(2 * RECENT, np.int64),
            code=np.zeros(0, np.int32),
            **{name: np.zeros(1, np.int64) for name in lists},
            **arrays,
        )
        self.languages, self.extra_rules = setup.languages, extra_rules
        self.ledger: Ledger = self.books.ledger[0]
        for rule, holds in bidding._asdict().items():
            setattr(self.floor, rule, holds)
        # Under such a rule, any bid may turn out to matter.
        self.floor.thorough = any(rule.prefers or rule.price for rule in extra_rules)
        self.programs: list[Any] = []  # by slot
        #: Whether programs are bytes that kernels read, and so are kept with their code.
        self.keeps_programs = False
        self._extra_tables = tuple(arrays)
        for number, language in enumerate(setup.languages):
            self.books.blanks[number] = _blank(number, language)
        self._notes: dict[int, Notes] = {}  # by id

    # Kernels, each linked when first used

    @cached_property
    def trade(self) -> Step:
        """Holds up to that many auctions, and returns 1 while the instance goes on."""
        seams = (seam(self.extra_rules, name) for name in ("admits", "prefers", "price"))
        return self.link_programs(trading, *seams, without=self._extra_tables)

    @cached_property
    def settle(self) -> Step:
        body = linked_once(settling, *(seam(self.extra_rules, name) for name in ("levy", "dies")))
        return self.tables.bind(body, self.compiled, self._extra_tables)

    def link_programs(self, linker: Callable[..., Kernel], *more: Any, without: Sequence[str] = ()) -> Step:
        """One language in plain Python keeps the whole kernel in Python."""
        runs = tuple(language.kernel or plain_kernel(language, self.programs) for language in self.languages)
        body = linked_once(linker, runs, self.world.vocabulary, self.tick, *more)
        return self.tables.bind(
            body, self.compiled and all(language.kernel for language in self.languages), without
        )

    # Agents

    def admit(self, language: int, program: Any) -> Account:
        """Opens a blank account for a program, and returns it for the caller to fill in."""
        self.ready(language, program)
        account: Account = self.books.accounts[open_account(self.books, language)]
        return account

    def ready(self, language: int, program: Any) -> Account:
        """Loads a program, and returns the blank that `open_account` will copy."""
        if not self.floor.vacancies:
            self._add_slots()
        blank: Account = self.books.blanks[language]
        blank.creates = self.languages[language].creates(program)
        self.floor.creators |= blank.creates
        self._load_code(self.books.vacant[self.floor.vacancies - 1], blank, program)
        return blank

    def program(self, slot: int) -> Any:
        account = self.books.accounts[slot]
        kept = self.books.code[account.start - account.program_words : account.start]
        return kept.tobytes() if account.program_words else self.programs[slot]

    def rewrite(self, slot: int, program: Any) -> None:
        """Gives an agent that bids another program."""
        if program != self.program(slot):
            self._load_code(slot, self.books.accounts[slot], program)

    def _load_code(self, slot: int, account: Account, program: Any) -> None:
        language = self.languages[account.language]
        code = language.encode(program) if language.kernel and not account.creates else struct.pack("i", slot)
        floor, kept = self.floor, program if self.keeps_programs else b""
        if floor.code_left < (words := (len(kept) + len(code)) // WORD) + SPARE_CODE // 4:
            self._pack_code(words)
        account.words, account.program_words, self.programs[slot] = words, len(kept) // WORD, program
        account.start = floor.code_end + account.program_words
        self._code_bytes[WORD * floor.code_end : WORD * (floor.code_end + words)] = kept + code
        floor.code_end, floor.code_left = floor.code_end + words, floor.code_left - words

    def dismiss(self, place: int) -> None:
        """Removes the agent at that place in the order, with no settlement. The last takes its place."""
        floor, books = self.floor, self.books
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
                adopt(self.books, slots[agent.parent], self.books.accounts[slots[agent.id]])
            self.grant(slots[agent.id], [(slots.get(holder, 0), holder) for holder in agent.holders])

    def grant(self, slot: int, holders: list[tuple[int, int]]) -> None:
        """Names those who hold rights in an agent, as (slot, id)."""
        books = self.books
        books.accounts[slot].holders = min(len(holders), HOLDERS)
        for entry, holder in enumerate(holders[:HOLDERS], slot * HOLDERS):
            books.rights[2 * entry], books.rights[2 * entry + 1] = holder

    def holders(self, slot: int) -> list[tuple[int, int]]:
        rights, first = self.books.rights, slot * HOLDERS
        entries = range(first, first + self.books.accounts[slot].holders)
        return [(rights[2 * entry], rights[2 * entry + 1]) for entry in entries]

    def slots(self) -> dict[int, int]:
        """The living agents' slots by id, in the order in which they are asked."""
        books = self.books
        order = (books.order[place] for place in range(self.floor.population))
        return {books.accounts[slot].id: slot for slot in order}

    def accounts(self) -> list[Account]:
        return [self.books.accounts[slot] for slot in self.slots().values()]

    def agents(self) -> tuple[Agent, ...]:
        return tuple(self._agent(slot) for _, slot in sorted(self.slots().items()))

    def _agent(self, slot: int) -> Agent:
        account = self.books.accounts[slot]
        return Agent(
            language=self.languages[account.language].name,
            program=self.program(slot),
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
        self.arrays.vacant[: new - old] = range(new - 1, old - 1, -1)
        self.floor.vacancies = new - old

    def _pack_code(self, extra: int) -> None:
        """Drops the code of the dead, and leaves room for many more births."""
        accounts, living = self.arrays.accounts, self.arrays.order[: self.floor.population]
        words, before = accounts["words"][living], accounts["program_words"][living]
        starts, end = words.cumsum() - words + before, int(words.sum())
        kept = self.arrays.code[np.repeat(accounts["start"][living] - starts, words) + np.arange(end)]
        accounts["start"][living] = starts
        self.tables.grow(4 * end + extra + SPARE_CODE, "code")
        self.arrays.code[:end], self._code_bytes = kept, self.arrays.code.data.cast("B")
        self.floor.code_end, self.floor.code_left = end, len(self.arrays.code) - end

    # Instances

    def make_room(self, cells: int, keys: int, seen: int) -> None:
        super().make_room(cells, keys, seen)
        self.tables.grow(seen, "buyers")

    def charge(self, price: str, reward: str) -> None:
        """Takes the settings of those names."""
        floor = self.floor
        floor.pays_second, floor.gets_second = price != "first", price == "conserving"
        floor.shares_rewards = reward == "shared"

    def sell(self, instance: State) -> None:
        """Plays a whole instance."""
        self.open(instance)
        finish(self.trade, AUCTIONS_PER_CALL)


@kernel
def open_account(books: Books, language: int) -> int:
    """For the program that has been made ready. Returns its slot."""
    floor = books.floor[0]
    floor.vacancies -= 1
    slot = books.order[floor.population] = books.vacant[floor.vacancies]
    books.accounts[slot] = books.blanks[language]  # type: ignore[index]
    floor.population += 1
    return slot


@kernel
def adopt(books: Books, slot: int, child: Account) -> None:
    parent = books.accounts[slot]
    child.parent, child.parent_slot, parent.sons = parent.id, slot, parent.sons + 1


def _blank(number: int, language: Language[Any]) -> Account:
    account = Account(language=number, parent_slot=NOBODY)
    account.price = UNPRICED if language.fixed_bids else COMPUTED
    account.record_after_raise, account.record_after_stall = FRESH_RECORD
    return account


_COPIED = ("id", "wealth", "stake", "parent", "source", "born", "wins", "newborn", "pinned", "merged")
