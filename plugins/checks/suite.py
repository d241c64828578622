"""The conformance suite's two doors, for `hayek check` and for an author's own tests."""

from typing import Any

from hayek.plugins.checks import language as language_checks
from hayek.plugins.checks import world as world_checks
from hayek.plugins.checks.bench import Bench
from hayek.plugins.checks.checkup import Checkup, examine
from hayek.plugins.checks.vitals import language_vitals, world_vitals
from hayek.plugins.registry import installed


def check_language(language: str | type[Any], world: str | type[Any] = "blocks") -> Checkup:
    """Checks a language, given by name or as a class, on programs for one world."""
    place = _resolve("world", world)()
    kind = _resolve("language", language)
    tongue = kind(place.vocabulary, kind.Options())
    title = f"the {tongue.name} language, in the {place.name} world"
    return examine(title, Bench(place, tongue), language_checks.CHECKS, language_vitals)


def check_world(world: str | type[Any]) -> Checkup:
    """Checks a world, given by name or as a class."""
    place = _resolve("world", world)()
    return examine(f"the {place.name} world", place, world_checks.CHECKS, world_vitals)


def _resolve(kind: str, plugin: str | type[Any]) -> type[Any]:
    return installed().find(kind, plugin) if isinstance(plugin, str) else plugin
