"""Hands S-expression agents to the C tree-walker that this project was planned against."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import hayek
from hayek.languages.sexpr.tree import DO, Node, is_constant

TYPES = ("action", "number", "bool", "colour")
NAMES = {"num-correct": "NC", ">": "<"}


def c_bids_a_second(source: Path, agents: Iterable[hayek.Agent], size: int, seconds: float) -> float:
    lines = [
        " ".join(
            [
                *map(str, (agent.wealth, *agent.record)),
                *(w for tree in agent.program for w in (*_prefix(tree), "end")),
            ]
        )
        for agent in agents
    ]
    with tempfile.TemporaryDirectory() as scratch:
        program, harness = f"{scratch}/bidding", Path(__file__).with_suffix(".c")
        flags = ["-O3", "-march=native", f'-DPROTOTYPE="{source.resolve()}"']
        subprocess.run(["gcc", *flags, "-o", program, harness, "-lm"], check=True)
        return float(
            subprocess.check_output([program, str(size), str(seconds)], input="\n".join(lines), text=True)
        )


def _prefix(node: Node) -> Iterator[str]:
    op, args, kind = node.op, node.args, TYPES.index(node.op.gives)
    if op is DO:
        for arg in args[:-1]:
            yield from ("seq 0 0", *_prefix(arg))
        yield from _prefix(args[-1]) if args else ["nop 0 0"]
        return
    name = NAMES.get(op.name, op.name)
    if is_constant(node):
        name = ("", "k", "T" if node.value else "F", "col")[kind]
    elif name == "=":
        name = "==" if op.takes[0] == "number" else "eq"
    yield f"{name} {kind} {node.value}"
    for arg in reversed(args) if op.name == ">" else args:
        yield from _prefix(arg)
