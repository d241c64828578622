"""What a run has been through: its earlier populations, and what became of a person's edit."""

from collections import Counter
from pathlib import Path

from attrs import evolve, frozen

from hayek.core.ancestry import Birth, forebears, line_of
from hayek.core.errors import HayekError
from hayek.core.files import Pathlike
from hayek.core.population import NO_NOTES, Agent
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.loading import BEST
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.runs.ancestry import births_of, living_births, run_of
from hayek.lab.runs.checkpoint import Checkpoint, Edit, read_checkpoint
from hayek.lab.runs.earlier import file_of
from hayek.lab.runs.folder import LIVE, SETTINGS, STATE
from hayek.lab.runs.settings_file import read_settings
from hayek.lab.settings import Settings

NAMED = 10  # agents whose fate is put into words
BEST_IS = {
    "the edit": "The best population is still the edit: training has not beaten it.",
    "earlier": "The best population is still the one from before the edit.",
    "later": "The best population is no longer the edit: training has gone on to one that validates better.",
}


@frozen
class Moment:
    """An earlier population, as it stood at one validation."""

    #: A population file, which every command can open.
    file: str
    #: How many its attempt had trained on.
    instances: int
    #: The number of its learner, which changes at a restart and in a race.
    restarts: int
    #: How far the curriculum had come.
    level: int
    #: How many it has.
    agents: int
    #: Its score then.
    validation: float


@frozen
class Fate:
    """What became of an agent that a person wrote or changed."""

    #: The agent.
    id: int
    #: Whether it is in the living population, and in the best one.
    alive: bool
    in_best: bool
    #: As it was given, and now; 0 if it has died.
    wealth: tuple[float, float]
    #: Auctions won since the edit, if it is alive.
    wins: int
    #: The living agents that have come from it since.
    descendants: int

    def __str__(self) -> str:
        wealth = "its wealth has gone from {:.6g} to {:.6g}".format(*self.wealth)
        life = f"is alive: it has won {self.wins:,} auctions, and {wealth}"
        heirs = f"{self.descendants} living descendant{'s' * (self.descendants != 1)}"
        return (
            f"Agent {self.id} {life if self.alive else 'has died'}. "
            f"It has {heirs}, and is {'' if self.in_best else 'not '}in the best population."
        )


@frozen
class Aftermath:
    """What training has made of the population that it was last given."""

    #: How many agents that had, and how many of them are alive.
    given: int
    alive: int
    #: Of the agents that were added or changed by hand.
    fates: list[Fate]
    #: Which the run's best population is: "the edit", an "earlier" one or a "later" one.
    best: str

    @property
    def lines(self) -> list[str]:
        more = len(self.fates) - NAMED
        return [
            f"Of the {self.given} agents that training was given, {self.alive} are alive.",
            *map(str, self.fates[:NAMED]),
            *[f"Of {more} more edited agents, {sum(fate.alive for fate in self.fates[NAMED:])} are alive."]
            * (more > 0),
            BEST_IS[self.best],
        ]


@frozen
class Timeline(Shown):
    """The past of the attempt that found a run's best population."""

    #: In the order of training.
    earlier: list[Moment]
    #: After how many instances the best population was kept; None if training has not made it.
    kept_at: int | None
    #: None unless training was given a population, or one was edited.
    edit: Aftermath | None


def history(run: Pathlike) -> Timeline:
    """A run's earlier populations, and what became of the latest edit."""
    folder = Path(run)
    if not (folder / STATE).exists():
        raise HayekError(f"{folder} is not a run's folder, so it has no history")
    state = read_checkpoint(folder / STATE)[0]
    leader = state.leader
    earlier = [
        Moment(str(path), each.instances, each.restarts, each.level, each.agents, each.validation)
        for each in leader.earlier
        if (path := file_of(folder, leader.number, each)).exists()
    ]
    edit = aftermath(state, folder)
    return Timeline(earlier, None if edit and edit.best == "the edit" else leader.kept_at, edit)


def aftermath(state: Checkpoint, folder: Path) -> Aftermath | None:
    if not (edit := state.edit):
        return None
    settings, leader = read_settings(state.settings, SETTINGS, folder), state.leader
    given, living, best = (_agents(text, settings) for text in (state.start, leader.population, leader.best))
    births = {birth.id: birth for birth in living_births(settings, leader)}
    lines = ([birth.id for birth in line_of(births, number)] for number in living.keys() - given.keys())
    # An agent's elder children were not made from the edit, so a line ends at the first given agent.
    heirs = Counter(next((number for number in line if number in given), None) for line in lines)

    def within(agents: dict[int, Agent], number: int) -> bool:
        return number in agents and agents[number].born == given[number].born

    fates = []
    for agent in (given[number] for number in edit.agents if number in given):
        now = living[agent.id] if within(living, agent.id) else evolve(agent, wealth=0.0)
        in_best = within(best, agent.id) and best[agent.id].program == agent.program
        facts = (agent.wealth, now.wealth), now.wins - agent.wins, heirs[agent.id]
        fates.append(Fate(agent.id, within(living, agent.id), in_best, *facts))
    if _settled(best) == _settled(given):
        which = "the edit"
    else:
        which = "later" if (leader.kept_at or 0) > edit.instances[leader.number] else "earlier"
    return Aftermath(len(given), sum(within(living, number) for number in given), fates, which)


def note_start(state: Checkpoint, origin: Snapshot) -> None:
    """A file need not show what was edited in it. Its run does, and else what training never writes."""
    births = births_of(origin)
    known = _edited_in_run(origin)
    marked = [
        a.id for a in origin.agents if a.pinned or a.notes != NO_NOTES or not (a.wins or a.born or a.stake)
    ]
    _note(state, marked if known is None else known, births)


def note_resumption(state: Checkpoint, settings: Settings, before: Checkpoint, edits: dict[str, str]) -> None:
    """`before` is the checkpoint as it was until the `edits`, by file name, were taken in."""
    leader = before.leader
    for name, text in (LIVE, leader.population), (BEST, leader.best):
        if name in edits and (old := _agents(text, settings)) != (new := _agents(edits[name], settings)):
            births = (
                living_births(settings, leader) if name == LIVE else [*leader.inherited, *leader.ancestry]
            )
            _note(state, _changed(old, new), {birth.id: birth for birth in births}, list(new))
            return


def _note(
    state: Checkpoint, edited: list[int], births: dict[int, Birth], ids: list[int] | None = None
) -> None:
    state.edit = Edit([history.instances for history in state.attempts], edited)
    inherited = list(forebears(births, births if ids is None else ids).values())
    for history in state.attempts:
        history.inherited = inherited


def _edited_in_run(origin: Snapshot) -> list[int] | None:
    folder, name = run_of(origin), Path(origin.source).name
    if not folder or name not in (BEST, LIVE):
        return None
    try:
        leader = read_checkpoint(folder / STATE)[0].leader
        saved = _agents(leader.best if name == BEST else leader.population, origin.settings)
    except HayekError, OSError:  # starting anew is the cure for a damaged checkpoint
        return None
    return _changed(saved, {agent.id: evolve(agent, notes=NO_NOTES) for agent in origin.agents})


def _agents(text: str, settings: Settings) -> dict[int, Agent]:
    """By id, without their comments."""
    agents = read_population(text, "the checkpoint", Snapshot.empty(settings)).agents
    return {agent.id: evolve(agent, notes=NO_NOTES) for agent in agents}


def _changed(old: dict[int, Agent], new: dict[int, Agent]) -> list[int]:
    return [number for number, agent in new.items() if old.get(number) != agent]


def _settled(agents: dict[int, Agent]) -> dict[int, Agent]:
    return {number: agent for number, agent in agents.items() if not agent.newborn}
