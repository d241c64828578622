"""Which world, languages and learner are in use, and every option of each."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from hayek.core.errors import HayekError, unknown
from hayek.core.language import Language
from hayek.core.learner import Learner, Setup
from hayek.core.options import NoOptions, revise
from hayek.core.plugin import Plugin
from hayek.core.world import World
from hayek.lab.training.options import Training
from hayek.plugins.registry import installed

#: ("world", "blocks"), ("language", "post"), ("learner", "economy"), ("learner", "economy", "post") ...
Section = tuple[str, ...]
#: A plugin's name, or its class.
Named = str | type[Any]

TRAINING = ("training",)
#: In `suits`, `edits.splice` reaches that weight in every derived language, and nothing else.
EDITS = "edits."
DEFAULT_WORLD, DEFAULT_LANGUAGE, DEFAULT_LEARNER = "blocks", "sexpr", "economy"


@attrs.frozen
class Settings:
    world: type[World]
    languages: tuple[type[Language[Any]], ...]
    learner: type[Learner]
    sections: Mapping[Section, Any]

    @classmethod
    def of(
        cls,
        world: Named = DEFAULT_WORLD,
        languages: Iterable[Named] = (),
        learner: Named = DEFAULT_LEARNER,
        own_rules: bool = True,
        stored: bool = False,
    ) -> Settings:
        """The defaults, except where a plugin names what suits it. Languages may, under `own_rules`.

        What is `stored` opens even if a plugin has misspelt one of those names.
        """
        find = installed().find
        place, student = find("world", world), find("learner", learner)
        tongues = _spoken(student, list(languages))
        sections: dict[Section, Any] = {TRAINING: Training(), ("world", place.name): place.Options()}
        sections["learner", student.name] = student.Options()
        for tongue in tongues:
            sections["learner", student.name, tongue.name] = student.Terms()
            sections["language", tongue.name] = tongue.Options()
        settings = cls(place, tongues, student, sections)
        if not stored:
            settings.check_plugins()
        return settings._suited(own_rules)

    def check_plugins(self) -> None:
        """Refuses a name in `suits` or `presets` that could never take effect."""
        for (kind, _), plugin in self.plugins.items():
            others = [o.plugin for o in installed().offers if kind != "language" or o.kind == "learner"]
            _require_known(
                f"{plugin.name}'s `suits`", plugin.suits, {*attrs.fields_dict(Training), *_names(others)}
            )
            for name, values in plugin.presets.items():
                _require_known(f"{plugin.name}'s preset {name!r}", values, _names([plugin]))

    @property
    def training(self) -> Training:
        training: Training = self.sections[TRAINING]
        return training

    @property
    def plugins(self) -> dict[Section, type[Plugin]]:
        languages: dict[Section, type[Plugin]] = {
            ("language", own.name): own for own in self.languages if own is not self.learner.notation
        }
        return {
            ("world", self.world.name): self.world,
            ("learner", self.learner.name): self.learner,
            **languages,
        }

    def make_world(self) -> World:
        return self.world(self.sections["world", self.world.name])

    def setup(self) -> Setup:
        sections, learner, world = self.sections, self.learner.name, self.make_world()
        languages = [tongue(world.vocabulary, sections["language", tongue.name]) for tongue in self.languages]
        for language in languages:
            language.compiled = self.training.compiled
        terms = {tongue.name: sections["learner", learner, tongue.name] for tongue in self.languages}
        return Setup(world, languages, sections["learner", learner], terms, self.training.compiled)

    def recorded(self, section: Section) -> dict[str, Any]:
        """The options that a population file spells out, so that a new default cannot change its play."""
        kind, options = section[0], self.sections[section]
        return {
            field.name: value
            for field, value in zip(attrs.fields(type(options)), attrs.astuple(options), strict=True)
            if kind == "world"
            or field.metadata.get("decisive")
            or (kind == "language" and value != field.default)
        }

    def revised(self, changes: Mapping[str, object]) -> Settings:
        """`tax` sets every section that has it, and `post.tax` only those of that name."""
        settings = self
        for key, value in sorted(changes.items(), key=lambda change: change[0].count(".")):
            name, sections = self._reached(key)
            if not sections:
                raise HayekError(unknown("setting", key, self._keys(qualified="." in key)))
            for section in sections:
                settings = settings.changing(section, {name: value})
        return settings

    def changing(self, section: Section, changes: Mapping[str, object]) -> Settings:
        return attrs.evolve(
            self, sections={**self.sections, section: revise(self.sections[section], changes)}
        )

    def with_preset(self, name: str) -> Settings:
        """A learner's preset reaches its terms for each language too."""
        if not any(name.lower() in plugin.presets for plugin in self.plugins.values()):
            raise HayekError(unknown("preset", name, (n for p in self.plugins.values() for n in p.presets)))
        settings = self
        for home, plugin in self.plugins.items():
            own = [section for section in self.sections if section[:2] == home]
            settings = settings._offered(plugin.presets.get(name.lower(), {}), own)
        return settings

    def including(self, languages: Iterable[Named], learner: Named | None = None) -> Settings:
        """Adds languages, or changes the learner, and keeps every option that still applies."""
        wider = Settings.of(self.world, [*self.languages, *languages], learner or self.learner, stored=True)
        kept = {section: options for section, options in self.sections.items() if section in wider.sections}
        return attrs.evolve(wider, sections={**wider.sections, **kept})

    def _suited(self, own_rules: bool) -> Settings:
        """Where languages share a market, a rule of the whole market changes only if all ask for it."""
        shared = [TRAINING, ("learner", self.learner.name)]
        languages = self.languages if own_rules else ()
        wishes = [set(language.suits.items()) for language in languages]
        settings = self._offered(dict(set.intersection(*wishes)) if wishes else {}, shared)
        for language in languages:
            settings = settings._offered(language.suits, [("learner", self.learner.name, language.name)])
        return settings._offered({**self.world.suits, **self.learner.suits}, list(self.sections))

    def _offered(self, values: Mapping[str, object], sections: Iterable[Section]) -> Settings:
        """Passes over a value that no section has: it may be meant for another learner."""
        settings = self
        for section in sections:
            fields = attrs.fields_dict(type(self.sections[section]))
            edits = [name for name, field in fields.items() if field.metadata.get("edit")]
            for owner in "", EDITS, *(f"{word}." for word in section):
                reached = edits if owner == EDITS else fields
                own = {name: values[owner + name] for name in reached if owner + name in values}
                settings = settings.changing(section, own) if own else settings
        return settings

    def has(self, key: str) -> bool:
        return bool(self._reached(key)[1])

    def _reached(self, key: str) -> tuple[str, list[Section]]:
        *qualifiers, name = key.strip().lower().split(".")
        name = name.replace("-", "_")
        return name, [section for section in self._having(name) if set(qualifiers) <= set(section)]

    def _having(self, name: str) -> list[Section]:
        return [section for section, own in self.sections.items() if name in attrs.fields_dict(type(own))]

    def _keys(self, qualified: bool) -> list[str]:
        return [
            f"{section[-1]}.{name}" if qualified else name
            for section, options in self.sections.items()
            for name in attrs.asdict(options)
        ]


def _names(plugins: Iterable[type[Plugin]]) -> set[str]:
    kinds = [kind for plugin in plugins for kind in (plugin.Options, getattr(plugin, "Terms", NoOptions))]
    return {name for kind in kinds for name in attrs.fields_dict(kind)}


def _require_known(place: str, keys: Iterable[str], known: set[str]) -> None:
    """`plugin.setting` may be meant for a plugin that is not installed."""
    present = {offer.plugin.name for offer in installed().offers}
    for key in keys:
        owner, _, name = key.rpartition(".")
        if name not in known and (not owner or owner in {*present, *TRAINING, EDITS[:-1]}):
            raise HayekError(f"in {place}: {unknown('setting', name, known)}")


def _spoken(learner: type[Learner], languages: list[Named]) -> tuple[Any, ...]:
    if (own := learner.notation) is None:
        return tuple(
            dict.fromkeys(installed().find("language", name) for name in languages or [DEFAULT_LANGUAGE])
        )
    if any(language not in (own, own.name) for language in languages):
        raise HayekError(f"the {learner.name} learner evolves no programs, so it takes no language")
    return (own,)
