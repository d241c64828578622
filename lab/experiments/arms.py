"""From an arm's table to its settings, and to the population that it starts from."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from hayek.core.errors import HayekError, unknown
from hayek.lab.evaluation import require_unseen
from hayek.lab.experiments.controls import find_control
from hayek.lab.experiments.spec import ArmSpec, Spec, Table, WorldSpec, shaped, within
from hayek.lab.populations.loading import load
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_population
from hayek.lab.presets import dotted
from hayek.lab.settings import DEFAULT_LEARNER, TRAINING, Settings

MAX_CELLS = 2000
RESERVED = {"seed": "`seeds`", "attempts": "more `seeds`"}
GRID_KEYS = ("language", "learner", "preset", "start")


class Arm(NamedTuple):
    spec: ArmSpec
    origin: Snapshot | None


def arms_of(number: int, table: Table, worlds: Table) -> Iterator[Arm]:
    """A grid stands for an arm at each of its points."""
    with within(f"arm {number}"):
        arm = shaped(ArmSpec, table)
        grid = dotted(arm.grid)
        for name in set(arm.worlds) - set(worlds):
            raise HayekError(unknown("world", name, worlds))
        for name in arm.controls or ():
            find_control(name)
        for key, values in grid.items():
            if not isinstance(values, list) or not values:
                raise HayekError(f"grid: {key} must be a list of values")
        if prod(map(len, grid.values())) > MAX_CELLS:
            raise HayekError(f"grid: the limit is {MAX_CELLS} arms")
        origins: dict[str | None, Snapshot | None] = {None: None}
        for values in product(*grid.values()):
            point: dict[str, Any] = dict(zip(grid, values, strict=True))
            name = " ".join([arm.name, *(f"{key}={_written(value)}" for key, value in point.items())]).strip()
            choices: Table = {key: point.pop(key) for key in GRID_KEYS if key in point}
            own = shaped(ArmSpec, table | choices | {"name": name, "settings": dotted(arm.settings) | point})
            if own.start not in origins:
                origins[own.start] = load(str(own.start))
            yield Arm(own, origins[own.start])


def _written(value: object) -> str:
    if isinstance(value, list):
        return "+".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_of(spec: Spec, place: WorldSpec, arm: Arm, own_rules: bool) -> Settings:
    given, origin = arm
    languages: list[Any] = [given.language] if isinstance(given.language, str) else given.language
    learner = given.learner or (origin.settings.learner if origin else DEFAULT_LEARNER)
    languages = [*origin.settings.languages, *languages] if origin else languages
    favours = spec.rules == "own"
    settings = Settings.of(str(place.world), languages, learner, own_rules=own_rules, favours=favours)
    settings = settings.changing(TRAINING, {"race": ""}, "off in experiments")  # an arm is what its file says
    settings = _playing_as(origin, settings) if origin else settings
    settings = settings.with_preset(given.preset) if given.preset else settings
    common = dotted(spec.settings) | dotted(place.settings)
    for key, value in (common | given.settings).items():
        if (name := key.lower().rpartition(".")[2]) in RESERVED:
            raise HayekError(f"{name} is not a setting here; use {RESERVED[name]}")
        if isinstance(value, list):
            raise HayekError(f"{key} has a list of values, which belongs under an arm's `grid`")
    return settings.revised({key: common[key] for key in common if settings.has(key)}).revised(given.settings)


def _playing_as(origin: Snapshot, settings: Settings) -> Settings:
    """With what its header says of the learner and the languages. The world is the experiment's."""
    if origin.settings.world is not settings.world:
        raise HayekError(f"{origin.source} is a population of the {origin.settings.world.name} world")
    for section in origin.settings.plugins:
        if section[0] != "world" and section in settings.sections:
            settings = settings.changing(section, origin.recorded(section), f"the header of {origin.source}")
    return settings


def first_population(origin: Snapshot | None, empty: Snapshot) -> Snapshot:
    if origin is None:
        return empty
    if origin.agents:
        require_unseen(origin.settings, empty.settings)
    source = f"{origin.source} (formatted, under the arm's settings)"
    return read_population(write_population(origin), source, empty)
