"""Takes what a person changed in a run's files into its checkpoint."""

import logging
from functools import cache
from itertools import count

import attrs

from hayek.core.errors import HayekError
from hayek.core.files import read_text, write_text
from hayek.core.population import NO_NOTES, Population
from hayek.lab.evaluation import require_unseen
from hayek.lab.populations.loading import BEST, load
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_readable
from hayek.lab.runs.checkpoint import write_checkpoint
from hayek.lab.runs.folder import LIVE, SETTINGS, STATE, Folder
from hayek.lab.runs.settings_file import read_settings, write_settings
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import History
from hayek.lab.training.life import Life

log = logging.getLogger(__name__)


def adopt_edits(folder: Folder) -> None:
    """An edited population is trained on, and restarts return to it. A faulty edit changes nothing."""
    edits, state = folder.edits(), folder.state
    if not edits:
        return
    before, earlier = folder.editable(), folder.settings
    written = _edited_settings(folder) if SETTINGS in edits else earlier
    settings = written
    for name in sorted(edits.keys() - {SETTINGS}):
        settings = _agreeing(settings, load(folder.path / name))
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
        race = attrs.evolve(history.race, recipes=history.race.recipes.after_edit(earlier, settings))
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
    start = restated(live or state.start)
    _keep_copies(folder, edits)
    state.settings = edits.get(SETTINGS, state.settings) if settings == written else write_settings(settings)
    state.start = start
    folder.disown(edits)
    folder.save(attempts)


def _edited_settings(folder: Folder) -> Settings:
    settings = read_settings(read_text(folder.path / SETTINGS), str(folder.path / SETTINGS), folder.path)
    if settings.training.attempts != len(folder.state.attempts):
        raise HayekError(
            f"{SETTINGS}: a run keeps its number of attempts; `hayek train --from` can change it"
        )
    return settings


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


def _agreeing(settings: Settings, snapshot: Snapshot) -> Settings:
    """Adds the languages of pasted agents."""
    own = snapshot.settings
    wider = settings.including(own.languages)
    for section in own.plugins:
        if section not in settings.sections and section[0] == "language":
            wider = wider.changing(section, snapshot.recorded(section))
        elif section not in settings.sections or wider.changing(section, snapshot.recorded(section)) != wider:
            raise HayekError(
                f"{snapshot.source} and {SETTINGS} disagree on the {' '.join(section)}; "
                f"make them agree, or start a new run with `hayek train --from {snapshot.source}`"
            )
    return wider


def _keep_copies(folder: Folder, edits: dict[str, str]) -> None:
    """The checkpoint holds every attempt, so the folder `before` is itself a run that can be resumed."""
    shelf = next(path for number in count(1) if not (path := folder.path / "edits" / str(number)).exists())
    (shelf / "before").mkdir(parents=True)
    write_checkpoint(shelf / "before" / STATE, folder.state, {})
    for name, text in folder.editable().items():
        write_text(shelf / name.replace(".", ".before."), text)
    for name, text in edits.items():
        write_text(shelf / name, text)
        log.info(
            "using your edits to %s; a copy, and the run as it was, stay in %s", folder.path / name, shelf
        )
