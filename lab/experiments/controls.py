"""Arms that take one aid away from another arm, to tell a representation from what helps it."""

from collections.abc import Callable
from typing import NamedTuple

import attrs

from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.options import TreeOptions
from hayek.core.errors import HayekError, unknown
from hayek.core.learner import Setup
from hayek.core.options import plain
from hayek.lab import presets
from hayek.lab.experiments.job import SEARCH_ALONE
from hayek.lab.experiments.search_alone import has_bid_apart
from hayek.lab.settings import Settings

REVISITS = presets.HOME / "allow-revisits.toml"


class Pointless(Exception):
    """The control cannot apply to an arm, or would change nothing. It says why."""


class Control(NamedTuple):
    label: str
    meaning: str
    #: From an arm's settings, its setup, whether it is tuned, and the origin to give new values.
    settings: Callable[[Settings, Setup, bool, str], Settings]
    test: str = ""


def own_edits(options: object) -> list[str]:
    fields, shared = attrs.fields(type(options)), attrs.fields_dict(TreeOptions)  # type: ignore[arg-type]
    return [field.name for field in fields if field.metadata.get("edit") and field.name not in shared]


def _shared_edits(settings: Settings, setup: Setup, tuned: bool, origin: str) -> Settings:
    in_use = False
    for language in setup.languages:
        if not isinstance(language, DerivedLanguage):
            raise Pointless(f"{language.name} is not derived from a grammar, so it has no shared edits")
        names = own_edits(language.options)
        in_use |= any(tuned or language.edit_weight(name) for name in names)
        settings = settings.changing(("language", language.name), dict.fromkeys(names, 0), origin)
    if not in_use:
        raise Pointless("it uses only the shared edits as it is")
    return settings


def _revisits(settings: Settings, setup: Setup, tuned: bool, origin: str) -> Settings:
    values, allowing = presets.read_preset(REVISITS), settings
    for section, name, _ in settings.values():
        if section[0] == "learner" and name in values:
            allowing = allowing.changing(section, {name: values[name]}, origin)
    if allowing == settings or setup.world.revisits:
        raise Pointless("it has no ban on revisits to lift")
    return allowing


def _search_alone(settings: Settings, setup: Setup, tuned: bool, origin: str) -> Settings:
    if not attrs.fields(settings.learner.Terms):
        raise Pointless(f"the {settings.learner.name} learner holds no auctions")
    for language in setup.languages:
        if not has_bid_apart(language):
            raise Pointless(f"in {language.name}, the bid cannot be parted from the plan")
    return settings


CONTROLS = {
    "shared_edits": Control(
        "shared edits only", "trained without the edits that only its language has", _shared_edits
    ),
    "revisits": Control(
        "revisits allowed", "trained and tested with no ban on coming back to a state", _revisits
    ),
    "search": Control(
        SEARCH_ALONE,
        "the same training, but tested as random plans that all have the bid that won most",
        _search_alone,
        SEARCH_ALONE,
    ),
}


def find_control(name: str) -> Control:
    if plain(name) not in CONTROLS:
        raise HayekError(unknown("control", name, CONTROLS))
    return CONTROLS[plain(name)]
