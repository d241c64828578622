"""Text to a population. Every mistake is reported at once."""

from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from attrs import Factory, define, evolve
from lark import Token

from hayek.core.errors import Faults, HayekError, TextError
from hayek.core.population import MAX_AGENTS, SEED, Agent, Notes, Population
from hayek.lab.migrations import Past
from hayek.lab.populations.header import read_header, unstated_rules
from hayek.lab.populations.layout import Entry, Layout
from hayek.lab.populations.lines import AGENT_FIELDS, PROGRESS_FIELDS, Line, parse_line, read_fields
from hayek.lab.populations.snapshot import Snapshot
from hayek.plugins.registry import installed

MAX_PROGRAM = 200_000  # characters
MAX_FAULTS = 1000  # past this, it is hardly a population file


def read_population(
    text: str, source: str = "<text>", like: Snapshot | None = None, folder: Path | None = None
) -> Snapshot:
    """Given `like`, its settings stand in for the header's, and its languages read the programs.

    `folder` is where the file lies, which may be a run's.
    """
    return Reading(text, source, like, folder).snapshot


@define(eq=False)
class Written:
    """One agent's text as read. Its lines count from its own, so that it stays true if the agent moves."""

    #: Of its line: the id if it has one, the language, and the settings.
    tokens: list[Token] = Factory(list)
    fields: dict[str, Any] = Factory(dict)
    faults: Faults = Factory(Faults)

    @property
    def wish(self) -> int | None:
        return int(self.tokens[0]) if self.tokens and self.tokens[0].type == "INTEGER" else None

    @property
    def language(self) -> Token:
        return self.tokens[self.wish is not None]

    @property
    def settings(self) -> list[Token]:
        return self.tokens[1 + (self.wish is not None) :]


class Reading:
    """As much of a text as can be read. Only `snapshot` raises.

    Given an `earlier` reading of the same file, it reads only what has changed.
    """

    def __init__(
        self,
        text: str,
        source: str = "<text>",
        like: Snapshot | None = None,
        folder: Path | None = None,
        earlier: Reading | None = None,
    ) -> None:
        self.text, self.source, self.layout = text, source, Layout(text)
        self.header: list[Line] = []
        #: The settings and the progress, with no agents; None if the header is too faulty.
        self.empty: Snapshot | None = None
        #: A mistake that has no one place.
        self.refusal: HayekError | None = None
        self.members: list[tuple[Entry, Written]] = []
        self._header_faults, self._spoken = Faults(), list[str]()
        self._known: dict[tuple[Any, ...], Written] = {}
        try:
            self._read(like, folder, earlier)
        except HayekError as error:
            self.refusal = error

    @cached_property
    def faults(self) -> Faults:
        own = (fault.below(entry.number - 1) for entry, written in self.members for fault in written.faults)
        return Faults([*self._header_faults, *own])

    @cached_property
    def agents(self) -> list[tuple[Entry, Written, Agent]]:
        """Those without a mistake. One with no id gets a new one. So does one whose id is taken."""
        members = [written for _, written in self.members]
        numbers = [own.fields.get(key, SEED) for own in members for key in ("parent", "source")]
        numbers += [
            number for own in members for number in (own.wish or SEED, *own.fields.get("holders", ()))
        ]
        fresh, taken, agents = count(max([SEED, *numbers]) + 1), {SEED}, []
        for entry, written in self.members:
            wish = written.wish or SEED
            number = next(fresh) if wish in taken else wish
            taken.add(wish)
            if written.fields and not written.faults:
                agents.append((entry, written, Agent(number, **written.fields)))
        return agents

    @property
    def snapshot(self) -> Snapshot:
        if self.refusal:
            raise self.refusal
        if self.faults or not self.empty:
            raise TextError(self.faults, self.text, self.source)
        agents, header = tuple(agent for _, _, agent in self.agents), Notes(tuple(self.layout.preface))
        footer = tuple(self.layout.footer)
        return self.empty.holding(evolve(self.empty.population, agents=agents, header=header, footer=footer))

    def _read(self, like: Snapshot | None, folder: Path | None, earlier: Reading | None) -> None:
        layout = self.layout
        if len(layout.agents) > MAX_AGENTS:
            raise HayekError(f"{self.source} has {len(layout.agents)} agents; the limit is {MAX_AGENTS}")
        if not layout.header and not layout.agents:
            raise HayekError(f"{self.source} holds no population: it has no header and no agents")
        self._spoken = list(dict.fromkeys(entry.language for entry in layout.agents))
        if earlier and earlier.empty and earlier._basis == self._basis:
            self.header, self.empty, self._header_faults = (
                earlier.header,
                earlier.empty,
                earlier._header_faults,
            )
        else:
            self._read_header(like, folder)
            earlier = None
        faults = len(self._header_faults)
        for entry in layout.agents:
            if faults >= MAX_FAULTS:
                break
            key = entry.line, entry.beside, tuple(entry.above), *entry.body
            written = self._known[key] = (earlier and earlier._known.get(key)) or self._read_agent(entry)
            self.members.append((entry, written))
            faults += len(written.faults)

    @property
    def _basis(self) -> object:
        """All that the meaning of an agent's text depends on."""
        spoken = [name for name in self._spoken if name in installed().names("language")]
        return [(entry.number, entry.line) for entry in self.layout.header], spoken

    def _read_header(self, like: Snapshot | None, folder: Path | None) -> None:
        faults, progress = self._header_faults, dict[str, Any]()
        for entry in self.layout.header:
            if len(faults) < MAX_FAULTS:
                with faults.at(entry.number):
                    self.header.append(parse_line(entry))
        settings = like.settings if like else read_header(self.header, self._spoken, Past(folder), faults)
        if settings is None:
            return
        for line in self.header:
            if line.keyword == "progress":
                progress = read_fields(line, line.tokens, PROGRESS_FIELDS, faults) | progress
        with faults.at(next((line.number for line in self.header if line.keyword == "world"), 1)):
            setup = like.setup if like else settings.setup()
            unstated = frozenset() if like else unstated_rules(self.header)
            self.empty = Snapshot(settings, setup, Population(**progress), self.source, unstated)

    def _read_agent(self, entry: Entry) -> Written:
        written = Written()
        with written.faults.at(1):
            line = parse_line(entry)._replace(number=1)
            written.tokens = line.tokens
            if self.empty:
                written.fields = {"wealth": self.empty.default_wealth}
                written.fields |= read_fields(line, written.settings, AGENT_FIELDS, written.faults)
                with written.faults.at(1, written.language.column or 1):
                    _read_program(self.empty, entry, written)
        return written


def _read_program(empty: Snapshot, entry: Entry, written: Written) -> None:
    if (language := empty.language(entry.language)) is None:
        installed().find("language", str(written.language))
        raise HayekError(f"the settings have no [language.{written.language}]")
    text = entry.program()
    if not text.strip():
        raise HayekError("this agent has no program on the lines below it")
    if len(text) > MAX_PROGRAM:
        raise HayekError(f"this agent's program is longer than the limit of {MAX_PROGRAM} characters")
    with written.faults.at(2):
        written.fields |= {"language": language.name, "program": language.parse(text), "notes": entry.notes()}
    if "bid" in written.fields and not language.fixed_bids:
        raise HayekError(f"a {language.name} program computes its own bid; remove bid=")
