"""Text to a population. Every mistake is reported at once."""

from itertools import count
from pathlib import Path
from typing import Any

from hayek.core.errors import Faults, HayekError, TextError
from hayek.core.population import MAX_AGENTS, SEED, Agent, Notes, Population
from hayek.lab.migrations import Past
from hayek.lab.populations.header import read_header, unstated_rules
from hayek.lab.populations.layout import Entry, Layout
from hayek.lab.populations.lines import (
    AGENT_FIELDS,
    PROGRESS_FIELDS,
    Line,
    parse_line,
    read_fields,
)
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
    layout, faults = Layout(text), Faults()
    if len(layout.agents) > MAX_AGENTS:
        raise HayekError(f"{source} has {len(layout.agents)} agents; the limit is {MAX_AGENTS}")
    if not layout.header and not layout.agents:
        raise HayekError(f"{source} holds no population: it has no header and no agents")
    header = [line for _, line in _parse_lines(layout.header, faults)]
    agents = _parse_lines(layout.agents, faults)
    spoken = dict.fromkeys(line.tokens[_has_id(line)].lower() for _, line in agents)
    settings = like.settings if like else read_header(header, spoken, Past(folder), faults)
    if settings is None:
        raise TextError(faults, text, source)

    progress: dict[str, Any] = {}
    for line in header:
        if line.keyword == "progress":
            progress = read_fields(line, line.tokens, PROGRESS_FIELDS, faults) | progress
    empty = Population(header=Notes(tuple(layout.preface)), footer=tuple(layout.footer), **progress)
    unstated = frozenset() if like else unstated_rules(header)
    try:
        snapshot = Snapshot(settings, like.setup if like else settings.setup(), empty, source, unstated)
    except HayekError as error:
        raise HayekError(f"{source}: {error}") from None
    members = _Members(snapshot, faults).read(agents)
    if faults:
        raise TextError(faults, text, source)
    return snapshot.with_agents(members)


def _parse_lines(entries: list[Entry], faults: Faults) -> list[tuple[Entry, Line]]:
    parsed = []
    for entry in entries:
        if len(faults) < MAX_FAULTS:
            with faults.at(entry.number):
                parsed.append((entry, parse_line(entry)))
    return parsed


def _has_id(line: Line) -> bool:
    return line.tokens[0].type == "INTEGER"


class _Members:
    def __init__(self, snapshot: Snapshot, faults: Faults) -> None:
        self._languages = {language.name: language for language in snapshot.setup.languages}
        self._wealth, self._faults = snapshot.default_wealth, faults

    def read(self, lines: list[tuple[Entry, Line]]) -> list[Agent]:
        """An agent with no id gets a new one. So does one whose id is taken, as after pasting."""
        wishes = [int(line.tokens[0]) if _has_id(line) else SEED for _, line in lines]
        fields = [self._fields(entry, line) for entry, line in lines if len(self._faults) < MAX_FAULTS]
        if self._faults:
            return []
        forebears = [own.get(key, SEED) for own in fields for key in ("parent", "source")]
        forebears += [holder for own in fields for holder in own.get("holders", ())]
        fresh, taken, agents = count(max([SEED, *wishes, *forebears]) + 1), {SEED}, []
        for wish, own in zip(wishes, fields, strict=True):
            agents.append(Agent(next(fresh) if wish in taken else wish, **own))
            taken.add(wish)
        return agents

    def _fields(self, entry: Entry, line: Line) -> dict[str, Any]:
        name, *rest = line.tokens[_has_id(line) :]
        fields = {"wealth": self._wealth, **read_fields(line, rest, AGENT_FIELDS, self._faults)}
        with self._faults.at(line.number, name.column or 1):
            language = self._languages.get(name.lower())
            if language is None:
                installed().find("language", str(name))
                raise HayekError(f"the settings have no [language.{name}]")
            text = entry.program()
            if not text.strip():
                raise HayekError("this agent has no program on the lines below it")
            if len(text) > MAX_PROGRAM:
                raise HayekError(f"this agent's program is longer than the limit of {MAX_PROGRAM} characters")
            with self._faults.at(line.number + 1):
                fields |= {"language": language.name, "program": language.parse(text), "notes": entry.notes()}
            if "bid" in fields and not language.fixed_bids:
                raise HayekError(f"a {language.name} program computes its own bid; remove bid=")
        return fields
