"""Hands S-expression agents to the C tree-walker that this project was planned against."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import hayek
from benchmarks.populations import operator_of, steps_of, trees_of

TYPES = ("action", "number", "bool", "colour")
NAMES = {"num-correct": "NC", ">": "<"}


def c_bids_a_second(source: Path, snapshot: hayek.Snapshot, size: int, seconds: float) -> float:
    lines = [
        " ".join(
            [
                *map(str, (agent.wealth, *agent.record)),
                *(w for tree in trees for w in (*_prefix(tree), "end")),
            ]
        )
        for agent, trees in zip(snapshot.agents, trees_of(snapshot), strict=True)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        program, harness = f"{scratch}/bidding", Path(__file__).with_suffix(".c")
        flags = ["-O3", "-march=native", f'-DPROTOTYPE="{source.resolve()}"']
        subprocess.run(["gcc", *flags, "-o", program, harness, "-lm"], check=True)
        return float(
            subprocess.check_output([program, str(size), str(seconds)], input="\n".join(lines), text=True)
        )


def _prefix(node: hayek.Node) -> Iterator[str]:
    if (steps := steps_of(node)) is not None:
        for step in steps[:-1]:
            yield from ("seq 0 0", *_prefix(step))
        yield from _prefix(steps[-1]) if steps else ["nop 0 0"]
        return
    operator, kind, value = operator_of(node), TYPES.index(node.kind.label), 0.0
    name = NAMES.get(operator, operator)
    if node.name == "CONSTANT":
        name, value = ("", "k", "T" if node.value else "F", "col")[kind], node.value
    elif name == "=":
        name = "==" if node.children[0].kind.label == "number" else "eq"
    yield f"{name} {kind} {value}"
    for child in reversed(node.children) if operator == ">" else node.children:
        yield from _prefix(child)
    yield from ["nop 0 0"] * (node.name == "when")
