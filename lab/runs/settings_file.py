"""Settings as TOML, each with its description."""

import json
import tomllib
from collections.abc import Iterator
from textwrap import wrap
from typing import Any

import attrs

from hayek.core.errors import HayekError, unknown
from hayek.lab.settings import Section, Settings

FORMAT = 1


def write_settings(settings: Settings) -> str:
    lines = ["# `hayek resume` follows this file.", f"format = {FORMAT}"]
    for section, options in settings.sections.items():
        lines += ["", f"[{'.'.join(section)}]"]
        for field in attrs.fields(type(options)):
            lines += [f"# {line}" for line in wrap(field.metadata.get("doc", ""), 100)]
            lines += [f"{field.name} = {json.dumps(getattr(options, field.name), ensure_ascii=False)}"]
    return "\n".join(lines) + "\n"


def read_settings(text: str, source: str) -> Settings:
    try:
        return _settings(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, HayekError, RecursionError) as error:
        raise HayekError(f"{source}: {error}") from None


def _settings(document: dict[str, Any]) -> Settings:
    version = document.pop("format", FORMAT)
    if str(version) != str(FORMAT):
        raise HayekError(f"this version of hayek reads format {FORMAT}, not {version!r}")
    tables = dict(_tables(document, ()))
    worlds, learners, languages = (
        [section[1] for section in tables if section[:-1] == (kind,)]
        for kind in ("world", "learner", "language")
    )
    if len(worlds) != 1 or len(learners) != 1 or not languages:
        raise HayekError("expected one [world.NAME], one [learner.NAME] and at least one [language.NAME]")
    settings = Settings.of(worlds[0], languages, learners[0])
    for section, values in tables.items():
        if section in settings.sections:
            settings = settings.changing(section, values)
        elif values:
            raise HayekError(unknown("section", ".".join(section), map(".".join, settings.sections)))
    return settings


def _tables(table: dict[str, Any], section: Section) -> Iterator[tuple[Section, dict[str, Any]]]:
    yield section, {key: value for key, value in table.items() if not isinstance(value, dict)}
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _tables(value, (*section, key.lower()))
