"""Looks an agent's forebears up in the run that its file belongs to."""

from contextlib import suppress
from pathlib import Path

import attrs

from hayek.core.ancestry import GIVEN, Birth, birth_of, line_of
from hayek.core.errors import HayekError
from hayek.core.population import Agent
from hayek.lab.populations.loading import BEST
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.runs.checkpoint import Checkpoint, read_checkpoint
from hayek.lab.runs.earlier import SHELF
from hayek.lab.runs.folder import LIVE, SETTINGS, STATE
from hayek.lab.runs.settings_file import read_settings
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import History

UNRECORDED = "not recorded"


def run_of(snapshot: Snapshot) -> Path | None:
    """The folder of the run that wrote this file. Any other file there may have come from anywhere."""
    source = Path(snapshot.source)
    folder = source.parent if source.name in (BEST, LIVE) else source.resolve().parent.parent
    own = source.name in (BEST, LIVE) or source.resolve().parent.name == SHELF
    return folder if own and source.is_file() and (folder / SETTINGS).exists() else None


def living_births(settings: Settings, history: History) -> list[Birth]:
    """They are in the learner's memory, so a copy of it is asked."""
    if history.memory is None or settings.learner.notation is not None:
        return history.inherited
    empty = Snapshot.empty(settings)
    population = read_population(history.population, "the checkpoint", empty).population
    learner = settings.learner(
        attrs.evolve(empty.setup, compiled=False), "asking", population, history.memory
    )
    learner.inherit(history.inherited)
    return learner.ancestry()


def recorded_births(snapshot: Snapshot, state: Checkpoint, folder: Path) -> dict[int, Birth]:
    """Each learner numbers its agents afresh, so only a record that knows some of these is of any use."""
    leader, ages = state.leader, {(agent.id, agent.born) for agent in snapshot.agents}
    records = [leader.ancestry, leader.inherited]
    if Path(snapshot.source).name != BEST:
        records.append(living_births(read_settings(state.settings, SETTINGS, folder), leader))
    known, record = max(
        ((sum((birth.id, birth.born) in ages for birth in own), own) for own in records),
        key=lambda pair: pair[0],
    )
    return {birth.id: birth for birth in record if known}


def births_of(snapshot: Snapshot) -> dict[int, Birth]:
    """By id: its agents' births, and as many of their forebears' as are known."""
    folder = run_of(snapshot)
    births: dict[int, Birth] = {}
    with suppress(OSError, HayekError):  # a population opens without its checkpoint
        births = recorded_births(snapshot, read_checkpoint(folder / STATE)[0], folder) if folder else {}
    return births | {agent.id: _birth(snapshot, births, agent) for agent in snapshot.agents}


def _birth(snapshot: Snapshot, births: dict[int, Birth], agent: Agent) -> Birth:
    text = snapshot.setup.language(agent.language).format(agent.program)
    birth = birth_of(births, agent.id, agent.born, text)
    if birth.edit == GIVEN and (agent.source or agent.parent or agent.id not in births):
        return attrs.evolve(birth, forebear=agent.source or agent.parent, edit=UNRECORDED)
    return birth


def ancestry_of(snapshot: Snapshot, agent: Agent) -> list[Birth]:
    """From that agent back."""
    return list(line_of(births_of(snapshot), agent.id))
