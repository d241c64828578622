"""All that decides a run's outcome, in the form in which its file records it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from hayek.core.errors import printable
from hayek.core.plugin import Plugin
from hayek.lab.experiments.scripts import Script, is_loose
from hayek.lab.experiments.sources import Reader, digest, digests
from hayek.lab.settings import Section, Settings

PERFORMER = "hayek.lab.experiments.job"
LONGEST_VALUE = 200
MOST_NAMED = 5


@attrs.frozen
class Code:
    """Digests, by the name of a file, a folder or a class."""

    #: What a worker loads for itself.
    imported: dict[str, str]
    #: What travels with a job.
    loose: dict[str, str]


def code_of(settings: Settings, read: Reader = Path.read_bytes) -> Code:
    """The plugins' code, and as much of hayek's as performing a job imports."""
    options = {base for own in settings.sections.values() for base in type(own).__mro__}
    kinds = {*options, *(base for plugin in settings.plugins.values() for base in plugin.__mro__)}
    modules = {PERFORMER, *(kind.__module__ for kind in kinds if not is_loose(kind))}
    homes = {kind.__module__ for kind in kinds if issubclass(kind, Plugin)}
    loose: dict[str, str] = {}
    reached: set[str] = set()
    for plugin in filter(is_loose, (settings.world, settings.learner, *settings.languages)):
        script = Script(plugin, options)
        loose |= script.digests
        reached |= script.modules - {"__main__", "__mp_main__"}
    imported = digests(modules, homes, options, read)
    return Code(imported, digests(modules | reached, homes, options, read) | loose if loose else {})


@attrs.frozen
class Conditions:
    #: The world, the learner and the languages, in order.
    plugins: list[str]
    #: By section and name, such as `learner.economy.post.tax`.
    settings: dict[str, Any]
    budget: str
    sizes: list[int]
    count: int
    code: dict[str, str]
    validation_sizes: list[int] = attrs.Factory(list)
    #: A digest of the population that training begins with, if any.
    start: str = ""
    #: How the result is tested, if not as it is on held-out instances.
    test: str = ""

    @property
    def training(self) -> Conditions:
        """Without what matters only once training is over."""
        return attrs.evolve(self, sizes=[], count=0, test="")

    @property
    def key(self) -> str:
        return digest(json.dumps(attrs.astuple(self, recurse=False), sort_keys=True))

    @property
    def seed(self) -> int:
        return int(self.settings["training.seed"])

    def changes_since(self, earlier: Conditions, defaults: dict[str, Any]) -> Iterator[str]:
        """Why a run under `earlier` cannot stand for one under these. A new setting at its default can."""
        for name in "plugins", "budget", "sizes", "count", "validation_sizes":
            if (old := getattr(earlier, name)) != (new := getattr(self, name)):
                yield f"{name} changed from {shown(old)} to {shown(new)}"
        if earlier.start != self.start:
            yield "the population to start from changed"
        if earlier.plugins != self.plugins:
            return
        for name, new in self.settings.items():
            if (old := earlier.settings.get(name, defaults[name])) != new:
                yield f"{name} changed from {shown(old)} to {shown(new)}"
        if gone := [name for name in earlier.settings if name not in self.settings]:
            yield f"there is no longer a setting {listed(gone)}"
        if edited := differing(earlier.code, self.code):
            yield f"the code changed in {listed(edited)}"


def recorded(settings: Settings, defaults: bool = False) -> dict[str, Any]:
    return {
        full_name(section, field.name): short(field.default if defaults else getattr(options, field.name))
        for section, options in settings.sections.items()
        for field in attrs.fields(type(options))
    }


def full_name(section: Section, name: str) -> str:
    return ".".join([*section, name])


def differing(one: dict[str, str], other: dict[str, str]) -> list[str]:
    """A user's files first."""
    names = {name for name, _ in one.items() ^ other.items()}
    return sorted(names, key=lambda name: (name.startswith("hayek/"), name))


def listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def short(value: object) -> object:
    """A setting may hold a whole deck of puzzles."""
    if isinstance(value, int | float | None):
        return value
    text = str(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:30]}... ({digest(text)})"


def shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else printable(str(value)) or '""'
