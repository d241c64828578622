"""What tuning may change, and where it begins. Settings go by their full names."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import attrs

from hayek.core.errors import HayekError
from hayek.core.language import Language
from hayek.core.options import Range
from hayek.lab import presets
from hayek.lab.experiments.conditions import full_name
from hayek.lab.settings import DEFAULT, SUITS, TRAINING, Section, Settings
from hayek.lab.training.options import Training
from hayek.lab.training.recipes import PLAIN, Recipes
from hayek.plugins.registry import installed

TUNED = "tuning"
UNTUNED, DEFAULTS = "the arm untuned", "the default rules"

Values = dict[str, Any]


def is_chosen(origin: str) -> bool:
    """Whether a value is a decision about this arm, and no plugin's standing wish."""
    return origin != DEFAULT and not origin.startswith(SUITS)


def ranges_of(settings: Settings) -> dict[str, Range]:
    """The declared ranges, but for the values that must stay as they are."""
    return {
        full_name(section, field.name): span
        for section, options in settings.sections.items()
        for field in attrs.fields(type(options))
        if (span := field.metadata.get("tune")) and not _must_stay(settings, section, field.name, span)
    }


def _must_stay(settings: Settings, section: Section, name: str, span: Range) -> bool:
    origin, value = settings.origin(section, name), getattr(settings.sections[section], name)
    if origin == f"{SUITS} {settings.learner.name}" and section[0] == "language":
        return True  # it is part of how that learner uses programs
    # Such as an edit that a world turns off. No value in the range would come near.
    outside = isinstance(span, tuple) and not span[0] <= value <= span[1]
    return is_chosen(origin) or (outside and settings.is_firm(section, name))


def applied(settings: Settings, values: Mapping[str, object]) -> Settings:
    changes: dict[Section, dict[str, object]] = {}
    for key, value in values.items():
        *section, name = key.split(".")
        changes.setdefault(tuple(section), {})[name] = value
    for place, own in changes.items():
        settings = settings.changing(place, own, TUNED)
    return settings


def values_of(settings: Settings) -> Values:
    return {full_name(section, name): value for section, name, value in settings.values()}


def starts_of(
    arm: Settings,
    shared: Settings,
    rivals: Iterable[type[Language[Any]]],
    searched: Iterable[str],
    only: bool,
) -> dict[str, Values]:
    """By name, the rules that anybody has chosen beforehand, as changes to `arm`. Every arm is offered all.

    `shared` is the arm without its language's own rules. With `only`, they change just what is `searched`.
    """
    own, searched = values_of(arm), list(searched)
    starts: dict[tuple[object, ...], tuple[str, Values]] = {}
    for name, settings in [(UNTUNED, arm), *_offers(shared, rivals)]:
        values = values_of(settings)
        changes = {key: values[key] for key in (searched if only else own) if values[key] != own[key]}
        starts.setdefault(tuple(values[key] for key in searched), (name, changes))
    return dict(starts.values())


def _offers(shared: Settings, rivals: Iterable[type[Language[Any]]]) -> Iterator[tuple[str, Settings]]:
    yield DEFAULTS, shared
    built_in = [o.plugin for o in installed().offers if (o.kind, o.package) == ("language", "hayek")]
    rivals = sorted(rivals, key=lambda own: (own not in built_in, own.name))
    for language in dict.fromkeys([*rivals, *sorted(built_in, key=lambda own: own.name)]):
        with suppress(HayekError):  # this learner may have a setting of the same name and another meaning
            suited = _suited(shared, {**language.suits, **_named_for(language.name, shared)})
            if language in rivals or not _strays(suited, shared):
                yield f"{SUITS} {language.name}", suited
    recipes = Recipes.of(shared.changing(TRAINING, {"race": Training().race}))
    for name in [name for name in recipes.values if name != PLAIN]:
        yield f"the recipe {name}", recipes.applied(name, shared)


def favours(settings: Settings) -> dict[str, object]:
    """All that suits the world and the learner, with what they name for one plugin, such as `post.tax`."""
    givers = settings.world, settings.learner
    return {k: v for own in givers for k, v in {**own.suits, **presets.pairs().get(own.name, {})}.items()}


def _named_for(language: str, settings: Settings) -> dict[str, object]:
    prefix, named = f"{language}.", favours(settings)
    return {key.removeprefix(prefix): named[key] for key in named if key.startswith(prefix)}


def _strays(offer: Settings, shared: Settings) -> bool:
    """Whether it makes a choice that the ranges leave out, such as stakes that mint money."""
    values, usual = values_of(offer), values_of(shared)
    choices = {key: span for key, span in ranges_of(shared).items() if isinstance(span[0], str)}
    return any(values[key] not in (usual[key], *span) for key, span in choices.items())


def _suited(shared: Settings, suits: Mapping[str, object]) -> Settings:
    """As if they suited the arm's own language: what suits the world, and what was given, come first."""
    wished = attrs.evolve(shared, origins={}).revised({key: suits[key] for key in suits if shared.has(key)})
    return applied(
        shared,
        {
            full_name(section, name): value
            for section, name, value in wished.values()
            if (section, name) in wished.origins
            and section[0] in (*TRAINING, "learner")
            and not shared.is_firm(section, name)
        },
    )
