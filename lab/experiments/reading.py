"""From an experiment's file to its design. Every mistake is found here, before any run starts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import chdir
from pathlib import Path

import attrs

from hayek.core.errors import HayekError, quoted, unknown
from hayek.core.files import Pathlike, read_text
from hayek.lab.evaluation import checked_count
from hayek.lab.experiments.arms import MAX_CELLS, arms_of
from hayek.lab.experiments.cells import Coder, Layout, reaches
from hayek.lab.experiments.conditions import Code, code_of, listed
from hayek.lab.experiments.controls import find_control
from hayek.lab.experiments.design import Cell, Design, twins
from hayek.lab.experiments.spec import (
    BudgetSpec,
    Spec,
    Table,
    TuningSpec,
    WorldSpec,
    read_spec,
    shaped,
    within,
)
from hayek.lab.experiments.tuning.search import Allowance
from hayek.lab.experiments.tuning.space import ranges_of
from hayek.lab.presets import dotted
from hayek.lab.settings import Settings
from hayek.lab.training.budget import Budget

MAX_RUNS = 100_000
MAX_TRIALS = 1000
RULES = ("own", "shared")
TOO_MANY = f"the limits are {MAX_CELLS} arms in all worlds together, and {MAX_RUNS} runs"


def read_design(file: Pathlike) -> Design:
    """A path in a setting counts from the file's folder."""
    path = Path(file)
    text = read_text(path)
    with within(str(path)):
        return design_of(text, path.stem, path.parent)


def design_of(text: str, title: str, folder: Path) -> Design:
    coder, spec = _coder(Path.cwd()), read_spec(text)
    spec = attrs.evolve(spec, title=spec.title or title, rules=spec.rules.lower())
    if spec.rules not in RULES:
        raise HayekError(unknown("rules value", spec.rules, RULES))
    if not 0 < spec.threshold <= 1:
        raise HayekError(f"threshold is a share above 0 and up to 1, not {spec.threshold}")
    for name in spec.controls:
        find_control(name)
    budget, seeds = _budget(spec.budget), _seeds(spec)
    allowance = None if spec.tuning is None else _allowance(spec.tuning, budget, seeds)
    layout = Layout(spec, budget, seeds, allowance, coder)
    with chdir(folder):
        cells = _cells(layout)
    return Design(spec, text, budget, cells, allowance, list(_omissions(layout, cells)))


def _coder(home: Path) -> Coder:
    """Reads the code of each set of plugins once. Imports count from `home`, as they do in the workers."""
    found: dict[tuple[type, ...], Code] = {}

    def code(settings: Settings) -> Code:
        if (plugins := tuple(settings.plugins.values())) not in found:
            with chdir(home):
                found[plugins] = code_of(settings)
        return found[plugins]

    return code


def _budget(table: Table) -> Budget:
    with within("budget"):
        budget = Budget.given(**attrs.asdict(shaped(BudgetSpec, table)))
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


def _allowance(table: Table, budget: Budget, reported: list[int]) -> Allowance:
    with within("tuning"):
        own = shaped(TuningSpec, table)
        for name, least in ("trials", 1), ("seeds", 1), ("final_seeds", 0):
            if not least <= getattr(own, name) <= MAX_TRIALS:
                raise HayekError(f"{name} must be from {least} to {MAX_TRIALS}, not {getattr(own, name)}")
        seeds = tuple(range(own.first_seed, own.first_seed + own.seeds + own.final_seeds))
        if both := sorted({*seeds} & {*reported}):
            raise HayekError(
                f"the seed {both[0]} would be tuned on and then reported on; change either `first_seed`"
            )
        budget = budget if own.budget is None else _budget(own.budget)
        count = checked_count(own.count)
        return Allowance(budget, own.trials, seeds[: own.seeds], seeds[own.seeds :], count, tuple(own.only))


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


def _cells(layout: Layout) -> list[Cell]:
    spec = layout.spec
    _require_distinct("world", list(spec.worlds))
    worlds: Table = spec.worlds if isinstance(spec.worlds, dict) else dict.fromkeys(spec.worlds, Table())
    arms = [arm for number, table in enumerate(spec.arms, 1) for arm in arms_of(number, table, worlds)]
    names = [arm.spec.name for arm in arms]
    _require_distinct("arm", names)
    _require_few(layout, len(worlds) * len(arms))
    if spec.baseline is not None and spec.baseline not in names:
        raise HayekError(f"baseline: {unknown('arm', spec.baseline, names)}")

    cells: list[Cell] = []
    for label, table in worlds.items():
        with within(f"world {quoted(label)}"):
            place = shaped(WorldSpec, table)
            place = attrs.evolve(place, world=place.world or label)
            own = layout.cells(label, place, [a for a in arms if not a.spec.worlds or label in a.spec.worlds])
            _require_used(place.settings, own)
            cells += own
        _require_few(layout, len(cells))
    _require_distinct("arm", [*names, *dict.fromkeys(cell.arm for cell in cells if cell.control)])
    _require_used(spec.settings, cells)
    if layout.allowance:
        with within("tuning"):
            _require_tuned(layout.allowance, cells)
    _require_different(cells)
    return cells


def _require_few(layout: Layout, cells: int) -> None:
    runs = len(layout.seeds) + (layout.allowance.runs if layout.allowance else 0)
    if cells > MAX_CELLS or cells * runs > MAX_RUNS:
        raise HayekError(TOO_MANY)


def _require_different(cells: list[Cell]) -> None:
    """Twins would pass one training off as two. A baseline that is not trained only gets a caution."""
    for first, twin in twins(cells):
        if twin.settings.learner.learns or first.world != twin.world:
            one, other = (f"{quoted(each.arm)} in {quoted(each.world)}" for each in (first, twin))
            raise HayekError(f"the arms {one} and {other} have the same configuration; change or remove one")


def _require_used(table: Table, cells: list[Cell]) -> None:
    """A common setting need not apply to every arm, but one that applies to none is a slip."""
    for key, value in dotted(table).items():
        if not any(cell.settings.has(key) for cell in cells):
            with within("settings"):
                cells[0].settings.revised({key: value})


def _require_tuned(allowance: Allowance, cells: list[Cell]) -> None:
    free = {key for cell in cells for key in ranges_of(cell.settings)} if allowance.only else set()
    for name in allowance.only:
        if not any(reaches(name, key) for key in free):
            if any(cell.settings.has(name) for cell in cells):
                raise HayekError(f"only: `{name}` declares no range, or is held at one value")
            raise HayekError(f"only: {unknown('setting', name, (key.rpartition('.')[2] for key in free))}")
    if not any(cell.search for cell in cells):
        raise HayekError("there is nothing to tune: no arm learns and has a setting with a range left free")


def _omissions(layout: Layout, cells: list[Cell]) -> Iterator[str]:
    present = {cell.control.label for cell in cells if cell.control}
    for (label, arm, cause), worlds in layout.omitted.items():
        if label not in present:
            raise HayekError(f"the control '{label}' applies to no arm. As for {quoted(arm)}, {cause}")
        where = f" in {listed(worlds)}" * (len(worlds) < len(layout.spec.worlds))
        yield f"{arm} has no control '{label}'{where}: {cause}."
