"""Lark parsers whose failures read as messages to a user."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from hayek.core.errors import Fault, TextError, quoted
from hayek.core.files import read_text


def grammar_text(grammar: str | Path) -> str:
    return read_text(grammar) if isinstance(grammar, Path) else grammar


def fault_at(token: Token, cause: str) -> Fault:
    return Fault(token.line or 1, token.column or 1, cause)


def mistake(token: Token, cause: str) -> TextError:
    """The error for a transformer to raise about one token."""
    return TextError([fault_at(token, cause)])


class Parser:
    """LALR with an inline transformer: fast, and no recursion however deep the input."""

    def __init__(self, grammar: str, transformer: Transformer[Token, Any] | None = None) -> None:
        self._lark = Lark(grammar, parser="lalr", transformer=transformer)

    def __call__(self, text: str) -> Any:
        try:
            return self._lark.parse(text)
        except UnexpectedCharacters as error:
            cause = f"unexpected {quoted(error.char)}; expected {self._wanted(error.allowed or {'$END'})}"
            raise TextError([Fault(error.line, error.column, cause)], text) from None
        except UnexpectedToken as error:
            raise TextError([self._misplaced(error)], text) from None

    def _misplaced(self, error: UnexpectedToken) -> Fault:
        token = error.token
        wanted = self._wanted(error.accepts or error.expected)
        if token.type == "$END":
            return Fault(token.end_line or 1, token.end_column or 1, f"ends too soon; expected {wanted}")
        return fault_at(token, f"unexpected {quoted(token)}; expected {wanted}")

    def _wanted(self, terminals: Iterable[str]) -> str:
        return " or ".join(sorted(set(map(self._describe, terminals))))

    def _describe(self, terminal: str) -> str:
        if terminal in ("$END", "<END-OF-FILE>"):
            return "nothing more"
        pattern = self._lark.get_terminal(terminal).pattern
        return repr(pattern.value) if pattern.type == "str" else terminal.strip("_").lower().replace("_", " ")
