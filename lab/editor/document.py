"""A population file as it stands in an editor: unsaved, and often wrong. Lines and columns count from 0."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Any

from hayek.core.errors import Fault
from hayek.core.language import Language
from hayek.core.population import Agent
from hayek.lab.populations.doubts import doubts
from hayek.lab.populations.layout import Entry
from hayek.lab.populations.reading import Reading
from hayek.lab.populations.writing import write_readable

SOURCE = "this file"


class Document:
    def __init__(self, text: str, folder: Path | None = None, earlier: Document | None = None) -> None:
        """Only what differs from the `earlier` version is read again."""
        self.raw = text
        text = re.sub(r"\r\n?", "\n", re.sub("^\N{BYTE ORDER MARK}", " ", text))  # a space keeps the columns
        self.lines = text.split("\n")
        self.reading: Reading = Reading(
            text, SOURCE, folder=folder, earlier=earlier.reading if earlier else None
        )
        for language in self.reading.empty.setup.languages if self.reading.empty else ():
            language.compiled = False
        layout = self.reading.layout
        self.entries = sorted([*layout.header, *layout.agents], key=lambda entry: entry.number)

    def entry_at(self, line: int) -> Entry | None:
        """The header line or agent's line that is this one, or is the nearest above."""
        place = bisect_right(self.entries, line + 1, key=lambda entry: entry.number)
        return self.entries[place - 1] if place else None

    def language_of(self, entry: Entry | None) -> Language[Any] | None:
        return self.reading.empty.language(entry.language) if entry and self.reading.empty else None

    def code(self, line: int) -> str:
        """The line without its comment."""
        entry = self.entry_at(line)
        return entry.line if entry and entry.number == line + 1 else self.lines[line].partition("#")[0]

    @cached_property
    def agents(self) -> dict[int, tuple[Entry, Agent]]:
        """By id, those without a mistake."""
        return {agent.id: (entry, agent) for entry, _, agent in self.reading.agents}

    def faults(self) -> list[Fault]:
        """Those that `check` finds, warnings included."""
        if refusal := self.reading.refusal:
            return [Fault(1, 1, str(refusal))] if self.entries else []
        return sorted(self.reading.faults + doubts(self.reading))

    def formatted(self) -> str | None:
        """As `fmt` would leave it; None while it has a mistake."""
        if self.reading.refusal or self.reading.faults:
            return None
        return write_readable(self.reading.snapshot, exactly=True)
