"""Cuts a population file into its header, its agents and their comments."""

import re
from textwrap import dedent

from attrs import Factory, define

from hayek.core.population import Notes

HEADER_WORDS = ("format", "world", "learner", "language", "progress")

_QUOTED_OR_PLAIN = re.compile(r'(?:[^#"]+|"(?:[^"\\]|\\.)*"|")*')
_LANGUAGE = re.compile(r"\s*agent\s+(?:[0-9]+\s+)?([a-z][\w-]*)", re.IGNORECASE)


@define
class Entry:
    """A header or agent line, without its comment, and for an agent the lines of its program."""

    number: int
    line: str
    above: list[str] = Factory(list)
    beside: str = ""
    body: list[str] = Factory(list)  # every line up to the program's last, so that numbers hold

    @property
    def language(self) -> str:
        """The name on an agent's line, in lower case, even if the rest of the line is wrong."""
        found = _LANGUAGE.match(self.line)
        return found[1].lower() if found else ""

    def program(self) -> str:
        return "\n".join([line.partition("#")[0] for line in self.body])

    def notes(self) -> Notes:
        body = ""
        if any("#" in line for line in self.body):
            body = dedent("\n".join(line.expandtabs(4).rstrip() for line in self.body if line.strip()))
        return Notes(tuple(self.above), self.beside, body)


class Layout:
    """A comment goes with the program that it is indented under, or else with what follows it."""

    def __init__(self, text: str) -> None:
        self.header: list[Entry] = []
        self.agents: list[Entry] = []
        self.preface: list[str] = []
        self._waiting: list[str] = []  # comments and blank lines
        self._open: Entry | None = None
        for number, line in enumerate(text.split("\n"), 1):
            self._take(number, line)
        self.footer = self._close()
        if not self.agents:
            self.preface, self.footer = self.preface + self.footer, []

    def _take(self, number: int, line: str) -> None:
        words = line.partition("#")[0].split(None, 1)
        if not words:
            self._waiting.append(line)
            if not self.agents and not line.strip():
                self.preface += self._close()
        elif words[0].lower() == "agent":
            entry = self._entry(number, line)
            self.agents.append(entry)
            self._open = entry
        elif self._open is None or (words[0].lower() in HEADER_WORDS and not line[0].isspace()):
            entry = self._entry(number, line)
            self.header.append(entry)
            self.preface += filter(None, [*entry.above, entry.beside])
        else:
            self._open.body += [*self._waiting, line]
            self._waiting = []

    def _entry(self, number: int, line: str) -> Entry:
        match = _QUOTED_OR_PLAIN.match(line)
        assert match  # it can match nothing
        return Entry(number, match[0], self._close(), line[match.end() :].rstrip())

    def _close(self) -> list[str]:
        """Ends the open agent, and returns the comments that are not its own."""
        waiting, self._waiting = self._waiting, []
        own = 0
        while self._open and own < len(waiting) and waiting[own].strip() and waiting[own][0].isspace():
            own += 1
        if self._open:
            self._open.body += waiting[:own]
        self._open = None
        return [line.strip() for line in waiting[own:] if line.strip()]
