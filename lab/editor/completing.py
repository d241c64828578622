"""What may be typed next."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from hayek.core.language import Language
from hayek.core.recognising import Ahead
from hayek.core.vocabulary import Vocabulary
from hayek.lab.editor.describing import FIELDS, of_option, of_plugin, of_word, options_of
from hayek.lab.editor.document import Document
from hayek.lab.editor.glossary import Role, Term, glossary
from hayek.lab.editor.highlighting import palette
from hayek.lab.migrations import FORMAT
from hayek.lab.populations.layout import Entry
from hayek.lab.populations.lines import AGENT_FIELDS, EXAMPLES, PROGRESS_FIELDS
from hayek.plugins.hookspecs import KINDS
from hayek.plugins.registry import installed

MOST_VALUES = 200

_BEGUN = re.compile(r"(?:(?<!\w)['?$])?(?:\w[\w:'-]*)?$")


class Offer(NamedTuple):
    text: str
    role: Role
    detail: str = ""
    #: In Markdown.
    doc: str = ""


def complete(document: Document, line: int, column: int) -> tuple[int, list[Offer]]:
    """Also the column where the word that they replace begins. The editor picks those that match it."""
    code, entry = document.code(line), document.entry_at(line)
    begun = _BEGUN.search(code, max(0, column - 100), column)
    if column > len(code) or not begun:
        return column, []
    before, offers = code[: begun.start()], list[Offer]()
    own_line = entry and entry.number == line + 1
    if entry and own_line and before.strip():
        offers += _in_envelope(document, entry, before.lower())
    elif entry and not own_line and (language := document.language_of(entry)):
        above = (document.code(number) for number in range(entry.number, line))
        offers += _in_program(language, "\n".join([*above, before]))
    if not before or (not before.strip() and not offers):
        offers += (Offer(word, Role.KEYWORD, example) for word, example in EXAMPLES.items())
    return begun.start(), list({offer.text: offer for offer in offers}.values())


def _in_envelope(document: Document, entry: Entry, before: str) -> Iterator[Offer]:
    keyword, *words = before.split()
    words = words[1:] if keyword == "agent" and words and words[0].isdigit() else words
    given = set(re.findall(r"[\w-]+", " ".join(words[1:] if keyword != "progress" else words)))
    options = options_of(keyword, words[0]) if words else {}
    if keyword == "format":
        yield from [Offer(str(FORMAT), Role.NUMBER)] * (not words)
    elif keyword in (*KINDS, "agent") and not words:
        kind, empty = "language" if keyword == "agent" else keyword, document.reading.empty
        own = empty and kind == "language" and empty.settings.learner.notation
        for name in [own.name] if own else installed().names(kind):
            yield Offer(name, Role.PLUGIN, kind, of_plugin(kind, name))
    elif setting := re.search(r"([\w-]+)\s*=\s*$", before):
        if field := options.get(setting[1].replace("-", "_")):
            values = (
                ("true", "false") if isinstance(field.default, bool) else field.metadata.get("choices", ())
            )
            yield from (Offer(value, Role.TEXT) for value in values)
    elif not before[-1].isspace():
        return
    elif keyword in ("agent", "progress"):
        language = document.language_of(entry)
        given |= {"bid"} if language and not language.fixed_bids else set()
        for name, form in (AGENT_FIELDS if keyword == "agent" else PROGRESS_FIELDS).items():
            if name not in given:
                yield Offer(name + "=" * (form is not bool), Role.SETTING, doc=FIELDS.get(name, ""))
    else:
        yield from (
            Offer(f"{name}=", Role.SETTING, doc=of_option(options[name])) for name in options.keys() - given
        )


def _in_program(language: Language[Any], before: str) -> Iterator[Offer]:
    terms, recogniser = glossary(language), language.recogniser(before)
    ahead, roles = recogniser.ahead(before), palette(language, recogniser)
    texts = sorted(text for text in ahead.strings if roles.role(text)) + ahead.values[:MOST_VALUES]
    likely = _parameter(terms, before) or _likely(language.vocabulary, terms, before)
    if ahead == Ahead():  # there is a mistake above
        texts += likely
    elif "a variable" in ahead.classes and (names := _parameter(terms, before)):
        texts = names
    texts += [text for text in likely if any(own.fullmatch(text) for own in ahead.patterns)]
    for text in texts:
        role = roles.role(text) if text in ahead.strings else None
        role = role or next((span.role for span in roles.spans(text)), Role.CONSTANT)
        term = terms.get(text.lower()) if role in (Role.ACTION, Role.SENSE) else None
        yield Offer(text, role, term.signature if term else "", of_word(language, recogniser, text, role))


def _parameter(terms: dict[str, Term], before: str) -> list[str]:
    """The world's own name for what comes next in an action, if it has one."""
    name, *given = before[-1000:].rpartition("(")[2].lower().split() or [""]
    is_open = name in terms and ")" not in "".join(given)
    return list(terms[name].parameters[len(given) :][:1]) if is_open else []


def _likely(vocabulary: Vocabulary, terms: dict[str, Term], before: str) -> list[str]:
    """Where the grammar does not know the world: an argument or the result of the last word, or any word."""
    words = re.findall(r"[\w'-]+", before[-200:].lower())
    names = [name for name, term in terms.items() if term.role is not Role.CONSTANT]
    for given, name in enumerate(reversed(words)):
        if (word := vocabulary.named.get(name)) and name in terms and not terms[name].parameters:
            if given < len(word.takes):
                return [word.takes[given].write(value) for value in word.takes[given].values[:MOST_VALUES]]
            gives = getattr(word, "gives", None) if given <= len(word.takes) + 1 else None
            results = [gives.write(value) for value in gives.values[:MOST_VALUES]] if gives else []
            return [*results, *names]
    return names
