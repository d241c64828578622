"""Reads a world's words out of a program's tokens, for any language's transformer."""

import re
from collections.abc import Sequence

from lark import Token

from hayek.core.errors import quoted, unknown
from hayek.core.syntax import mistake
from hayek.core.vocabulary import Action, Choice, Sense, Type, Use, Vocabulary

WHOLE = re.compile(r"-?[0-9]{1,6}")


def read_move(vocabulary: Vocabulary, tokens: Sequence[Token]) -> Use:
    """An action as `str(move)` writes it, such as `grab 2`."""
    return _read_use(vocabulary, Action, tokens)


def read_reading(vocabulary: Vocabulary, tokens: Sequence[Token]) -> Use:
    """A sense as `str(reading)` writes it, such as `look 0 3`."""
    return _read_use(vocabulary, Sense, tokens)


def read_word(vocabulary: Vocabulary, kind: type[Action | Sense], tokens: Sequence[Token]) -> int:
    """The number of the word that the first token names. The others must be as many as its arguments."""
    name, *arguments = tokens
    word = vocabulary.named.get(name.lower())
    if not isinstance(word, kind):
        known = (other.name for other in vocabulary.words if isinstance(other, kind))
        raise mistake(name, unknown(kind.__name__.lower(), name, known))
    if len(arguments) != (wanted := len(word.takes)):
        raise mistake(name, f"{word.name} takes {wanted} argument{'s' * (wanted != 1)}, not {len(arguments)}")
    return vocabulary.numbers[word.name]


def read_value(kind: Type, token: Token, usual: bool = False) -> int:
    """If `usual`, a number outside its usual range is a mistake."""
    if isinstance(kind, Choice):
        if (value := kind.find(token.removeprefix("'"))) is None:
            raise mistake(token, unknown(kind.name, token, kind.names))
        return value
    if not WHOLE.fullmatch(token):
        raise mistake(token, f"expected a whole number of up to 6 digits, not {quoted(token)}")
    if usual and int(token) not in kind.values:
        raise mistake(token, f"expected a number from {kind.low} to {kind.high}, not {token}")
    return int(token)


def _read_use(vocabulary: Vocabulary, kind: type[Action | Sense], tokens: Sequence[Token]) -> Use:
    number = read_word(vocabulary, kind, tokens)
    arguments = zip(vocabulary.words[number].takes, tokens[1:], strict=True)
    return vocabulary.use(number, *(read_value(taken, token, kind is Action) for taken, token in arguments))
