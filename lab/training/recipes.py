"""The presets that a run races, as changes to its own settings."""

from typing import Any

import attrs

from hayek.core.errors import HayekError
from hayek.core.learner import Setup
from hayek.core.options import TRUTHS
from hayek.lab import presets
from hayek.lab.settings import Section, Settings

#: The recipe that changes nothing.
PLAIN = "default"


@attrs.frozen
class Recipes:
    """A run keeps their values, so that it resumes the same whatever becomes of their files."""

    #: By name, values for settings such as `learner.economy.post.tax`.
    values: dict[str, dict[str, Any]] = attrs.Factory(dict)
    #: The settings that no recipe may change.
    firm: list[str] = attrs.Factory(list)

    @classmethod
    def of(cls, settings: Settings) -> Recipes:
        """None at all if restarts are off, or if `race` names recipes that are all for other learners."""
        race = "" if TRUTHS.get(settings.training.race.lower()) is False else settings.training.race
        names = [name for word in race.split(",") if (name := word.strip())]
        values = {name: _changes(settings, name) for name in names}
        usable = {name: own for name, own in values.items() if own or name.lower() == PLAIN}
        if not settings.training.patience or (len(usable) < len(values) and not any(usable.values())):
            return cls()
        firm = [
            _key(section, name) for section, name, _ in settings.values() if settings.is_firm(section, name)
        ]
        return cls(usable, firm)

    def after_edit(self, earlier: Settings, later: Settings) -> Recipes:
        """A value that a person has changed is theirs from then on."""
        edited = [_key(section, name) for section, name, _ in set(later.values()) - set(earlier.values())]
        anew = {"training.race", "training.patience"} & {*edited}
        return Recipes((Recipes.of(later) if anew else self).values, sorted({*self.firm, *edited}))

    def applied(self, name: str, settings: Settings) -> Settings:
        for key, value in self.values.get(name, {}).items():
            *section, setting = key.split(".")
            if key not in self.firm and settings.has(key):
                settings = settings.changing(tuple(section), {setting: value}, f"the recipe {name}")
        return settings

    def setup(self, name: str, settings: Settings, plain: Setup) -> Setup:
        """All recipes share the world and the languages, so that none costs a compile."""
        sections, learner = self.applied(name, settings).sections, ("learner", settings.learner.name)
        terms = {language: sections[*learner, language] for language in plain.terms}
        return attrs.evolve(plain, options=sections[learner], terms=terms)


def _changes(settings: Settings, name: str) -> dict[str, Any]:
    built_in = presets.built_in().get(name.lower())
    if name.lower() == PLAIN or (built_in and not any(map(settings.has, presets.read_preset(built_in)))):
        return {}
    cooked, changes = attrs.evolve(settings, origins={}).with_preset(name), {}
    for section, setting, value in cooked.values():
        if (section, setting) in cooked.origins:
            if section[0] != "learner" or setting in cooked.recorded(section):
                raise HayekError(
                    f"race: {name} sets `{setting}`, but a recipe may change only how the learner trains, "
                    "since all its populations must play under the same rules"
                )
            changes[_key(section, setting)] = value
    return changes


def _key(section: Section, name: str) -> str:
    return ".".join([*section, name])
