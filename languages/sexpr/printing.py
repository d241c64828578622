"""Trees to text that parses back."""

from textwrap import indent

from hayek.languages.sexpr.tree import (
    ACTS,
    BLANK,
    DO,
    NOTHING,
    NUMBER,
    REAL,
    TRUTH,
    AnyProgram,
    H,
    Node,
    Program,
)

WIDTH = 96


def format_program(program: AnyProgram) -> str:
    if isinstance(program, Program):
        return _form("act", program.act.args, 0, filled=True) + "\n" + _form("bid", (program.bid,), 0)
    pattern = program.pattern
    name = "create" if pattern is None else "modify" if _evident(pattern) else f"modify:{pattern.op.gives}"
    lines = [_pretty(part, 0) if isinstance(part, Node) else format_program(part) for part in program if part]
    return f"({name} " + indent("\n".join(lines), " " * (len(name) + 2)).lstrip() + ")"


def flat(node: Node) -> str:
    op = node.op
    if op is REAL:
        return repr(node.value).removesuffix(".0")
    if op.names:
        return ("" if op is TRUTH else "'") + op.names[int(node.value)]
    if op.adds & BLANK:
        return f"${node.value:g}" if node.value else "*"
    if op is H or (op.digit and not node.args):
        return op.name
    return f"({' '.join([_name(node), *map(flat, _shown(node))])})"


def _name(node: Node) -> str:
    """Blanks have every type, so what they stand in may have to name it."""
    vague = node.op.name == "=" and node.holds & BLANK and not any(map(_evident, node.args))
    return f"=:{node.op.takes[0]}" if vague and node.op.takes[0] != NUMBER else node.op.name


def _evident(node: Node) -> bool:
    """Whether a reader can tell its type without its place."""
    op = node.op
    return not (op.adds & (BLANK | ACTS) or op.name in ("if", "R") or op.names)


def _shown(node: Node) -> tuple[Node, ...]:
    return node.args[:2] if node.op.name == "if" and node.args[2] == NOTHING else node.args


def _pretty(node: Node, column: int) -> str:
    text = flat(node)
    if column + len(text) <= WIDTH or not node.args:
        return text
    return _form(_name(node), _shown(node), column, filled=node.op is DO)


def _form(name: str, args: tuple[Node, ...], column: int, filled: bool = False) -> str:
    """Arguments line up under the first: one a line, or, if `filled`, as many as fit."""
    column += len(name) + 2
    lines: list[str] = []
    for arg in args:
        text = _pretty(arg, column)
        joined = f"{lines[-1]} {text}" if lines else "\n"
        if filled and "\n" not in joined and column + len(joined) <= WIDTH:
            lines[-1] = joined
        else:
            lines.append(text)
    return f"({name} " + ("\n" + " " * column).join(lines) + ")" if lines else f"({name})"
