"""What is wrong with a derived language as a whole, or with one program's variables."""

import re
from collections.abc import Iterator

from hayek.core.derived.heights import heights
from hayek.core.derived.mutation import LIBRARY
from hayek.core.derived.phrases import refuse
from hayek.core.derived.source import Source
from hayek.core.derived.syntax import CREATOR, MAX_VARIABLES, Node, Rule
from hayek.core.errors import HayekError, unknown
lazy from hayek.core.derived.language import DerivedLanguage


def require_sound(language: DerivedLanguage, source: Source) -> None:
    _require_an_end(language, source)
    syntax = language.syntax
    for terminal, pattern in syntax.variables.items():
        names = language.lexicon.names.get(terminal, [])
        if len(set(names)) < MAX_VARIABLES or not all(re.fullmatch(pattern, name) for name in names):
            cause = (
                f"programs cannot be generated from a regular expression. If {terminal} is a variable, give "
                f'names that match it, as in variables = {{"{terminal}": "v{{}}"}}. '
                "For a number, write CONSTANT"
            )
            raise source.mistake(source.terminals[terminal].place, cause)
    for name in language.edits[len(LIBRARY) :]:
        if not hasattr(type(language), name):
            raise HayekError(
                f"{type(language).__name__} has a weight for the edit {name}, but no such method"
            )
    written = (item.name for own in source.rules.values() for each in own for item in each.items)
    aliases = (each.alias for own in source.rules.values() for each in own)
    known = {"argument", *(rule.name for rule in syntax.rules)} | {
        *source.rules,
        *filter(None, [*written, *aliases]),
    }
    for name in *language.weights, *language.focus, *language.conditions, *language.lengths(), language.scope:
        if name.removesuffix("*") not in known:
            raise HayekError(f"{type(language).__name__}: {unknown('rule', name, known)}")


def _require_an_end(language: DerivedLanguage, source: Source) -> None:
    """A kind may be empty for want of the world's words. One that could end in no world is a mistake."""
    syntax = language.syntax
    anywhere = heights(
        [*syntax.rules, *(Rule("", kind, (), []) for kind in syntax.kinds.values() if kind.wanting)]
    )
    for kind in reversed(syntax.kinds.values()):  # the innermost first
        if kind.place and kind not in anywhere and kind.name != CREATOR:
            raise source.mistake(
                kind.place, f"a {kind.label} can never end; give it an alternative that does"
            )
    if language.start not in heights(syntax.rules):
        lacking = [view for view in ("senses", "text") if not getattr(language.vocabulary, view)]
        raise HayekError(
            f"the {language.name} language needs a world with {' or '.join(lacking) or 'other words'}"
        )


def vet_variables(language: DerivedLanguage, tree: Node) -> None:
    for scope in _scopes(tree, language.scope) if language.syntax.variables else ():
        first: dict[tuple[str, float], Node] = {}
        for node in scope.values():
            if node.name not in language.syntax.variables:
                continue
            earlier = first.setdefault((node.name, node.value), node)
            if earlier.rule.family != node.rule.family:
                name, kinds = language.lexicon.write(node), (earlier.kind.label, node.kind.label)
                raise refuse(
                    node,
                    f"{name} is a {kinds[0]} elsewhere in this {scope.kind.label}, but a {kinds[1]} here",
                )
            if len(first) > MAX_VARIABLES:
                raise refuse(node, f"a {scope.kind.label} may have {MAX_VARIABLES} variables at most")


def _scopes(node: Node, symbol: str) -> Iterator[Node]:
    if node.kind.symbol == symbol:
        yield node
    else:
        for child in node.children:
            yield from _scopes(child, symbol)
