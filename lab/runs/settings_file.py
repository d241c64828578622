"""Settings as TOML, each with its description."""

import json
import tomllib
from pathlib import Path
from textwrap import wrap
from typing import Any

import attrs

from hayek.core.errors import HayekError, printable, unknown
from hayek.lab.migrations import FORMAT, Past, readable, sections_of, unwritten
from hayek.lab.settings import Settings

HEADING = "# `hayek resume` follows this file. Beside each value is where it came from, before any edit here."


def write_settings(settings: Settings) -> str:
    lines = [HEADING, f"format = {FORMAT}"]
    for section, options in settings.sections.items():
        lines += ["", f"[{'.'.join(section)}]"]
        for field in attrs.fields(type(options)):
            lines += [f"# {line}" for line in wrap(field.metadata.get("doc", ""), 100)]
            value = json.dumps(getattr(options, field.name), ensure_ascii=False)
            lines += [f"{field.name} = {value}  # {printable(settings.origin(section, field.name))}"]
    return "\n".join(lines) + "\n"


def read_settings(text: str, source: str, folder: Path | None = None) -> Settings:
    """`folder` is the run that the file belongs to."""
    try:
        return _settings(tomllib.loads(text), Past(folder))
    except (tomllib.TOMLDecodeError, HayekError, RecursionError) as error:
        raise HayekError(f"{source}: {error}") from None


def _settings(document: dict[str, Any], past: Past) -> Settings:
    version = readable(document.pop("format", FORMAT))
    tables = dict(sections_of(document))
    worlds, learners, languages = (
        [section[1] for section in tables if section[:-1] == (kind,)]
        for kind in ("world", "learner", "language")
    )
    if len(worlds) != 1 or len(learners) != 1 or not languages:
        raise HayekError("expected one [world.NAME], one [learner.NAME] and at least one [language.NAME]")
    settings = unwritten(Settings.of(worlds[0], languages, learners[0], stored=True))
    for section, values in tables.items():
        if section in settings.sections:
            settings = settings.changing(section, past.upgraded(settings, section, values, version))
        elif values:
            raise HayekError(unknown("section", ".".join(section), map(".".join, settings.sections)))
    return settings
