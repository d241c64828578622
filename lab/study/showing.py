"""A population as text, sorted and filtered."""

from collections.abc import Callable, Iterable

from hayek.core.errors import HayekError, unknown
from hayek.core.population import Agent
from hayek.lab.notebook.shown import Text
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_population
from hayek.plugins.registry import installed

ORDERS: dict[str, Callable[[Agent], float | str]] = {
    "wealth": lambda agent: -agent.wealth,
    "wins": lambda agent: -agent.wins,
    "bid": lambda agent: -(agent.bid or 0),
    "language": lambda agent: agent.language,
    "id": lambda agent: agent.id,
}


def show(
    run: Source,
    *,
    sort: str | None = None,
    top: int | None = None,
    language: str | None = None,
    ids: Iterable[int] = (),
    min_wealth: float = 0,
    min_wins: int = 0,
) -> str:
    """The text is itself a population file. `top` takes the first few: the richest, unless sorted."""
    snapshot = load(run)
    agents = [find_agent(snapshot, number) for number in dict.fromkeys(ids)] or list(snapshot.agents)
    agents = [agent for agent in agents if agent.wealth >= min_wealth and agent.wins >= min_wins]
    if language is not None:
        name = installed().find("language", language).name
        agents = [agent for agent in agents if agent.language == name]
    if top is not None and top < 0:
        raise HayekError(f"top must be 0 or more, not {top}")
    if sort or top is not None:
        if (order := (sort or "wealth").lower()) not in ORDERS:
            raise HayekError(unknown("order", order, ORDERS))
        agents.sort(key=ORDERS[order])
    return Text(write_population(snapshot.with_agents(agents[:top])))


def without(run: Source, *ids: int) -> Snapshot:
    """The population with these agents left out. It can stand wherever a run can."""
    snapshot = load(run)
    leaving = {find_agent(snapshot, number).id for number in ids}
    return snapshot.with_agents(agent for agent in snapshot.agents if agent.id not in leaving)


def find_agent(snapshot: Snapshot, number: int) -> Agent:
    for agent in snapshot.agents:
        if agent.id == number:
            return agent
    raise HayekError(f"{snapshot.source} has no agent {number}")
