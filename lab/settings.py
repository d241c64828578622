"""Which world, languages and learner are in use, and every option of each."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, nullcontext
from pathlib import Path
from typing import Any

import attrs

from hayek.core.derived.options import ListOptions, TreeOptions
from hayek.core.errors import HayekError, unknown
from hayek.core.files import Pathlike
from hayek.core.language import Language
from hayek.core.learner import Learner, Setup
from hayek.core.options import NoOptions, plain, revise
from hayek.core.plugin import Plugin
from hayek.core.world import World
from hayek.lab import presets
from hayek.lab.training.options import Training
from hayek.plugins.registry import find_plugin, installed

#: ("world", "blocks"), ("language", "post"), ("learner", "economy"), ("learner", "economy", "post") ...
Section = tuple[str, ...]
#: A plugin's name, or its class.
Named = str | type[Any]

TRAINING = ("training",)
#: `edits.splice` reaches that setting in every derived language, and nothing else.
EDITS = "edits"
#: Where a value came from, besides a plugin or a preset.
DEFAULT, GIVEN, CARRIED = "the default", "given by you", "carried over from an earlier run or file"
SUITS = "what suits"
DEFAULT_WORLD, DEFAULT_LANGUAGE, DEFAULT_LEARNER = "blocks", "sexpr", "economy"

log = logging.getLogger(__name__)


@attrs.frozen
class Settings:
    world: type[World]
    languages: tuple[type[Language[Any]], ...]
    learner: type[Learner]
    sections: Mapping[Section, Any]
    #: By section and name, where each value came from that is not the default.
    origins: Mapping[tuple[Section, str], str] = attrs.field(factory=dict, eq=False)

    @classmethod
    def of(
        cls,
        world: Named = DEFAULT_WORLD,
        languages: Iterable[Named] = (),
        learner: Named = DEFAULT_LEARNER,
        own_rules: bool = True,
        stored: bool = False,
        favours: bool = True,
    ) -> Settings:
        """The defaults, except where a plugin names what suits it. Languages may, under `own_rules`.

        What is `stored` opens even if a plugin has misspelt one of those names. Without `favours`, what a
        world or a learner names for one language alone, such as `post.invert`, is passed over.
        """
        find = installed().find
        place, student = find("world", world), find("learner", learner)
        tongues = _spoken(student, list(languages), place.language or DEFAULT_LANGUAGE)
        sections: dict[Section, Any] = {TRAINING: Training(), ("world", place.name): place.Options()}
        sections["learner", student.name] = student.Options()
        for tongue in tongues:
            sections["learner", student.name, tongue.name] = student.Terms()
            sections["language", tongue.name] = tongue.Options()
        settings = cls(place, tongues, student, sections)
        if not stored:
            settings.check_plugins()
        return settings._suited(own_rules, favours)

    def check_plugins(self) -> None:
        """Refuses a name in `suits` or `presets` that could never take effect."""
        for (kind, _), plugin in self.plugins.items():
            others = [o.plugin for o in installed().offers if kind != "language" or o.kind == "learner"]
            _require_known(
                f"{plugin.name}'s `suits`", plugin.suits, {*attrs.fields_dict(Training), *_names(others)}
            )
            for name, values in plugin.presets.items():
                _require_known(f"{plugin.name}'s preset {name!r}", values, _names([plugin]))

    def warn_of_bare_names(self) -> None:
        """Tells the author of a `suits` that was meant for another plugin how to say so."""
        for home, plugin in self.plugins.items():
            for key in plugin.suits if home[0] != "language" else ():
                sections = self._having(key)
                if sections and not {*sections} & {*self._within_reach(home)}:
                    log.warning(
                        "in %s's `suits`, `%s` reaches only training and the learner; write `%s.%s`",
                        *(plugin.name, key, sections[0][1], key),
                    )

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
        return Setup(
            world, languages, sections["learner", learner], terms, self.training.compiled, find_plugin
        )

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

    def values(self) -> Iterator[tuple[Section, str, Any]]:
        for section, options in self.sections.items():
            yield from ((section, name, value) for name, value in attrs.asdict(options).items())

    def origin(self, section: Section, name: str) -> str:
        return self.origins.get((section, name), DEFAULT)

    def is_firm(self, section: Section, name: str) -> bool:
        """Whether the value was chosen for this task, and is no mere default of a language."""
        origin = self.origin(section, name)
        spoken = {language.name for language in self.languages}
        return origin != DEFAULT and not {*origin.removeprefix(f"{SUITS} ").split(" and ")} <= spoken

    def revised(self, changes: Mapping[str, object]) -> Settings:
        """`tax` sets every section that has it, and `post.tax` only those of that name."""
        for key in changes:
            if not self.has(key):
                raise HayekError(unknown("setting", key, self._keys(qualified="." in key)))
        return self._offered(changes, GIVEN)

    def changing(self, section: Section, changes: Mapping[str, object], origin: str = "") -> Settings:
        """With no `origin` the values are a stored file's, and those that change nothing keep their own."""
        old, new = self.sections[section], revise(self.sections[section], changes)
        names = (name for name in map(plain, changes) if origin or getattr(old, name) != getattr(new, name))
        origins = {**self.origins, **{(section, name): origin or CARRIED for name in names}}
        return attrs.evolve(self, sections={**self.sections, section: new}, origins=origins)

    def with_preset(self, preset: Pathlike) -> Settings:
        """A name or a file. A plugin's own preset reaches its options, and a learner's terms too."""
        name, files = preset.lower() if isinstance(preset, str) else "", presets.built_in()
        known = [*files, *(own for plugin in self.plugins.values() for own in plugin.presets)]
        if name not in known:
            if name and not (Path(preset).suffix or Path(preset).is_file()):
                raise HayekError(unknown("preset", str(preset), known))
            return self._with_file(Path(preset), f"the preset {preset}")
        settings, origin = self, f"the preset {name}"
        if not any(name in plugin.presets for plugin in self.plugins.values()):
            return self._with_file(files[name], origin)
        for home, plugin in self.plugins.items():
            own = [section for section in self.sections if section[:2] == home]
            settings = settings._offered(plugin.presets.get(name, {}), origin, own)
        return settings

    def including(self, languages: Iterable[Named], learner: Named | None = None) -> Settings:
        """Adds languages, or changes the learner, and keeps every option that still applies."""
        wider = Settings.of(self.world, [*self.languages, *languages], learner or self.learner, stored=True)
        origins = {place: origin for place, origin in self.origins.items() if place[0] in wider.sections}
        for section in self.sections.keys() & wider.sections.keys():
            wider = wider.changing(section, attrs.asdict(self.sections[section]))
        return attrs.evolve(wider, origins={**wider.origins, **origins})

    def _with_file(self, path: Path, origin: str) -> Settings:
        """It may name settings of plugins that are not in use. A path in it counts from its folder."""
        values = presets.read_preset(path)
        others = [key for key in values if not self.has(key)]
        known = {*attrs.fields_dict(Training), *_names(offer.plugin for offer in installed().offers)}
        _require_known(origin, others, known, strict=True)
        if others and len(others) == len(values):
            raise HayekError(f"{origin} has no setting for {', '.join(name for _, name in self.plugins)}")
        try:
            with nullcontext() if path.is_relative_to(presets.HOME) else chdir(path.parent):
                return self._offered(values, origin)
        except HayekError as error:
            raise HayekError(f"in {origin}: {error}") from None

    def _suited(self, own_rules: bool, favours: bool) -> Settings:
        """Where languages share a market, a rule of the whole market changes only if all ask for it."""
        settings, learner = self, ("learner", self.learner.name)
        if languages := self.languages if own_rules else ():
            agreed = dict(set.intersection(*(set(language.suits.items()) for language in languages)))
            names = " and ".join(language.name for language in languages)
            settings = settings._offered(agreed, f"{SUITS} {names}", [TRAINING, learner])
        for own in languages:
            settings = settings._offered(own.suits, f"{SUITS} {own.name}", [(*learner, own.name)])
        denied = set() if favours else {name for kind, name in self.plugins if kind == "language"}
        for home in ("world", self.world.name), learner:
            suits, origin = _naming_none(denied, self.plugins[home].suits), f"{SUITS} {home[1]}"
            settings = settings._offered(suits, origin, self._within_reach(home))
            settings = settings._offered({key: suits[key] for key in suits if "." in key}, origin)
            for key, value in _naming_none(denied, presets.pairs().get(home[1], {})).items():
                settings = settings._offered({key: value}, f"{origin} with {key.partition('.')[0]}")
        for own in languages if favours else ():
            for key, value in presets.pairs().get(own.name, {}).items():
                settings = settings._offered({key: value}, f"{SUITS} {own.name} with {key.partition('.')[0]}")
        return settings

    def _within_reach(self, home: Section) -> list[Section]:
        """Of a bare name in the `suits` of the plugin at `home`. A learner's notation is part of it."""
        others = {section for section in self.plugins if section[0] != "learner"} - {home}
        return [section for section in self.sections if section not in others]

    def _offered(
        self, values: Mapping[str, object], origin: str, within: Iterable[Section] | None = None
    ) -> Settings:
        """The narrower key wins. One that no section has is passed over: it may be for another plugin."""
        changes: dict[Section, dict[str, object]] = {
            section: {} for section in (self.sections if within is None else within)
        }
        for key in sorted(values, key=lambda key: (key.count("."), not key.startswith(f"{EDITS}."))):
            name, sections = self._reached(key)
            for section in changes.keys() & sections:
                changes[section][name] = values[key]
        settings = self
        for section, own in changes.items():
            settings = settings.changing(section, own, origin) if own else settings
        return settings

    def has(self, key: str) -> bool:
        return bool(self._reached(key)[1])

    def _reached(self, key: str) -> tuple[str, list[Section]]:
        *qualifiers, name = key.strip().lower().split(".")
        name = plain(name)
        if qualifiers == [EDITS]:
            return name, [own for own in self._having(name) if _is_about_edits(self.sections[own], name)]
        return name, [section for section in self._having(name) if set(qualifiers) <= set(section)]

    def _having(self, name: str) -> list[Section]:
        return [section for section, own in self.sections.items() if name in attrs.fields_dict(type(own))]

    def _keys(self, qualified: bool) -> list[str]:
        return [
            f"{section[-1]}.{name}" if qualified else name
            for section, options in self.sections.items()
            for name in attrs.asdict(options)
        ]


def _naming_none(plugins: set[str], values: Mapping[str, object]) -> dict[str, object]:
    return {key: values[key] for key in values if plugins.isdisjoint(key.lower().split(".")[:-1])}


def _names(plugins: Iterable[type[Plugin]]) -> set[str]:
    kinds = [kind for plugin in plugins for kind in (plugin.Options, getattr(plugin, "Terms", NoOptions))]
    return {name for kind in kinds for name in attrs.fields_dict(kind)}


def _is_about_edits(options: object, name: str) -> bool:
    shared = (kind for kind in (ListOptions, TreeOptions) if isinstance(options, kind))
    weight = attrs.fields_dict(type(options))[name].metadata.get("edit")  # type: ignore[arg-type]
    return bool(weight) or any(name in attrs.fields_dict(kind) for kind in shared)


def _require_known(place: str, keys: Iterable[str], known: set[str], strict: bool = False) -> None:
    """Unless `strict`, `plugin.setting` may be meant for a plugin that is not installed."""
    present = {*TRAINING, EDITS, *(offer.plugin.name for offer in installed().offers)}
    for key in keys:
        owner, name = ["", *key.lower().split(".")][-2:]
        if owner and owner not in present:
            if strict:
                raise HayekError(f"in {place}: {unknown('plugin', owner, present)}")
        elif plain(name) not in known:
            raise HayekError(f"in {place}: {unknown('setting', name, known)}")


def _spoken(learner: type[Learner], languages: list[Named], usual: str) -> tuple[Any, ...]:
    if (own := learner.notation) is None:
        return tuple(dict.fromkeys(installed().find("language", name) for name in languages or [usual]))
    if any(language not in (own, own.name) for language in languages):
        raise HayekError(f"the {learner.name} learner evolves no programs, so it takes no language")
    return (own,)
