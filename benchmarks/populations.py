"""Large populations of evolved agents, for timing."""

from itertools import cycle
from pathlib import Path
from typing import cast

import attrs

import hayek
from hayek.lab.populations.reading import read_population

EXAMPLES = Path(__file__).parents[1] / "examples"
#: The fourth step of examples/experiments/ablation.toml.
RECORDS = {"ties": "record", "splice": 0, "reach": 1.2, "skew": 1, "idle": 0}
BROODY = {"max_size": 20, "breeding": "steady", "stakes": "credit", "births": 20}


def evolved(language: str, count: int) -> hayek.Snapshot:
    """Trains the example on, and gathers agents that outlived their first win, until it has `count`."""
    snapshot = hayek.load(EXAMPLES / f"{language}.hayek")
    start = hayek.Snapshot.empty(snapshot.settings.revised(BROODY))
    population = read_population(hayek.show(snapshot), "the example", start).population
    learner = start.settings.learner(start.setup, "benchmark", population)
    agents = {agent.program: agent for agent in population.agents}
    while len(agents) < count:
        for _ in range(200):
            learner.train()
        agents |= {agent.program: agent for agent in learner.population().agents if not agent.newborn}
    return start.holding(population).with_agents(list(agents.values())[:count])


def repeated(snapshot: hayek.Snapshot, count: int) -> hayek.Snapshot:
    numbered = zip(range(1, count + 1), cycle(snapshot.agents))
    return snapshot.with_agents(attrs.evolve(agent, id=number) for number, agent in numbered)


def trees_of(snapshot: hayek.Snapshot) -> list[tuple[hayek.Node, ...]]:
    """Each S-expression agent's actions and bid."""
    language = cast("hayek.DerivedLanguage", snapshot.setup.languages[0])
    return [language.tree(agent.program).children for agent in snapshot.agents]


def steps_of(node: hayek.Node) -> tuple[hayek.Node, ...] | None:
    return (
        node.children if node.rule.repeat else steps_of(node.children[0]) if node.name == "sequence" else None
    )


def operator_of(node: hayek.Node) -> str:
    return next(text for text in node.rule.spellings[0] if text != "(")
