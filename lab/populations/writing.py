"""A population to text that reads back exactly."""

import json
import re
from itertools import zip_longest
from textwrap import indent

import attrs

from hayek.core.errors import HayekError, TextError
from hayek.core.files import MAX_BYTES
from hayek.core.population import Agent
from hayek.lab.migrations import FORMAT
from hayek.lab.populations.lines import AGENT_FIELDS
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Section

NO_RULES = "extra_rules", ""
_OMITTED = {field.name: field.default for field in attrs.fields(Agent)}


def write_population(snapshot: Snapshot) -> str:
    population = snapshot.population
    header = [*population.header.above, f"format {FORMAT}"]
    header += [_plugin_line(snapshot, section) for section in snapshot.settings.plugins]
    if population.level != 1 or population.endowment or population.scene:
        scene = f" scene={_value(population.scene)}" if population.scene else ""
        header.append(f"progress level={population.level} endowment={_value(population.endowment)}{scene}")
    blocks = ["\n".join(header), *(write_agent(snapshot, agent) for agent in population.agents)]
    if population.footer:
        blocks.append("\n".join(population.footer))
    return "\n\n".join(blocks) + "\n"


def write_readable(snapshot: Snapshot, exactly: bool = False) -> str:
    """Text for a file, which has been read back. Unless `exactly`, programs need only print the same."""
    text = write_population(snapshot)
    try:
        if len(text.encode()) > MAX_BYTES:
            raise HayekError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
        found = read_population(text, "the new text", snapshot).agents
        for agent, twin in zip_longest(snapshot.agents, found):
            if not (agent and twin and _same_program(snapshot, agent, twin, exactly)):
                raise HayekError(f"agent {(agent or twin).id} reads back as another program")
    except HayekError as error:
        cause = TextError(error.faults[:1], text, error.source) if isinstance(error, TextError) else error
        raise HayekError(f"the population would not read back, so no file was replaced: {cause}") from None
    return text


def _same_program(snapshot: Snapshot, agent: Agent, twin: Agent, exactly: bool) -> bool:
    write = snapshot.setup.language(agent.language).format
    return bool(agent.program == twin.program) or (
        not exactly and write(agent.program) == write(twin.program)
    )


def write_agent(snapshot: Snapshot, agent: Agent) -> str:
    words, notes = ["agent", str(agent.id), agent.language], agent.notes
    for name in AGENT_FIELDS:
        value = getattr(agent, name)
        if value != (snapshot.default_wealth if name == "wealth" else _OMITTED[name]):
            words.append(name if value is True else f"{name}={_value(value)}")
    line = " ".join(words) + (f"  {notes.beside}" if notes.beside else "")
    body = notes.body or snapshot.setup.language(agent.language).format(agent.program)
    return "\n".join([*notes.above, line, indent(body, "  ", lambda line: bool(line.strip()))])


def _plugin_line(snapshot: Snapshot, section: Section) -> str:
    options = {key: value for key, value in snapshot.recorded(section).items() if (key, value) != NO_RULES}
    return " ".join([*section, *(f"{name}={_value(value)}" for name, value in options.items())])


def _value(value: object) -> str:
    if isinstance(value, tuple):
        return "/".join(map(_value, value))
    if isinstance(value, str):
        return value if re.fullmatch(r"[\w.,/-]+", value) else json.dumps(value, ensure_ascii=False)
    return repr(value).lower().removesuffix(".0")
