"""Trees to text that parses back."""

from hayek.languages.sexpr.tree import DO, NOTHING, REAL, TRUTH, H, Node, Program

WIDTH = 96


def format_program(program: Program) -> str:
    return _form("act", program.act.args, 0, filled=True) + "\n" + _form("bid", (program.bid,), 0)


def flat(node: Node) -> str:
    op = node.op
    if op is REAL:
        return repr(node.value).removesuffix(".0")
    if op.names:
        return ("" if op is TRUTH else "'") + op.names[int(node.value)]
    return op.name if op is H or (op.digit and not node.args) else f"({' '.join([op.name, *map(flat, _shown(node))])})"


def _shown(node: Node) -> tuple[Node, ...]:
    return node.args[:2] if node.op.name == "if" and node.args[2] == NOTHING else node.args


def _pretty(node: Node, column: int) -> str:
    text = flat(node)
    if column + len(text) <= WIDTH or not node.args:
        return text
    return _form(node.op.name, _shown(node), column, filled=node.op is DO)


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
