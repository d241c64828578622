"""A world's words as one language sees them: its actions and senses, or else its relational view."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from hayek.core.language import Language
from hayek.core.relations import Literal, RelationalView, Schema
from hayek.core.vocabulary import BOOL, Action, Choice, Sense, Type, Vocabulary
from hayek.lab.editor.markdown import escaped, fenced

MOST_LISTED = 24


class Role(StrEnum):
    """The values are the protocol's names for them."""

    COMMENT = "comment"
    KEYWORD = "keyword"
    PLUGIN = "type"
    SETTING = "parameter"
    TEXT = "string"
    NUMBER = "number"
    ACTION = "function"
    SENSE = "property"
    CONSTANT = "enumMember"
    VARIABLE = "variable"
    OPERATOR = "operator"


class Term(NamedTuple):
    role: Role
    #: In Markdown.
    doc: str
    signature: str = ""
    #: The names that the world gives its parameters, if it names them.
    parameters: tuple[str, ...] = ()
    #: Whether it gives way to a keyword of the same name, as the cube's 'R does to R.
    yields: bool = False


@lru_cache(32)
def glossary(language: Language[Any]) -> dict[str, Term]:
    """By name, in lower case. A name with several meanings has the role of the last, and every doc."""
    vocabulary, terms = language.vocabulary, dict[str, Term]()
    view = vocabulary.relations if "relations" in language.needs else None
    for name, term in _of_view(view) if view else _of_vocabulary(vocabulary):
        earlier = terms.get(name.lower())
        terms[name.lower()] = term._replace(doc=f"{term.doc}\n\n{earlier.doc}") if earlier else term
    return terms


def _of_vocabulary(vocabulary: Vocabulary) -> Iterator[tuple[str, Term]]:
    kinds = [kind for word in vocabulary.words for kind in word.takes]
    kinds += [sense.gives for sense in vocabulary.senses]
    kinds += [vocabulary.text.symbols] if vocabulary.text else []
    for kind in _choices([*kinds, BOOL]):
        term = Term(Role.CONSTANT, _of_choice(kind), yields=True)
        yield from ((name, term) for name in kind.names)
    yield from ((word.name, _of_word(word)) for word in vocabulary.words)


def _of_word(word: Action | Sense) -> Term:
    signature = " ".join([word.name, *(f"<{_of_type(kind)}>" for kind in word.takes)])
    facts, kinds = [escaped(word.doc)], list(word.takes)
    if isinstance(word, Action):
        facts += ["An action.", *["It ends the instance."] * word.final]
        facts += ["It does not count towards the instance's limit."] * (not word.counted)
        facts += ["It tells whether it was possible."] * word.tells
    else:
        facts, kinds = [*facts, "A sense."], [*kinds, word.gives]
        signature += f": {_of_type(word.gives)}"
    doc = "\n\n".join([fenced(signature), " ".join(facts).strip(), *map(_of_choice, _choices(kinds))])
    return Term(Role.ACTION if isinstance(word, Action) else Role.SENSE, doc, signature)


def _choices(kinds: Iterable[Type]) -> list[Choice]:
    return [kind for kind in dict.fromkeys(kinds) if isinstance(kind, Choice)]


def _of_type(kind: Type) -> str:
    return kind.name if isinstance(kind, Choice) else f"{kind.low} to {kind.high}"


def _of_choice(kind: Choice) -> str:
    more = f", and {len(kind.names) - MOST_LISTED} more" * (len(kind.names) > MOST_LISTED)
    return escaped(f"{kind.name}: {', '.join(kind.names[:MOST_LISTED])}{more}")


def _of_view(view: RelationalView) -> Iterator[tuple[str, Term]]:
    for name, kind in view.constants:
        yield name, Term(Role.CONSTANT, escaped(f"An object of the type {view.predicates[kind].name}."))
    for own in view.predicates:
        signature = _form(own.name, *(f"<{view.predicates[kind].name}>" for kind in own.takes))
        about = "A type." if own.covers else "A fact that never changes." if own.static else "A fact."
        yield own.name, Term(Role.SENSE, f"{fenced(signature)}\n\n{about}", signature)
    yield from ((schema.name, _of_schema(view, schema)) for schema in view.schemas)


def _of_schema(view: RelationalView, schema: Schema) -> Term:
    def written(literal: Literal) -> str:
        terms = (schema.parameters[own] if own >= 0 else view.constants[~own][0] for own in literal.terms)
        return "not " * literal.negated + _form(view.predicates[literal.predicate].name, *terms)

    types = (view.predicates[kind].name for kind in schema.takes)
    signature = _form(schema.name, *map("{} - {}".format, schema.parameters, types, strict=True))
    parts = {"needs": schema.precondition, "makes": schema.effect}
    lines = [f"  {verb} {', '.join(map(written, own))}" for verb, own in parts.items() if own]
    doc = f"{fenced('\n'.join([signature, *lines]))}\n\nAn action."
    return Term(Role.ACTION, doc, signature, schema.parameters)


def _form(*words: str) -> str:
    return f"({' '.join(words)})"
