"""Rewrites a population without changing how it plays."""

from typing import Any

import attrs

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, write_text
from hayek.core.population import Agent
from hayek.lab.populations.loading import Source, load, locate
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_readable


def fmt(run: Pathlike, check: bool = False) -> bool:
    """Formats a population file in place, comments kept. Says whether it changed, or under `check` would."""
    path = locate(run)
    snapshot = load(path)
    try:
        text = write_readable(snapshot, exactly=True)
    except HayekError as error:
        raise HayekError(f"{path}: {error}") from None
    changed = text.encode() != path.read_bytes()
    if changed and not check:
        write_text(path, text)
    return changed


def simplify(run: Source) -> Snapshot:
    """Folds constants, drops dead code and collects arithmetic. Every action and bid stays the same."""
    snapshot = load(run)
    language = snapshot.setup.language
    return snapshot.with_agents(
        rewritten(agent, language(agent.language).simplify(agent.program)) for agent in snapshot.agents
    )


def rewritten(agent: Agent, program: Any) -> Agent:
    """Comments inside the old program move above the agent."""
    if program == agent.program:
        return agent
    inner = [line[line.index("#") :] for line in agent.notes.body.split("\n") if "#" in line]
    notes = attrs.evolve(agent.notes, above=(*agent.notes.above, *inner), body="")
    return attrs.evolve(agent, program=program, notes=notes)
