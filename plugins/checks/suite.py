"""The conformance suite's two doors, for `hayek check` and for an author's own tests."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve

from hayek.core.errors import HayekError
from hayek.core.options import revise
from hayek.core.world import World
from hayek.plugins.checks import language as language_checks
from hayek.plugins.checks import world as world_checks
from hayek.plugins.checks.bench import Bench
from hayek.plugins.checks.checkup import Checkup, examine
from hayek.plugins.checks.dice import own_dice
from hayek.plugins.checks.vitals import language_vitals, world_vitals
from hayek.plugins.registry import as_world, installed


def check_language(
    language: str | type[Any], world: Any = None, settings: Mapping[str, object] | None = None
) -> Checkup:
    """Checks a language, given by name or as a class, in one world or in every built-in one that suits."""
    kind = _resolve("language", language)
    if settings and not world:
        raise HayekError("the settings of a check are a world's options, so name the world")
    places = [_made(world, settings)] if world else list(_built_in_worlds())
    fitting = [place for place in places if not place.vocabulary.misfit(kind.needs)]
    checkups: list[Checkup] = []
    for place in fitting or places:
        bench = Bench(place, kind(place.vocabulary, kind.Options()))
        title = f"the {kind.name} language, in the {place.name} world"
        checkups.append(
            examine(title, bench, language_checks.CHECKS, language_vitals if not checkups else lambda _: ())
        )
        if checkups[-1].failed:
            return checkups[-1]
    others = ", ".join(place.name for place in fitting[1:])
    return evolve(checkups[0], subject=checkups[0].subject + f"; it passes in {others} too" * bool(others))


def check_world(world: Any, settings: Mapping[str, object] | None = None) -> Checkup:
    """Checks a world, given by name, as a class or as a Gymnasium environment, with these of its options."""
    place = _made(world, settings)
    checkup = examine(f"the {place.name} world", place, world_checks.CHECKS, world_vitals)
    return checkup if checkup.failed else evolve(checkup, warnings=tuple(own_dice(place)))


def _made(world: Any, settings: Mapping[str, object] | None) -> World:
    world, given = as_world(world)
    kind = _resolve("world", world)
    own = {key.removeprefix(f"{kind.name}."): value for key, value in {**given, **(settings or {})}.items()}
    made: World = kind(revise(kind.Options(), own))
    return made


def _built_in_worlds() -> Iterator[World]:
    """The default one first. One that needs a file or a package that is not here is left out."""
    offers = [offer for offer in installed().offers if (offer.kind, offer.package) == ("world", "hayek")]
    for offer in sorted(offers, key=lambda offer: (offer.plugin.name != "blocks", offer.plugin.name)):
        with suppress(HayekError):
            yield offer.plugin()


def _resolve(kind: str, plugin: str | type[Any]) -> type[Any]:
    return installed().find(kind, plugin) if isinstance(plugin, str) else plugin
