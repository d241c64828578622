"""Starting a run, resuming it, and reading what it found."""

import logging
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs
lazy from gymnasium import Env

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, read_text
from hayek.lab.evaluation import require_unseen
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_readable
from hayek.lab.runs.checkpoint import Checkpoint, read_checkpoint
from hayek.lab.runs.edit_counts import edit_totals
from hayek.lab.runs.edits import adopt_edits
from hayek.lab.runs.folder import SETTINGS, STATE, Folder
from hayek.lab.runs.history import Aftermath, aftermath, note_resumption, note_start
from hayek.lab.runs.settings_file import read_settings, write_settings
from hayek.lab.settings import DEFAULT_LEARNER, DEFAULT_WORLD, GIVEN, TRAINING, Named, Settings
from hayek.lab.training.attempt import History
from hayek.lab.training.budget import DEFAULT_SECONDS, Budget, Spent
from hayek.lab.training.diagnosis import diagnose
from hayek.lab.training.loop import Watcher, spend
from hayek.lab.training.recipes import PLAIN, Recipes
from hayek.lab.training.validation import Score
from hayek.plugins.registry import as_world

log = logging.getLogger(__name__)


@attrs.frozen
class Run(os.PathLike[str], Shown):
    """A run's folder. It can stand wherever a path can."""

    path: Path = attrs.field(converter=Path)

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def best(self) -> Snapshot:
        return load(self.path)

    @property
    def score(self) -> Score | None:
        """The best population's validation. It chose that population, so `evaluate` is the fair figure."""
        leader = self._state.leader
        return None if leader.stale else leader.score

    @property
    def spent(self) -> Spent:
        return self._state.spent

    @property
    def metrics(self) -> list[dict[str, float]]:
        return [row for history in self._state.attempts for row in history.metrics]

    @property
    def edits(self) -> list[dict[str, str | int]]:
        """A row for each edit that was used: its `language`, `edit`, `children` and `survivors`."""
        state = self._state
        return edit_totals(read_settings(state.settings, SETTINGS, self.path), state.attempts)

    @property
    def recipe(self) -> str | None:
        """The one that bred the best population, if there was a choice."""
        leader = self._state.leader
        return leader.recipe if leader.race.recipes.values.keys() - {PLAIN} else None

    @property
    def diagnosis(self) -> str:
        """If training has not taken off: what was seen, and what to try."""
        score = self.score
        return diagnose(score, [history.metrics for history in self._state.attempts]) if score else ""

    @property
    def aftermath(self) -> Aftermath | None:
        """What has become of the population that training was last given, if it ever was."""
        return aftermath(self._state, self.path)

    @property
    def _state(self) -> Checkpoint:
        return read_checkpoint(self.path / STATE)[0]


def train(
    world: Named | Env[Any, Any] | None = None,
    language: Named | Iterable[Named] = (),
    *,
    learner: Named | None = None,
    preset: Pathlike | None = None,
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    cpu_seconds: float | None = None,
    instances: int | None = None,
    attempts: int | None = None,
    jobs: int = 1,
    start: Source | None = None,
    out: Pathlike | None = None,
    watch: Watcher | None = None,
) -> Run:
    """Trains from random code, or from the population `start`, into the new folder `out`."""
    budget = Budget.given(seconds=seconds, cpu_seconds=cpu_seconds, instances=instances)
    budget = budget or Budget("seconds", DEFAULT_SECONDS)
    languages = [language] if isinstance(language, str | type) else list(language)
    world, given = as_world(world)
    origin = None if start is None else load(start)
    if origin is None:
        chosen = Settings.of(world or DEFAULT_WORLD, languages, learner or DEFAULT_LEARNER)
    else:
        chosen = _inherited(origin, start).including(languages, learner)
        chosen.check_plugins()
        if world and Settings.of(world).world is not chosen.world:
            raise HayekError(f"{origin.source} is a population of the {chosen.world.name} world")

    # Under a clock, an idle core would be lost. Under any other budget, jobs must not change the result.
    if budget.measure == "seconds" and jobs > chosen.training.attempts:
        chosen = chosen.changing(TRAINING, {"attempts": jobs}, "one for each job")
    if origin and origin.agents:
        chosen = chosen.changing(TRAINING, {"race": ""}, "off, for a given population")
    if preset:
        chosen = chosen.changing(TRAINING, {"race": ""}, "off, under a preset").with_preset(preset)
    chosen = chosen.revised(given).revised(settings or {})
    flags = {"seed": seed, "attempts": attempts}
    chosen = chosen.changing(
        TRAINING, {name: flags[name] for name in flags if flags[name] is not None}, GIVEN
    )
    chosen.warn_of_bare_names()

    recipes = Recipes.of(chosen)
    text = _first_population(chosen, recipes, origin)
    histories = [History.opening(number, text, recipes) for number in range(chosen.training.attempts)]
    state = Checkpoint(write_settings(chosen), text, budget, Spent(), histories)
    if origin and origin.agents:
        note_start(state, origin)
    read_settings(state.settings, SETTINGS)  # while there is still nothing to lose
    jobs, path = _checked(jobs), _new_folder(chosen) if out is None else Path(out)
    with Folder.create(path, state) as folder:
        log.info("training in %s%s", path, f", from {origin.source}" if origin else "")
        spend(folder, jobs, watch)
    return Run(path)


def resume(
    run: Pathlike,
    *,
    settings: Mapping[str, object] | None = None,
    seconds: float | None = None,
    cpu_seconds: float | None = None,
    instances: int | None = None,
    jobs: int = 1,
    watch: Watcher | None = None,
) -> Run:
    """Trains that much more. With no budget, it spends what is left of the last one.

    `settings` count as edits to its settings.toml.
    """
    more, jobs = Budget.given(seconds=seconds, cpu_seconds=cpu_seconds, instances=instances), _checked(jobs)
    with Folder.open(Path(run)) as folder:
        before, edits = attrs.evolve(folder.state), folder.edits()
        adopt_edits(folder, settings)
        state = folder.state
        note_resumption(state, folder.settings, before, edits)
        if more:
            state.budget = more.after(state.spent)
        elif state.budget.used(state.spent) >= state.budget.amount:
            log.warning("the budget is spent; give --seconds or --instances to train more")
        folder.save(state.attempts)
        log.info("resuming %s after %d instances", folder.path, state.spent.instances)
        spend(folder, jobs, watch)
    return Run(Path(run))


def _checked(jobs: int) -> int:
    if jobs < 1:
        raise HayekError(f"jobs must be 1 or more, not {jobs}")
    return jobs


def _inherited(origin: Snapshot, start: Source | None) -> Settings:
    """A run hands on all its settings, and its winning recipe. Its population's header has the last word."""
    if not isinstance(start, str | os.PathLike) or not (path := Path(start) / SETTINGS).exists():
        return origin.settings
    settings, own = read_settings(read_text(path), str(path), path.parent), origin.settings
    if (settings.world, settings.learner) != (own.world, own.learner):
        return own
    settings = settings.including(own.languages)
    for section in own.plugins:
        settings = settings.changing(section, origin.recorded(section))
    with suppress(OSError, HayekError):  # starting anew is the cure for a damaged checkpoint
        state = read_checkpoint(path.parent / STATE)[0]
        saved, winner = read_settings(state.settings, SETTINGS, path.parent), state.leader
        if origin.agents:
            return winner.race.recipes.after_edit(saved, settings).applied(winner.recipe, settings)
    return settings


def _first_population(settings: Settings, recipes: Recipes, origin: Snapshot | None) -> str:
    start = Snapshot.empty(settings)
    if origin is not None:
        if origin.agents:
            require_unseen(origin.settings, settings)
        # Read again, since the settings may have changed the world's words.
        source = f"{origin.source} (formatted, under the new settings)"
        start = read_population(write_readable(origin), source, start)
    for name in recipes.values or [PLAIN]:
        settings.learner.vet(recipes.setup(name, settings, start.setup), start.population)
    return write_readable(start)


def _new_folder(settings: Settings) -> Path:
    """Making it is what claims it, so that two runs started at once cannot take the same."""
    stem = "-".join([settings.world.name, *(language.name for language in settings.languages)])
    Path("runs").mkdir(exist_ok=True)
    number = 1
    while True:
        with suppress(FileExistsError):
            (path := Path("runs", f"{stem}-{number}")).mkdir()
            return path
        number += 1
