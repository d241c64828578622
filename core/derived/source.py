"""An author's grammar as written, and the file and line of any mistake in it."""

import ast
import inspect
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from hayek.core.derived.syntax import MAX_NODES
from hayek.core.errors import Fault, TextError
from hayek.core.syntax import grammar_text

#: What comes ready and can be said in a grammar's own terms.
READY = 'test_: READING "=" CONSTANT{type} -> equal_'
READY_NAMES = {"TEST": "test_"}
LINE_BREAKS = ("_NL", "NEWLINE", "_NEWLINE")
REPEATS = {"?": (0, 1), "*": (0, MAX_NODES), "+": (1, MAX_NODES)}


class Item(NamedTuple):
    """One thing in an alternative: a string, a regular expression, a name or a bracket."""

    place: Any
    text: str | None = None
    pattern: str | None = None
    name: str | None = None
    arguments: tuple[str, ...] = ()
    choices: tuple[Alternative, ...] = ()
    fewest: int = 1
    most: int = 1

    def inner(self) -> list[Item]:
        return [self, *(each for choice in self.choices for item in choice.items for each in item.inner())]

    @property
    def once(self) -> Item:
        return self._replace(fewest=1, most=1)

    @property
    def only_text(self) -> bool:
        return all(item.text or item.choices for item in self.inner())


class Alternative(NamedTuple):
    items: tuple[Item, ...]
    alias: Token | None = None
    #: The name of its rule, and that rule's parameter: `type`, the name of one type, or nothing.
    owner: Any = None
    parameter: str = ""


class Source:
    def __init__(self, grammar: str | Path, owner: type, more: str = "") -> None:
        """`owner` is the class that defines `grammar`. `more` is what the language adds for one world."""
        self.text = grammar_text(grammar)
        self._grammar, self._owner = grammar, owner
        self.rules: dict[str, list[Alternative]] = {}
        self.terminals: dict[str, Item] = {}
        self.ignored: set[str] = set()
        try:
            statements = _lark_of_lark().parse(f"{self.text}\n{more}\n{READY}").children
        except UnexpectedInput as error:
            raise self.mistake(error, "this is not Lark's syntax") from None
        for statement in statements:
            self._take(statement)

    def _take(self, statement: Any) -> None:
        *heading, body = statement.children
        if statement.data == "rule":
            parameter = str(heading[1].children[0] or "")
            self.rules.setdefault(heading[0].lstrip("!?"), []).extend(
                choice._replace(owner=heading[0], parameter=parameter) for choice in _choices(body)
            )
        elif statement.data == "token":
            self.terminals[heading[0]] = Item(heading[0], choices=_choices(body))
        elif statement.data == "ignore":
            self.ignored |= {item.text for item in Item(None, choices=_choices(body)).inner() if item.text}

    def mistake(self, place: Any, cause: str) -> TextError:
        """`place` is a token of the grammar, or None for all of it."""
        line, column = (max(1, getattr(place, name, 1) or 1) for name in ("line", "column"))
        if line > self.text.count("\n") + 1:  # in what was added
            line, column = 1, 1
        if isinstance(self._grammar, Path):
            return TextError([Fault(line, column, cause)], self.text, str(self._grammar))
        with suppress(OSError, TypeError, ValueError):  # a class that has no file
            whole = inspect.getsource(inspect.getmodule(self._owner) or self._owner)
            above = whole[: whole.index(self.text)].split("\n")
            fault = Fault(line + len(above) - 1, column + (line == 1) * len(above[-1]), cause)
            return TextError([fault], whole, inspect.getfile(self._owner))
        return TextError([Fault(line, column, cause)], self.text, f"{self._owner.__name__}.grammar")


def _choices(body: Any) -> tuple[Alternative, ...]:
    return (body,) if isinstance(body, Alternative) else tuple(body.children)


@v_args(inline=True)
class _Items(Transformer[Token, Any]):
    def name(self, token: Token) -> Item:
        if token in LINE_BREAKS:
            return Item(token, text="\n")
        return Item(token, name=READY_NAMES.get(token, str(token)))

    def literal(self, token: Token) -> Item:
        if token.type == "STRING":
            return Item(token, text=ast.literal_eval(token.removesuffix("i")))
        return Item(token, pattern=token[1 : token.rindex("/")])

    def literal_range(self, first: Token, last: Token) -> Item:
        letters = map(chr, range(ord(first[1]), ord(last[1]) + 1))
        return Item(first, choices=tuple(Alternative((Item(first, text=letter),)) for letter in letters))

    def template_usage(self, template: Item, *arguments: Item) -> Item:
        return template._replace(arguments=tuple(str(argument.name) for argument in arguments))

    def maybe(self, body: Any) -> Item:
        return self.expr(body, "?")

    def expr(self, atom: Any, count: Any = None, most: Any = None) -> Item:
        choices = () if isinstance(atom, Item) else _choices(atom)
        place = next((item.place for choice in choices for item in choice.items), None)
        item = atom if isinstance(atom, Item) else Item(place, choices=choices)
        if count is None:
            return item
        fewest, most = REPEATS.get(count) or (int(count), int(most or count))
        return item._replace(fewest=fewest, most=most)

    def alias(self, body: Any, alias: Token | None) -> Alternative:
        return Alternative((body,) if isinstance(body, Item) else tuple(body.children), alias)


@cache
def _lark_of_lark() -> Lark:
    return Lark.open_from_package("lark", "grammars/lark.lark", parser="lalr", transformer=_Items())
