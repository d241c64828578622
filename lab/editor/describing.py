"""What an editor says of a word, a setting or an agent, in Markdown."""

import inspect
import re
from typing import Any

import attrs

from hayek.core.language import Language
from hayek.core.population import SEED, Agent
from hayek.core.recognising import Recogniser
from hayek.lab.editor.document import Document
from hayek.lab.editor.glossary import MOST_LISTED, Role, glossary
from hayek.lab.editor.highlighting import Span, recogniser_of, spans
from hayek.lab.editor.markdown import escaped, fenced
from hayek.lab.populations.layout import Entry
from hayek.lab.populations.lines import EXAMPLES
from hayek.plugins.hookspecs import KINDS
from hayek.plugins.registry import installed

MOST_PLAIN = 4000  # characters of a program that hovering simplifies

#: The settings on an agent's line and on the line `progress`.
FIELDS = {
    "bid": "Its bid, in a language with fixed bids. Without one it bids 0 until training prices it.",
    "wealth": "Its money. No bid can be higher.",
    "wins": "How many auctions it has won.",
    "parent": "The agent that paid its stake, and shares its profit.",
    "source": "The agent whose variant it is, if that is not its parent.",
    "holders": "The agents that hold rights in its program, such as 12/7.",
    "born": "The instance in which it was born.",
    "stake": "What it was born with. It dies when it has less.",
    "record": "How often a higher bid followed its wins: after it raised the bid / after it did not.",
    "newborn": "It has yet to win. It bids only in training.",
    "pinned": "It cannot die, and pruning leaves it alone.",
    "merged": "It is one instance's winners, joined. It bids only in a first auction.",
    "level": "How far training had come: the size that it deals, in most worlds.",
    "endowment": "What a newborn is given, and the wealth of an agent whose line does not say.",
    "scene": "How a world that moves by itself stood at the end of training.",
}
RELATIVES = ("parent", "source", "holders")


def hover(document: Document, line: int, column: int) -> tuple[Span, str] | None:
    span = next((own for own in spans(document, line) if own.start <= column < own.stop), None)
    if not span or span.role is Role.COMMENT or not (entry := document.entry_at(line)):
        return None
    word = document.lines[line][span.start : span.stop]
    if entry.number == line + 1:
        text = _of_envelope(document, entry, span, word, column)
    else:
        language = document.language_of(entry)
        text = of_word(language, recogniser_of(language, entry), word, span.role) if language else ""
    return (span, text) if text else None


def relative_at(document: Document, line: int, column: int) -> int | None:
    """The id under the cursor, in a setting such as `parent=12`."""
    code = document.code(line)
    for setting in re.finditer(rf"\b(?:{'|'.join(RELATIVES)})\s*=\s*[0-9/]+", code, re.IGNORECASE):
        for number in re.compile("[0-9]{1,15}").finditer(code, *setting.span()):
            if number.start() <= column < number.end():
                return int(number[0])
    return None


def _of_envelope(document: Document, entry: Entry, span: Span, word: str, column: int) -> str:
    keyword, *rest = entry.line.lower().split()
    if (number := relative_at(document, entry.number - 1, column)) is not None:
        if number in document.agents:
            return _of_agent(document, document.agents[number][1], quoting=True)
        return (
            "Seed, which founds every economy." if number == SEED else f"Agent {number} is not in this file."
        )
    if span.role is Role.PLUGIN:
        return of_plugin("language" if keyword == "agent" else keyword, word.lower())
    if span.role is Role.SETTING and keyword in ("agent", "progress"):
        return FIELDS.get(word.lower(), "")
    if span.role is Role.SETTING:
        field = options_of(keyword, rest[0]).get(word.lower().replace("-", "_"))
        return of_option(field) if field else ""
    agent = next((agent for own, agent in document.agents.values() if own is entry), None)
    if agent:
        return _of_agent(document, agent)
    return fenced(EXAMPLES[keyword]) if span.role is Role.KEYWORD else ""


def _plugin(kind: str, name: str) -> Any:
    return next(
        (own.plugin for own in installed().offers if (own.kind, own.plugin.name) == (kind, name)), None
    )


def of_plugin(kind: str, name: str) -> str:
    plugin = _plugin(kind, name)
    return escaped(inspect.getdoc(plugin) or "") if plugin else ""


def options_of(kind: str, name: str) -> dict[str, attrs.Attribute[Any]]:
    """Those that a header may give."""
    plugin = _plugin(kind, name) if kind in KINDS else None
    fields = attrs.fields(plugin.Options) if plugin else ()
    return {field.name: field for field in fields if kind != "learner" or field.metadata.get("decisive")}


def of_option(field: attrs.Attribute[Any]) -> str:
    choices = f" One of: {', '.join(own)}." if (own := field.metadata.get("choices")) else ""
    return f"{field.metadata.get('doc', '')}{choices}"


def of_word(language: Language[Any], recogniser: Recogniser, text: str, role: Role | None) -> str:
    terms = glossary(language)
    if role in (Role.ACTION, Role.SENSE, Role.CONSTANT):
        term = terms.get(text.lower()) or terms.get(text.lower().removeprefix("'"))
        return term.doc if term else ""
    uses = recogniser.uses(text) if role in (Role.KEYWORD, Role.OPERATOR) else []
    return fenced("\n".join(uses[:MOST_LISTED])) if uses else ""


def _of_agent(document: Document, agent: Agent, quoting: bool = False) -> str:
    others = [other for _, other in document.agents.values()]

    def ranked(name: str) -> str:
        values = [value for other in others if (value := getattr(other, name)) is not None]
        place = 1 + sum(value > getattr(agent, name) for value in values)
        return f"{name} {getattr(agent, name):,.6g} (rank {place} of {len(values)})"

    facts = [ranked(name) for name in ("bid", "wealth", "wins") if getattr(agent, name) is not None]
    if agent.born:
        parent = f"agent {agent.parent}" if agent.parent != SEED else "Seed"
        facts.append(f"born in instance {agent.born:,}, of {parent}")
    if children := [str(other.id) for other in others if agent.id in (other.parent, other.source)]:
        facts.append(
            f"offspring here: {', '.join(children[:MOST_LISTED])}{', ...' * (len(children) > MOST_LISTED)}"
        )
    parts = [f"**agent {agent.id}**, {escaped(agent.language)}", "\n".join(f"- {fact}" for fact in facts)]
    language = document.language_of(document.agents[agent.id][0])
    if language and len(text := language.format(agent.program)) <= MOST_PLAIN:
        plain = language.format(language.simplify(agent.program))
        parts += [fenced(text)] * quoting + ["Simplified:", fenced(plain)] * (plain != text)
    return "\n\n".join(parts)
