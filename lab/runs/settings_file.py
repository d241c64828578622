"""Settings as TOML, each with its description."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from textwrap import wrap
from typing import Any

import attrs

from hayek.core.errors import Fault, Faults, HayekError, TextError, printable, unknown
from hayek.core.options import plain
from hayek.lab.migrations import FORMAT, Past, readable, sections_of, unwritten
from hayek.lab.settings import Section, Settings
from hayek.plugins.registry import installed

HEADING = "# `hayek resume` follows this file. Beside each value is where it came from, before any edit here."

_TABLE_OR_KEY = re.compile(r"""\s*(?:\[(?P<table>[\w."' -]+)\]|(?P<key>[\w."' -]+)=)""")


def write_settings(settings: Settings) -> str:
    lines = [HEADING, f"format = {FORMAT}"]
    for section, options in settings.sections.items():
        lines += ["", f"[{'.'.join(section)}]"]
        for field in attrs.fields(type(options)):
            lines += [f"# {line}" for line in wrap(field.metadata.get("doc", ""), 100)]
            lines += [_line(settings, section, field.name)]
    return "\n".join(lines) + "\n"


def _line(settings: Settings, section: Section, name: str) -> str:
    value = json.dumps(getattr(settings.sections[section], name), ensure_ascii=False)
    return f"{name} = {value}  # {printable(settings.origin(section, name))}"


def rewrite_settings(text: str, settings: Settings, names: list[tuple[Section, str]]) -> str:
    """`text` with new lines for those settings, which keeps a person's comments; or else a whole new text."""
    lines, file = text.split("\n"), _File(text, Past())
    for section, name in names:
        number = file.line_of(*section, name)
        if (*section, name) in file.lines:
            lines[number - 1] = _line(settings, section, name)
        elif section in file.lines:
            lines[number - 1] += f"\n{_line(settings, section, name)}"
    with suppress(HayekError):
        if read_settings("\n".join(lines), "") == settings:
            return "\n".join(lines)
    return write_settings(settings)


def read_settings(text: str, source: str, folder: Path | None = None) -> Settings:
    """`folder` is the run that the file belongs to. Every mistake is reported at once."""
    file = _File(text, Past(folder))
    with file.faults.at(1):
        settings = file.read()
    if file.faults:
        raise TextError(file.faults, text, source)
    return settings


def line_of(text: str, *path: str) -> int:
    """Where a section, or one of its settings, is written."""
    return _File(text, Past()).line_of(*path)


class _File:
    def __init__(self, text: str, past: Past) -> None:
        self._text, self._past, self.faults = text, past, Faults()

    @cached_property
    def lines(self) -> dict[tuple[str, ...], int]:
        """By the path of each table and key. tomllib keeps no places."""
        lines: dict[tuple[str, ...], int] = {}
        table: tuple[str, ...] = ()
        for number, line in enumerate(self._text.split("\n"), 1):
            if found := _TABLE_OR_KEY.match(line):
                *path, last = (
                    word.strip("\"' ").lower() for word in (found["table"] or found["key"]).split(".")
                )
                table = (*path, last) if found["table"] else table
                lines.setdefault(table if found["table"] else (*table, *path, plain(last)), number)
        return lines

    def line_of(self, *path: str) -> int:
        return next(
            (self.lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self.lines), 1
        )

    def read(self) -> Settings:
        document, version = self._document(), FORMAT
        with self.faults.at(self.line_of("format")):
            version = readable(document.pop("format", FORMAT))
        tables = dict(sections_of(document))
        settings = self._defaults(tables)
        for section, values in tables.items():
            if section in settings.sections:
                own = self._past.upgraded(settings, section, values, version)
                settings = self._changed(settings, section, own)
            elif values:
                with self.faults.at(self.line_of(*section or [plain(next(iter(values)))])):
                    if not section:
                        raise HayekError("a setting belongs under a section, such as [training]")
                    raise HayekError(unknown("section", ".".join(section), map(".".join, settings.sections)))
        return settings

    def _document(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            hint = '; words need quotes, as in "oldest"' * (error.msg == "Invalid value")
            raise TextError(
                [Fault.at(self._text, error.pos, f"this line is not TOML: {error.msg}{hint}")]
            ) from None
        except RecursionError, ValueError:
            raise HayekError(
                "this is not a file of settings: it nests too deep, or has a vast number"
            ) from None

    def _defaults(self, tables: Mapping[Section, Any]) -> Settings:
        kinds = "world", "learner", "language"
        plugins = [section for kind in kinds for section in tables if section[:-1] == (kind,)]
        worlds, learners, languages = ([name for own, name in plugins if own == kind] for kind in kinds)
        if len(worlds) != 1 or len(learners) != 1 or not languages:
            raise HayekError("expected one [world.NAME], one [learner.NAME] and at least one [language.NAME]")
        try:
            return unwritten(Settings.of(worlds[0], languages, learners[0], stored=True))
        except HayekError as error:
            strange = next((own for own in plugins if own[1] not in installed().names(own[0])), ())
            raise TextError([Fault(self.line_of(*strange), 1, str(error))]) from None

    def _changed(self, settings: Settings, section: Section, values: Mapping[str, object]) -> Settings:
        """Values that limit each other must change together. Only to place a mistake is each tried alone."""
        try:
            return settings.changing(section, values)
        except HayekError as error:
            known = len(self.faults)
            for key, value in values.items():
                with self.faults.at(self.line_of(*section, plain(key))):
                    settings.changing(section, {key: value})
            if len(self.faults) == known:
                self.faults.append(Fault(self.line_of(*section), 1, str(error)))
            return settings
