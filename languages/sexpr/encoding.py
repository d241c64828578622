"""Trees to code for the stack machine."""

from collections.abc import Callable
from struct import Struct

from hayek.languages.sexpr import machine
from hayek.languages.sexpr.tree import Node, Program, is_constant

_word, _pair, _triple, _with_real = (Struct(f"={layout}").pack for layout in ("i", "ii", "iii", "id"))
WORD = 4

_PUSH, _END_ACTIONS, _END = map(_word, (machine.PUSH, machine.END_ACTIONS, machine.END))
_BINARY = {
    "+": machine.ADD,
    "-": machine.SUBTRACT,
    "*": machine.MULTIPLY,
    "/": machine.DIVIDE,
    "=": machine.EQUAL,
    "<": machine.LESS,
    ">": machine.GREATER,
}
_WITH_CONSTANT = {
    "+": machine.ADD_CONSTANT,
    "*": machine.MULTIPLY_CONSTANT,
    "/": machine.DIVIDE_CONSTANT,
    "=": machine.EQUAL_CONSTANT,
}


def encode(program: Program) -> bytes:
    return _code(program.act) + _END_ACTIONS + _code(program.bid) + _END


def _code(node: Node) -> bytes:
    if node.code is None:
        op = node.op
        node.code = (
            _call(node) if op.word else _sum(node, *op.digit) if op.digit else _EMITTERS[op.name](node)
        )
    return node.code


def _call(node: Node) -> bytes:
    number, args = node.op.number, node.args
    if not args:
        return _pair(number, 0)
    if len(args) == 1 and is_constant(args[0]):
        return _pair(number, machine.whole(args[0].value))
    return _PUSH.join(map(_code, args)) + _triple(machine.CALL, number, len(args))


def _binary(node: Node) -> bytes:
    name, (left, right) = node.op.name, node.args
    if is_constant(left) and name in "+*=":
        left, right = right, left
    if is_constant(right):
        if name == "-":
            return _code(left) + _with_real(machine.ADD_CONSTANT, -right.value)
        if name in _WITH_CONSTANT and (name != "/" or right.value):
            return _code(left) + _with_real(_WITH_CONSTANT[name], right.value)
    return _code(left) + _PUSH + _code(right) + _word(_BINARY[name])


def _skipping(jump: int, code: bytes) -> bytes:
    return _pair(jump, len(code) // WORD) + code


def _either(test: bytes, then: Node, otherwise: Node) -> bytes:
    second = _code(otherwise)
    first = _code(then) + (_pair(machine.JUMP, len(second) // WORD) if second else b"")
    return test + _skipping(machine.JUMP_UNLESS, first) + second


def _loop(node: Node) -> bytes:
    (test,) = node.args
    if not test.holds:  # the same at every turn, so once will do
        return _code(test) + _word(machine.SIZE_IF)
    return _word(machine.BEGIN_LOOP) + _code(test) + _pair(machine.REPEAT, -2 - len(_code(test)) // WORD)


def _sum(node: Node, place: int, base: int) -> bytes:
    if not node.args:
        return _triple(machine.LOAD_DIGIT, place, base)
    turn = _code(node.args[0]) + _triple(machine.ADD_UP, place, base)
    return _triple(machine.BEGIN_SUM, place, base) + turn + _word(-1 - len(turn) // WORD)


_EMITTERS: dict[str, Callable[[Node], bytes]] = {
    "do": lambda node: b"".join([step.code or _code(step) for step in node.args]),
    "constant": lambda node: _with_real(machine.LOAD, node.value),
    "h": lambda node: _word(machine.LOAD_H),
    **dict.fromkeys(_BINARY, _binary),
    "and": lambda node: _code(node.args[0]) + _skipping(machine.JUMP_UNLESS, _code(node.args[1])),
    "or": lambda node: _code(node.args[0]) + _skipping(machine.JUMP_IF, _code(node.args[1])),
    "not": lambda node: _code(node.args[0]) + _word(machine.NOT),
    "if": lambda node: _either(_code(node.args[0]), *node.args[1:]),
    "R": lambda node: _either(_word(machine.COIN), *node.args),
    "for": _loop,
}
