"""Seconds that each command takes on a trained population, and on one ten times as large."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

import hayek
from benchmarks.populations import EXAMPLES, repeated
from benchmarks.startup import HAYEK, timed
from hayek.cli.output import print_table
from hayek.lab.evaluation import deal

Twins = tuple[list[Any], Callable[[], object]]


def commands(file: Path, size: int) -> Iterator[Twins]:
    """The words of each, and its twin in Python."""
    new = (file.with_name(f"{file.stem}-{number}") for number in range(100))
    world = hayek.load(file).setup.world
    instances = file.with_suffix(".txt")
    instances.write_text("\n".join(world.write(state) for state in deal(world, size, 20, 0)))
    for name in "check", "fmt", "show", "simplify":
        yield [name, file], partial(getattr(hayek, name), file)
    yield ["eval", file, "--size", size], partial(hayek.evaluate, file, size)
    yield ["solve", file, instances], partial(hayek.solve, file, instances)
    yield ["trace", file, "--size", size], partial(hayek.trace, file, size=size)
    yield ["diff", file, file, "--size", size], partial(hayek.diff, file, file, size=size)
    run = next(new)
    yield (
        ["train", "--from", file, "--instances", 100, "--out", run],
        partial(hayek.train, start=file, instances=100, out=next(new)),
    )
    yield ["resume", run, "--instances", 100], partial(hayek.resume, run, instances=100)


@click.command(help=__doc__)
@click.option("--language", default="sexpr", show_default=True)
@click.option("--agents", default=300, show_default=True)
@click.option("--size", default=20, show_default=True)
def main(language: str, agents: int, size: int) -> None:
    example = hayek.load(EXAMPLES / f"{language}.hayek")
    rows: dict[str, list[str]] = {}
    hayek.evaluate(example, 1, 1)  # compiles
    with tempfile.TemporaryDirectory() as scratch:
        for count in agents, 10 * agents:
            file = Path(scratch, f"{count}.hayek")
            hayek.save(repeated(example, count), file)
            for words, twin in commands(file, size):
                line = partial(subprocess.run, [*HAYEK, *map(str, words)], capture_output=True, check=True)
                rows.setdefault(words[0], [words[0]]).extend(f"{timed(way, 1):.2f}" for way in (line, twin))
    columns = [f"{way}, {count} agents" for count in (agents, 10 * agents) for way in ("CLI", "Python")]
    print_table(["", *columns], rows.values(), left=[""])


if __name__ == "__main__":
    main()
