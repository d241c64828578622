"""The page's list of agents, and the links that lead to them."""

import re
from collections.abc import Container, Iterator

from attrs import frozen
from markupsafe import Markup, escape

from hayek.core.ancestry import line_of
from hayek.core.population import SEED, Agent
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.runs.ancestry import UNRECORDED, births_of
from hayek.lab.study.findings import Explanation, Importance
from hayek.lab.study.firing import RuleCensus, RuleRole

MENTION = re.compile(r"(?<=\b[Aa]gent )\d{1,18}\b|(?<=\b(?:parent|source)=)\d{1,18}\b")


@frozen
class Entry:
    agent: Agent
    text: str
    role: str
    #: None if it won nothing.
    rank: Importance | None
    #: Its rules, if it has several and any fired.
    rules: list[RuleRole]
    #: Where it came from, if that is known.
    descent: str


def entries(snapshot: Snapshot, found: Explanation | None, census: RuleCensus | None) -> Iterator[Entry]:
    """The most important first."""
    ranks, births = {each.id: each for each in found.ranking} if found else {}, births_of(snapshot)
    agents = {agent.id: agent for agent in snapshot.agents}
    for agent in map(agents.__getitem__, dict.fromkeys([*ranks, *agents])):
        rank, line, descent = ranks.get(agent.id), list(line_of(births, agent.id)), ""
        if line[0].edit != UNRECORDED:
            steps = sum(1 + birth.skipped for birth in line)
            source = "Seed" if line[0].forebear == SEED else f"agent {line[0].forebear}"
            depth = f", {steps} generations from Seed" * (steps > 1 and line[-1].forebear == SEED)
            descent = f"made from {source} ({line[0].edit}){depth}"
        rules = census.of(agent) if census and rank else []
        role = rank.role if rank else "idle" if found else ""
        yield Entry(agent, write_agent(snapshot, agent), role, rank, rules * (len(rules) > 1), descent)


def linked(ids: Container[int], text: object) -> Markup:
    """Escapes the text, and makes a link of each living agent that it names."""
    return Markup(MENTION.sub(lambda found: link(ids, int(found[0]), found[0]), str(escape(text))))


def link(ids: Container[int], number: int, label: str = "") -> Markup:
    form = Markup('<a href="#agent-{0}">{1}</a>' if number in ids else "{1}")
    return form.format(number, label or number)
