"""Takes what a person changed in a run's files into its checkpoint."""

import logging
from collections.abc import Mapping
from functools import cache, reduce
from itertools import count
from pathlib import Path

import attrs

from hayek.core.errors import Fault, HayekError, TextError
from hayek.core.files import read_text, write_text
from hayek.core.population import NO_NOTES, Population
from hayek.lab.evaluation import require_unseen
from hayek.lab.populations.doubts import doubts
from hayek.lab.populations.loading import BEST
from hayek.lab.populations.reading import Reading, read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_readable
from hayek.lab.runs.checkpoint import Checkpoint, write_checkpoint
from hayek.lab.runs.folder import LIVE, SETTINGS, STATE, Folder
from hayek.lab.runs.settings_file import line_of, read_settings, rewrite_settings
from hayek.lab.settings import TRAINING, Section, Settings
from hayek.lab.training.attempt import History
from hayek.lab.training.life import Life
from hayek.lab.training.recipes import Recipes

log = logging.getLogger(__name__)


def adopt_edits(folder: Folder, changes: Mapping[str, object] | None = None) -> None:
    """An edited population is trained on, and restarts return to it. A faulty edit changes nothing.

    `changes` are settings, which count as edits to settings.toml.
    """
    edits, state = folder.edits(), folder.state
    if not edits and not changes:
        return
    new = edited(folder, edits, changes or {})
    for name in edits.keys() - {SETTINGS}:
        if found := doubts(reading := _read(folder.path / name)):
            log.warning("%s", TextError(found, reading.text, reading.source))
    _keep_copies(folder, edits)
    state.settings, state.start = new.settings, new.start
    folder.disown(edits)
    folder.save(new.attempts)


def edited(folder: Folder, edits: dict[str, str], changes: Mapping[str, object]) -> Checkpoint:
    """The checkpoint with the edits in it. It writes nothing."""
    state, before, earlier = folder.state, folder.editable(), folder.settings
    text, settings, given = _new_settings(folder, edits, changes)
    empty = Snapshot.empty(settings)

    @cache
    def read(text: str) -> Population:
        return read_population(text, f"the population saved in {folder.path}", empty).population

    if state.spent.instances or read(state.start).agents:
        require_unseen(earlier, settings)
    pairs = {name: (read(before[name]), read(edits[name])) for name in (BEST, LIVE) if name in edits}
    changed = {name: edits[name] for name, (old, new) in pairs.items() if _bare(old) != _bare(new)}

    @cache
    def restated(text: str) -> str:
        population = read(text)
        for name in pairs:
            population = population if name in changed else _annotated(population, *pairs[name])
        return write_readable(empty.holding(population))

    live = changed.get(LIVE) or changed.get(BEST)
    attempts = []
    for history in state.attempts:
        recipes = history.race.recipes.after_edit(earlier, settings)
        firm = {*recipes.firm, *(".".join([*section, name]) for section, name in given)}
        race = attrs.evolve(history.race, recipes=attrs.evolve(recipes, firm=sorted(firm)))
        if live:
            race = attrs.evolve(race, on=False, leader=None, queue=[])
        elif race.leader:
            race.leader = attrs.evolve(race.leader, population=restated(race.leader.population))
        history = attrs.evolve(history, race=race)
        if live:
            recipe = state.leader.life.recipe if LIVE in changed else state.leader.recipe
            history = attrs.evolve(history, life=Life(history.life.number, recipe=recipe))
            history = _transplanted(history, live, read(live).level == read(history.population).level)
        if BEST in changed:
            history = attrs.evolve(history, best=changed[BEST], score=None)
        stale = history.stale or settings != earlier
        attempts.append(
            attrs.evolve(
                history, population=restated(history.population), best=restated(history.best), stale=stale
            )
        )
    if settings != earlier:
        vet_settings(settings)
    return attrs.evolve(state, settings=text, start=restated(live or state.start), attempts=attempts)


def vet_settings(settings: Settings) -> None:
    """Raises what training under them would."""
    Recipes.of(settings)
    settings.learner.vet(settings.setup(), Population())


def _new_settings(
    folder: Folder, edits: dict[str, str], changes: Mapping[str, object]
) -> tuple[str, Settings, list[tuple[Section, str]]]:
    """The new text of settings.toml, what it says, and which of the settings `changes` gave."""
    path = folder.path / SETTINGS
    text = read_text(path) if SETTINGS in edits else folder.state.settings
    settings = read_settings(text, str(path), folder.path)
    readings = [_read(folder.path / name) for name in sorted(edits.keys() - {SETTINGS})]
    wider = reduce(_with_languages, (reading.snapshot for reading in readings), settings)
    given = list(attrs.evolve(wider, origins={}).revised(changes).origins)
    new = wider.revised(changes)
    if new.training.attempts != len(folder.state.attempts):
        cause = "a run keeps its number of attempts; `hayek train --from` can change it"
        if new.training.attempts != settings.training.attempts:
            raise HayekError(cause)
        raise TextError([Fault(line_of(text, *TRAINING, "attempts"), 1, cause)], text, str(path))
    for reading in readings:
        _require_agreement(reading, new, folder.settings)
    return text if new == settings and not given else rewrite_settings(text, new, given), new, given


def _read(path: Path) -> Reading:
    return Reading(read_text(path), str(path), folder=path.parent)


def _transplanted(history: History, population: str, same_level: bool) -> History:
    """At another level, the learner's records of its lessons would drag the newcomers back to the old one."""
    history = attrs.evolve(history, population=population)
    work = history.metrics[-1]["work"] if history.metrics else 0
    return history if same_level else attrs.evolve(history, memory=None, earlier_work=work)


def _bare(population: Population) -> Population:
    agents = sorted((attrs.evolve(agent, notes=NO_NOTES) for agent in population.agents), key=lambda a: a.id)
    return attrs.evolve(population, agents=tuple(agents), header=NO_NOTES, footer=())


def _annotated(population: Population, old: Population, new: Population) -> Population:
    """Gives `population` the comments that changed from `old` to `new`, on those agents that it has too."""
    notes = {agent.id: agent.notes for agent in old.agents}
    noted = {agent.id: agent for agent in new.agents if agent.notes != notes[agent.id]}
    agents = tuple(
        attrs.evolve(agent, notes=twin.notes)
        if (twin := noted.get(agent.id)) and twin.program == agent.program
        else agent
        for agent in population.agents
    )
    header = population.header if new.header == old.header else new.header
    footer = population.footer if new.footer == old.footer else new.footer
    return attrs.evolve(population, agents=agents, header=header, footer=footer)


def _with_languages(settings: Settings, snapshot: Snapshot) -> Settings:
    """Adds the languages of pasted agents."""
    own = snapshot.settings
    wider = settings.including(own.languages) if own.learner is settings.learner else settings
    for section in (own.plugins.keys() & wider.sections.keys()) - settings.sections.keys():
        wider = wider.changing(section, snapshot.recorded(section))
    return wider


def _require_agreement(reading: Reading, settings: Settings, earlier: Settings) -> None:
    """A header that still has a value of the `earlier` settings has merely not been told of the new one."""
    snapshot, faults = reading.snapshot, []
    for section in snapshot.settings.plugins:
        known = [own.sections[section] for own in (settings, earlier) if section in own.sections]
        recorded = snapshot.recorded(section).items()
        odd = [key for key, value in recorded if all(getattr(own, key) != value for own in known)]
        if odd or section not in settings.sections:
            number = next((line.number for line in reading.header if line.keyword == section[0]), 1)
            cause = (
                f"this file and {SETTINGS} disagree on the {' '.join(section)}"
                f"{f' ({", ".join(odd)})' if section in settings.sections else ''}; "
                f"make them agree, or start a new run with `hayek train --from {snapshot.source}`"
            )
            faults.append(Fault(number, 1, cause))
    if faults:
        raise TextError(faults, reading.text, reading.source)


def _keep_copies(folder: Folder, edits: dict[str, str]) -> None:
    """The checkpoint holds every attempt, so the folder `before` is itself a run that can be resumed."""
    shelf = next(path for number in count(1) if not (path := folder.path / "edits" / str(number)).exists())
    (shelf / "before").mkdir(parents=True)
    write_checkpoint(shelf / "before" / STATE, folder.state, {})
    for name, text in folder.editable().items():
        write_text(shelf / name.replace(".", ".before."), text)
    if not edits:
        log.info("changing the settings; the run as it was stays in %s", shelf)
    for name, text in edits.items():
        write_text(shelf / name, text)
        log.info(
            "using your edits to %s; a copy, and the run as it was, stay in %s", folder.path / name, shelf
        )
