"""The runs that an experiment's file asks for. Every mistake is found here, before any of them starts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import attrs

from hayek.core.errors import HayekError, quoted, unknown
from hayek.core.files import Pathlike, read_text
from hayek.core.learner import Setup
from hayek.core.population import Population
from hayek.lab.evaluation import checked_count, checked_sizes, deal, note_on
from hayek.lab.experiments.conditions import Code, code_of
from hayek.lab.experiments.job import SCORE, Job
from hayek.lab.experiments.spec import ArmSpec, BudgetSpec, Spec, Table, WorldSpec, read_spec, shaped
from hayek.lab.presets import dotted
from hayek.lab.settings import TRAINING, Settings
from hayek.lab.training.budget import Budget
from hayek.lab.training.recipes import Recipes

MAX_RUNS = 100_000
MAX_CELLS = 2000
RULES = ("own", "shared")
RESERVED = {"seed": "`seeds`", "attempts": "more `seeds`"}

Coder = Callable[[Settings], Code]


@attrs.frozen
class Cell:
    """One arm in one world."""

    world: str
    arm: str
    compiled: bool
    #: The languages whose own rules are in force.
    suited: list[str]
    #: Whether its scores are on instances that training deals too, and what to say of the instances.
    trained_on: bool
    note: str
    #: By seed.
    jobs: dict[int, Job]

    @property
    def settings(self) -> Settings:
        return next(iter(self.jobs.values())).settings


@attrs.frozen
class Design:
    spec: Spec
    text: str
    budget: Budget
    cells: list[Cell]

    @property
    def jobs(self) -> dict[str, Job]:
        """By key, seed after seed, so that an experiment cut short has some of every arm."""
        rounds = zip(*(cell.jobs.values() for cell in self.cells), strict=True)
        return {job.key: job for jobs in rounds for job in jobs}

    def name(self, world: str, arm: str) -> str:
        return f"{arm} in {world}" if len(self.spec.worlds) > 1 else arm

    @property
    def rules(self) -> str:
        if self.spec.rules == "shared":
            return "All languages start from one set of economy rules."
        suited = dict.fromkeys(name for cell in self.cells for name in cell.suited)
        if not suited:
            return "No language has rules of its own in force here."
        spoken = (name for cell in self.cells for kind, name in cell.settings.plugins if kind == "language")
        rest = [name for name in dict.fromkeys(spoken) if name not in suited]
        others = f" Without rules of their own here: {', '.join(rest)}." if rest else ""
        return f"Languages under rules that suit them: {', '.join(suited)}.{others}"

    def cautions(self) -> Iterator[str]:
        plain = list(dict.fromkeys(cell.arm for cell in self.cells if not cell.compiled))
        if self.budget.measure == "cpu_seconds" and plain and any(cell.compiled for cell in self.cells):
            yield f"CPU time favours compiled arms, and these are not compiled: {', '.join(plain)}."
        for world, note in dict.fromkeys((cell.world, cell.note) for cell in self.cells if cell.note):
            yield f"In {world}, {note}."
        for first, twin in _twins(self.cells):
            yield f"{first.arm} and {self.name(twin.world, twin.arm)} are one configuration, and share runs."


def read_design(file: Pathlike) -> Design:
    """A path in a setting counts from the file's folder."""
    path = Path(file)
    text, coder = read_text(path), _coder(Path.cwd())
    with _within(str(path)), chdir(path.parent):
        spec = read_spec(text)
        spec = attrs.evolve(spec, title=spec.title or path.stem, rules=spec.rules.lower())
        if spec.rules not in RULES:
            raise HayekError(unknown("rules value", spec.rules, RULES))
        if not 0 < spec.threshold <= 1:
            raise HayekError(f"threshold is a share above 0 and up to 1, not {spec.threshold}")
        budget = _budget(spec)
        return Design(spec, text, budget, _cells(spec, budget, coder))


def _coder(home: Path) -> Coder:
    """Reads the code of each set of plugins once. Imports count from `home`, as they do in the workers."""
    found: dict[tuple[type, ...], Code] = {}

    def code(settings: Settings) -> Code:
        if (plugins := tuple(settings.plugins.values())) not in found:
            with chdir(home):
                found[plugins] = code_of(settings)
        return found[plugins]

    return code


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except HayekError as error:
        raise HayekError(f"{place}: {error}") from None


def _budget(spec: Spec) -> Budget:
    with _within("budget"):
        budget = Budget.given(**attrs.asdict(shaped(BudgetSpec, spec.budget)))
        if budget is None or not budget.amount:
            raise HayekError("give one of cpu_seconds, instances and actions, above 0")
    return budget


def _seeds(spec: Spec) -> list[int]:
    if isinstance(spec.seeds, int) and spec.seeds > MAX_RUNS:
        raise HayekError(f"the limit is {MAX_RUNS} runs")
    seeds = (
        spec.seeds
        if isinstance(spec.seeds, list)
        else list(range(spec.first_seed, spec.first_seed + spec.seeds))
    )
    _require_distinct("seed", map(str, seeds))
    return seeds


def _require_distinct(kind: str, names: Iterable[str]) -> None:
    counts = Counter(names)
    if not counts:
        raise HayekError(f"there is no {kind}")
    for name, count in counts.items():
        if count > 1:
            raise HayekError(f"the {kind} {quoted(name)} is there {count} times")
        if not name.strip() or not name.isprintable() or len(name) > 200:
            raise HayekError(
                f"{quoted(name)} cannot name an arm or a world: write up to 200 characters on one line"
            )


def _cells(spec: Spec, budget: Budget, coder: Coder) -> list[Cell]:
    _require_distinct("world", list(spec.worlds))
    worlds: Table = spec.worlds if isinstance(spec.worlds, dict) else dict.fromkeys(spec.worlds, Table())
    arms, seeds = (
        [arm for number, table in enumerate(spec.arms, 1) for arm in _arms(number, table, worlds)],
        _seeds(spec),
    )
    _require_distinct("arm", (arm.name for arm in arms))
    if len(worlds) * len(arms) > MAX_CELLS or len(worlds) * len(arms) * len(seeds) > MAX_RUNS:
        raise HayekError(f"the limits are {MAX_CELLS} arms in all worlds together, and {MAX_RUNS} runs")
    if spec.baseline is not None and spec.baseline not in (names := [arm.name for arm in arms]):
        raise HayekError(f"baseline: {unknown('arm', spec.baseline, names)}")

    cells: list[Cell] = []
    for label, table in worlds.items():
        with _within(f"world {quoted(label)}"):
            place = shaped(WorldSpec, table)
            place = attrs.evolve(place, world=place.world or label)
            own = [arm for arm in arms if not arm.worlds or label in arm.worlds]
            cells += _in_world(spec, budget, seeds, label, place, own, coder)
    _require_used(spec.settings, cells)
    _require_different(cells)
    return cells


def _arms(number: int, table: Table, worlds: Table) -> Iterator[ArmSpec]:
    """A grid stands for an arm at each of its points."""
    with _within(f"arm {number}"):
        arm = shaped(ArmSpec, table)
        grid = dotted(arm.grid)
        for name in set(arm.worlds) - set(worlds):
            raise HayekError(unknown("world", name, worlds))
        for key, values in grid.items():
            if not isinstance(values, list) or not values:
                raise HayekError(f"grid: {key} must be a list of values")
        if prod(map(len, grid.values())) > MAX_CELLS:
            raise HayekError(f"grid: the limit is {MAX_CELLS} arms")
        for values in product(*grid.values()):
            point: dict[str, Any] = dict(zip(grid, values, strict=True))
            name = " ".join([arm.name, *(f"{key}={_written(value)}" for key, value in point.items())]).strip()
            choices: Table = {
                key: point.pop(key) for key in ("language", "learner", "preset") if key in point
            }
            settings = dotted(arm.settings) | point
            yield shaped(ArmSpec, table | choices | {"name": name, "settings": settings})


def _written(value: object) -> str:
    return (
        "+".join(map(str, value))
        if isinstance(value, list)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


def _in_world(
    spec: Spec,
    budget: Budget,
    seeds: list[int],
    label: str,
    place: WorldSpec,
    arms: list[ArmSpec],
    coder: Coder,
) -> list[Cell]:
    cells, samples, sizes = [], [], tuple(sorted(set(place.sizes)))
    count = checked_count(spec.count if place.count is None else place.count)
    for arm in arms:
        with _within(f"arm {quoted(arm.name)}"):
            settings = _settings(spec, place, arm)
            settings.warn_of_bare_names()
            setup = settings.setup()
            sizes = checked_sizes(setup.world, sizes)
            samples.append([list(deal(setup.world, size, 3, 0)) for size in sizes])
            if samples[-1] != samples[0]:
                raise HayekError(
                    "its settings change the instances, which all arms must share; make it a world of its own"
                )
            _require_measurable(spec.metric, budget, settings, setup, setup.world.measure(samples[0][0][0]))
            code, recipes = coder(settings), Recipes.of(settings)
            jobs = {
                seed: Job(settings.changing(TRAINING, {"seed": seed}), budget, sizes, count, code, recipes)
                for seed in seeds
            }
        compiled = settings.training.compiled and all(
            getattr(each, "kernel", True) for each in setup.languages
        )
        tailored = settings != _settings(attrs.evolve(spec, rules="shared"), place, arm)
        suited = [language.name for language in settings.languages if tailored and language.suits]
        cells.append(
            Cell(label, arm.name, compiled, suited, setup.world.trained_on, note_on(setup.world), jobs)
        )
    if not cells:
        raise HayekError("no arm runs in it")
    _require_used(place.settings, cells)
    return cells


def _settings(spec: Spec, place: WorldSpec, arm: ArmSpec) -> Settings:
    languages = [arm.language] if isinstance(arm.language, str) else arm.language
    settings = Settings.of(str(place.world), languages, arm.learner, own_rules=spec.rules == "own")
    settings = settings.changing(TRAINING, {"race": ""})  # an arm is what its file says that it is
    settings = settings.with_preset(arm.preset) if arm.preset else settings
    common = dotted(spec.settings) | dotted(place.settings)
    for key, value in (common | arm.settings).items():
        if (name := key.lower().rpartition(".")[2]) in RESERVED:
            raise HayekError(f"{name} is not a setting here; use {RESERVED[name]}")
        if isinstance(value, list):
            raise HayekError(f"{key} has a list of values, which belongs under an arm's `grid`")
    return settings.revised({key: common[key] for key in common if settings.has(key)}).revised(arm.settings)


def _require_measurable(
    metric: str, budget: Budget, settings: Settings, setup: Setup, measures: Iterable[str]
) -> None:
    if metric not in (known := [SCORE, *measures, *settings.learner.scores]):
        raise HayekError(unknown("metric", metric, known))
    if budget.measure == "actions" and settings.learner.actions is None:
        raise HayekError(f"the {settings.learner.name} learner does not count actions; choose another budget")
    settings.learner.vet(setup, Population())


def _twins(cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    seen: dict[str, Cell] = {}
    for cell in cells:
        own = next(iter(cell.jobs.values())).conditions
        first = seen.setdefault(attrs.evolve(own, plugins=sorted(own.plugins), code={}).key, cell)
        if first is not cell:
            yield first, cell


def _require_different(cells: list[Cell]) -> None:
    """Twins would pass one training off as two. A baseline that is not trained only gets a caution."""
    for first, twin in _twins(cells):
        if twin.settings.learner.learns or first.world != twin.world:
            one, other = (f"{quoted(each.arm)} in {quoted(each.world)}" for each in (first, twin))
            raise HayekError(f"the arms {one} and {other} have the same configuration; change or remove one")


def played_on(cells: Iterable[Cell]) -> str:
    """What to call these cells' scores."""
    kinds = {"Trained-on" if cell.trained_on else "Held-out" for cell in cells}
    return kinds.pop() if len(kinds) == 1 else "Partly trained-on"


def _require_used(table: Table, cells: list[Cell]) -> None:
    """A common setting need not apply to every arm, but one that applies to none is a slip."""
    for key, value in dotted(table).items():
        if not any(cell.settings.has(key) for cell in cells):
            with _within("settings"):
                cells[0].settings.revised({key: value})
