"""Text to trees: checks every name, arity and type, and reports every mistake."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from lark import Token, Transformer

from hayek.core.errors import Fault, TextError, unknown
from hayek.core.syntax import fault_at, mistake
from hayek.core.vocabulary import Choice
from hayek.languages.sexpr import tree
from hayek.languages.sexpr.lexicon import Lexicon
from hayek.languages.sexpr.tree import (
    BINDINGS,
    BOOL,
    MAX_DEPTH,
    MAX_NODES,
    NUMBER,
    VOID,
    AnyProgram,
    Creator,
    Node,
    Operator,
    Program,
)


class Form(NamedTuple):
    opening: Token
    name: str
    args: list[Form | Token]
    depth: int
    #: What follows a colon in the name, as in (modify:bool ...).
    kind: str = ""


CREATORS = {
    "create": "create takes an agent: (create (act ...) (bid ...))",
    "modify": "modify takes a pattern, then what is to replace it",
}
BLANKS = ["*", *(f"${number}" for number in range(1, BINDINGS + 1))]


class Reader(Transformer[Token, Any]):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self._lexicon = lexicon
        self._short_calls: dict[tuple[str, str], Node] = {}

    def call(self, parts: list[Any]) -> Form:
        opening, *args = parts
        depth = 1
        for arg in args:
            if type(arg) is Form and arg.depth >= depth:
                depth = arg.depth + 1
        if depth > MAX_DEPTH + 1:
            raise mistake(opening, f"nested more than {MAX_DEPTH} deep")
        name = opening[1:].lstrip().lower()
        if name.startswith(("=:", "modify:")):
            name, kind = name.split(":", 1)
            return Form(opening, name, args, depth, kind)
        return Form(opening, name, args, depth)

    def start(self, forms: list[Form | Token]) -> AnyProgram:
        checker = _Checker(self._lexicon, self._short_calls)
        program = checker.agent(forms)
        if checker.faults:
            raise TextError(checker.faults)
        return program


class _Checker:
    def __init__(self, lexicon: Lexicon, short_calls: dict[tuple[str, str], Node]) -> None:
        self._lexicon, self._short_calls = lexicon, short_calls
        self.faults: list[Fault] = []
        self._creating = False

    def agent(self, forms: Sequence[Form | Token]) -> AnyProgram:
        form = forms[0]
        if not (isinstance(form, Form) and form.name in CREATORS):
            return self._solver(forms)
        if len(forms) > 1:
            raise mistake(_token(forms[1]), f"nothing may follow the ({form.name} ...)")
        if len(form.args) < (1 if form.name == "create" else 2):
            raise mistake(form.opening, CREATORS[form.name])
        self._creating = True
        if form.name == "create":
            return Creator(None, self.agent(form.args))
        pattern, result, *more = form.args
        whole = bool(more) or (isinstance(result, Form) and result.name in ("act", *CREATORS))
        kind = self._declared(form) or self._evident(pattern) or (not whole and self._evident(result))
        if not kind:
            raise mistake(form.opening, "say what type the pattern has, as in (modify:action ...)")
        return Creator(
            self._expect(kind, pattern), self.agent(form.args[1:]) if whole else self._expect(kind, result)
        )

    def _solver(self, forms: Sequence[Form | Token]) -> Program:
        for form, name in zip(forms, ("act", "bid"), strict=False):
            if not isinstance(form, Form) or form.name != name:
                raise mistake(_token(form), f"expected ({name} ...): an agent is (act ...) then (bid ...)")
        if len(forms) != 2:
            cause = "the (bid ...) is missing" if len(forms) == 1 else "nothing may follow the (bid ...)"
            raise mistake(_token(forms[:3][-1]), cause)
        act, bid = (form for form in forms if isinstance(form, Form))
        if len(bid.args) != 1:
            self._refuse(bid, f"bid takes 1 argument, not {len(bid.args)}")
        program = Program(
            self._sequence(act), self._expect(NUMBER, bid.args[0]) if bid.args else tree.NOTHING
        )
        for root, form in zip(program, (act, bid), strict=True):
            if root.size > MAX_NODES:
                self._refuse(form, f"more than {MAX_NODES} nodes")
            if root.depth > MAX_DEPTH:
                self._refuse(form, f"nested more than {MAX_DEPTH} deep")
        return program

    def _expect(self, kind: str, form: Form | Token) -> Node:
        node = self._node(form, kind)
        if node and node.op.gives != kind:
            self._refuse(form, f"expected {_a(kind)} here, but this is {_a(node.op.gives)}")
        return node or tree.NOTHING

    def _node(self, form: Form | Token, hint: str) -> Node | None:
        """`hint` is the type wanted, which picks among the meanings of a word. None marks a mistake."""
        if isinstance(form, Form):
            return self._call(form, hint)
        if form.type == "SHORT_CALL":
            return self._short_calls.get((form.value, hint)) or self._short_call(form, hint)
        if form.type == "NUMBER":
            return tree.real(float(form)) if math.isfinite(float(form)) else self._refuse(form, "too large")
        if form.type == "CONSTANT":
            return self._constant(form, hint)
        name = form.lower()
        if name in BLANKS and self._creating:
            return Node(self._lexicon.blanks[hint], (), float(BLANKS.index(name)))
        if name in BLANKS:
            return self._refuse(form, f"{name} may stand alone only inside (create ...) or (modify ...)")
        if name in tree.TRUTH.names:
            return tree.TRUE if name == "true" else tree.FALSE
        if name not in self._lexicon.named and self._meanings(form):
            return self._refuse(form, f"a constant needs a quote mark: '{form}")
        return self._call(Form(form, name, [], 0), hint)

    def _short_call(self, token: Token, hint: str) -> Node | None:
        earlier, node = len(self.faults), self._call(_opened(token), hint)
        if node and len(self.faults) == earlier:
            self._short_calls[token.value, hint] = node
        return node

    def _call(self, form: Form, hint: str) -> Node | None:
        if form.name not in self._lexicon.named:
            return self._refuse(form, unknown("word", form.name, [*self._lexicon.named, *tree.TRUTH.names]))
        meanings, args = self._lexicon.named[form.name], form.args
        op = meanings[0] if len(meanings) == 1 else self._choose(meanings, form, hint)
        if op is tree.DO:
            return self._sequence(form)
        no_else = op.name == "if" and op.gives == VOID and len(args) == 2
        if len(args) != len(op.takes) and not no_else:
            wanted = f"{len(op.takes)} argument{'s' * (len(op.takes) != 1)}"
            return self._refuse(form, f"{op.name} takes {wanted}, not {len(args)}")
        nodes = tuple(map(self._expect, op.takes, args, strict=False))
        return Node(op, (*nodes, tree.NOTHING) if no_else else nodes)

    def _choose(self, meanings: list[Operator], form: Form, hint: str) -> Operator:
        if form.name == "=":
            kinds = [kind for arg in form.args if (kind := self._evident(arg))]
            kinds += [
                op.gives for arg in form.args if isinstance(arg, Token) for op in self._meanings(arg[1:])
            ]
            hint = self._declared(form) or (kinds[0] if kinds else NUMBER)
        return next(
            (op for op in meanings if (op.takes[0] if op.name == "=" else op.gives) == hint), meanings[0]
        )

    def _declared(self, form: Form) -> str | None:
        kinds = {kind.lower(): kind for kind in self._lexicon.blanks}
        if form.kind and form.kind not in kinds:
            raise mistake(form.opening, unknown("type", form.kind, kinds))
        return kinds.get(form.kind)

    def _evident(self, form: Form | Token) -> str | None:
        """The type of a form, where that does not depend on its place."""
        if isinstance(form, Token) and form.type == "SHORT_CALL":
            form = _opened(form)
        if isinstance(form, Token) and form.type == "NUMBER":
            return NUMBER
        if isinstance(form, Token) and form.type == "CONSTANT":
            meanings = self._meanings(form[1:])
            return meanings[0].gives if len(meanings) == 1 else None
        name = form.name if isinstance(form, Form) else form.lower()
        if isinstance(form, Token) and name in (*BLANKS, *tree.TRUTH.names):
            return None if name in BLANKS else BOOL
        if isinstance(form, Form) and name in ("if", "r"):
            return next(filter(None, map(self._evident, form.args[-2:])), None)
        return self._lexicon.named[name][0].gives if name in self._lexicon.named else None

    def _sequence(self, form: Form) -> Node:
        return Node(tree.DO, tuple([self._expect(VOID, step) for step in form.args]))

    def _constant(self, token: Token, hint: str) -> Node | None:
        meanings = self._meanings(token[1:])
        if not meanings:
            kinds = [op for kind, op in self._lexicon.constants.items() if kind != BOOL]
            return self._refuse(token, unknown("constant", token[1:], (n for op in kinds for n in op.names)))
        op = next((op for op in meanings if op.gives == hint), meanings[0])
        return Node(op, (), float(_index(op, token[1:]) or 0))

    def _meanings(self, name: str) -> list[Operator]:
        return [op for op in self._lexicon.constants.values() if _index(op, name) is not None]

    def _refuse(self, form: Form | Token, cause: str) -> Node | None:
        self.faults.append(fault_at(_token(form), cause))
        return None


def _opened(call: Token) -> Form:
    name, *digits = call[1:-1].split()
    column = (call.column or 1) + len(call) - 2
    return Form(call, name, [Token("NUMBER", digit, line=call.line, column=column) for digit in digits], 1)


def _token(form: Form | Token) -> Token:
    return form.opening if isinstance(form, Form) else form


def _index(op: Operator, name: str) -> int | None:
    return Choice(op.gives, op.names).find(name)


def _a(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
