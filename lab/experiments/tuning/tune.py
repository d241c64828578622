"""Tuning on its own. It is an experiment of two arms, so that it ends with a fair test of the result."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import attrs
lazy from gymnasium import Env

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, unused, write_text
from hayek.lab.experiments.cluster import WAIT
from hayek.lab.experiments.comparing import Watcher, carry_out, runner_for
from hayek.lab.experiments.reading import design_of
from hayek.lab.experiments.spec import TuningSpec
from hayek.lab.experiments.store import Store
from hayek.lab.experiments.tuning.preset import as_toml, write_preset
from hayek.lab.experiments.tuning.search import Trial
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import load
from hayek.lab.settings import DEFAULT_LEARNER, DEFAULT_WORLD, Named, Settings
from hayek.lab.training.budget import Budget
from hayek.plugins.registry import as_world
lazy from hayek.lab.experiments.analysis import Comparison

USUAL = TuningSpec()
DEFAULT_BUDGET = Budget("cpu_seconds", 5.0)
CHECK_SEEDS = 5


@attrs.frozen
class Tuning(os.PathLike[str], Shown):
    """The preset that tuning wrote. It can stand wherever a path can."""

    path: Path
    #: Where the trials and the report are.
    folder: Path
    trials: list[Trial] = attrs.field(repr=False)
    best: Trial = attrs.field(repr=False)
    #: The arms `untuned` and `tuned`, on seeds and instances that tuning did not see.
    check: Comparison = attrs.field(repr=False)

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def scores(self) -> dict[str, float]:
        """The mean of each arm in the check."""
        return {runs.cell.arm: fmean(runs.scores) for runs in self.check.runs if runs.scores}


def tune(
    world: Named | Env[Any, Any] | None = None,
    language: Named | Iterable[Named] = (),
    *,
    learner: Named | None = None,
    preset: Pathlike | None = None,
    settings: Mapping[str, object] | None = None,
    start: Pathlike | None = None,
    only: str | Iterable[str] = (),
    trials: int = USUAL.trials,
    seeds: int = USUAL.seeds,
    final_seeds: int = USUAL.final_seeds,
    check_seeds: int = CHECK_SEEDS,
    cpu_seconds: float | None = None,
    instances: int | None = None,
    size: int | Iterable[int] = (),
    out: Pathlike | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    wait: float = WAIT,
    watch: Watcher = lambda done, runs: None,
) -> Tuning:
    """Searches the settings that declare a range, and writes the best to the new file `out`.

    The budget is each run's. What `preset` and `settings` give is held fixed.
    """
    budget = Budget.given(cpu_seconds=cpu_seconds, instances=instances) or DEFAULT_BUDGET
    if check_seeds < 1:
        raise HayekError(f"check_seeds must be 1 or more, not {check_seeds}")
    runner, (place, given) = runner_for(jobs, scheduler, wait), as_world(world)
    languages = [language] if isinstance(language, str | type) else list(language)
    chosen, settings = _chosen(place, languages, learner, start), given | dict(settings or {})
    # A mistake is named as `train` would.
    (chosen.with_preset(preset) if preset else chosen).revised(settings)
    spoken = [name for kind, name in chosen.plugins if kind == "language"]
    path = unused(out or f"{'-'.join([chosen.world.name, *(spoken or [chosen.learner.name])])}.toml")

    arm: dict[str, object] = {"language": spoken, "learner": chosen.learner.name}
    arm |= {key: os.fspath(value) for key, value in (("preset", preset), ("start", start)) if value}
    sizes = [size] if isinstance(size, int) else list(size)
    names = [only] if isinstance(only, str) else list(only)
    table = {
        "seeds": check_seeds,
        "rules": "own",
        "budget": {budget.measure: budget.amount},
        "tuning": {"trials": trials, "seeds": seeds, "final_seeds": final_seeds, "only": names},
        "worlds": {chosen.world.name: {"sizes": sizes, "validation_sizes": sizes}},
        # Both arms race if `train` would, so that the check is against what the user has without tuning.
        "settings": ({} if preset or start else {"race": chosen.training.race}) | settings,
        "arms": [{"name": "untuned", **arm, "tune": False}, {"name": "tuned", **arm}],
    }
    text = "".join(f"{key} = {as_toml(value)}\n" for key, value in table.items())
    design = design_of(text, f"Tuning {' and '.join(spoken or [chosen.learner.name])}", Path())
    store = Store(path.with_name(f"{path.stem}.tuning"))
    found = carry_out(design, store, runner, watch)
    cell = found.design.cells[-1]
    if not cell.record:
        raise HayekError(f"no preset was written: {found.runs[-1].outcomes[1].error}")
    write_text(unused(path), write_preset(cell))
    return Tuning(path, store.path, cell.record.trials, cell.record.best, found)


def _chosen(
    world: Named | None, languages: list[Named], learner: Named | None, start: Pathlike | None
) -> Settings:
    if start is None:
        return Settings.of(world or DEFAULT_WORLD, languages, learner or DEFAULT_LEARNER)
    own = load(start).settings
    return Settings.of(world or own.world, [*own.languages, *languages], learner or own.learner)
