"""All that earlier files need before today's code can read them.

Each table is keyed by a format. Its entries apply, in order, to files of that format and of earlier ones.
"""

import json
import logging
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import attrs

from hayek.core.errors import HayekError
from hayek.core.options import plain
from hayek.core.state import SIZE
from hayek.lab.settings import Section, Settings

#: Of population files and settings.toml, which name the same settings.
FORMAT = 1
STATE, STATE_FORMAT = "state.json", 1

#: What became of each setting that is gone, by "plugin.setting": None if it was dropped, its new name,
#: or a function from its value, as text, to the settings that stand for it.
RETIRED: dict[int, dict[str, str | Callable[[str], Mapping[str, object]] | None]] = {
    1: dict.fromkeys(
        ["post.borrow_moves", "production.borrow_moves", "production.crossover", "training.lifespan"]
    ),
}

log = logging.getLogger(__name__)


def _complete_economy(memory: dict[str, Any]) -> None:
    memory.setdefault("incomes", [])
    memory.setdefault("droughts", [])
    memory.setdefault("dice", memory["rng"][1][0])
    memory.setdefault("edits", {"young": [], "counts": []})
    memory["edits"].setdefault("shifts", None)
    failures = memory["failures"]
    failures.setdefault("topics", [cells[SIZE] for cells in failures["instances"]])
    _complete_origin(failures)


def _complete_origin(memory: dict[str, Any]) -> None:
    memory.setdefault("layout", "unknown")


#: By learner, what brings its memory in state.json up to date. Format 1 gained keys as it went.
MEMORIES: dict[int, dict[str, Callable[[Any], None]]] = {
    1: {"economy": _complete_economy, "gp": _complete_origin, "hillclimb": _complete_origin},
}


def readable(version: object, newest: int = FORMAT) -> int:
    if str(version) not in map(str, range(1, newest + 1)):
        raise HayekError(f"this version of hayek reads format {newest}, not {version}")
    return int(str(version))


def _since[T](version: int, table: dict[int, T]) -> list[T]:
    return [table[last] for last in sorted(table) if last >= version]


def upgrade_state(run: dict[str, Any], version: int) -> None:
    tables = dict(sections_of(tomllib.loads(run["settings"])))
    for steps in _since(version, MEMORIES):
        for learner, step in steps.items():
            for attempt in run["attempts"]:
                for saved in filter(None, (attempt, attempt.get("race", {}).get("leader"))):
                    if ("learner", learner) in tables and saved["memory"] is not None:
                        step(saved["memory"])


def sections_of(table: dict[str, Any], section: Section = ()) -> Iterator[tuple[Section, dict[str, Any]]]:
    yield section, {key: value for key, value in table.items() if not isinstance(value, dict)}
    for key, value in table.items():
        if isinstance(value, dict):
            yield from sections_of(value, (*section, key.lower()))


@attrs.frozen(slots=False)
class Past:
    """Tells a setting that is gone from one that is misspelt.

    Other people's plugins are not in `RETIRED`. But the checkpoint in a file's `folder` holds settings that
    were all accepted once, so those of them that are unknown today have been dropped.
    """

    folder: Path | None = None

    def upgraded(
        self, settings: Settings, section: Section, values: Mapping[str, object], version: int
    ) -> dict[str, object]:
        """A section's values under today's names. A misspelt one stays, to be refused."""
        values, owner = dict(values), ".".join(section[1:2] or section)
        for retired in _since(version, RETIRED):
            for key, value in list(values.items()):
                if (name := f"{owner}.{plain(key)}") in retired:
                    del values[key]
                    heir = retired[name]
                    values = {
                        **(heir(str(value)) if callable(heir) else {heir: value} if heir else {}),
                        **values,
                    }
        fields = attrs.fields_dict(type(settings.sections[section]))
        for key in list(values):
            if plain(key) not in fields and (section, plain(key)) in self._accepted:
                _say_once(f"{self.folder}: {owner} no longer has the setting {key}, so it is left out")
                del values[key]
        return values

    @cached_property
    def _accepted(self) -> set[tuple[Section, str]]:
        with suppress(OSError, ValueError, LookupError, TypeError):  # with no checkpoint, nothing is excused
            if self.folder:
                run = json.loads((self.folder / STATE).read_text("utf-8-sig"))["run"]
                tables = sections_of(tomllib.loads(run["settings"]))
                return {(section, plain(key)) for section, own in tables for key in own}
        return set()


def unwritten(settings: Settings, header: bool = False) -> Settings:
    """What a file means by the settings that it leaves out.

    A header spells out only what decides play, and what suits a plugin holds there.
    """
    for section, options in settings.sections.items():
        for field in attrs.fields(type(options)):
            if (value := field.metadata.get("unwritten")) is None:
                continue
            suited = getattr(options, field.name) != field.default
            if not header or (field.name in settings.recorded(section) and not suited):
                settings = settings.changing(section, {field.name: value})
    return settings


@cache
def _say_once(notice: str) -> None:
    log.warning(notice)
