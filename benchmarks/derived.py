"""The derived languages beside the hand-made ones of 0.2.0, in one run.

--before is a Python that has 0.2.0 installed. Times are CPU times, and each is the least of a few turns.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import fmean, median
from time import process_time
from typing import cast

import click
from attrs import evolve

import hayek
from benchmarks.populations import EXAMPLES
from hayek.cli.output import print_table
from hayek.core.derived import mutation
from hayek.core.derived.draft import PROGRAM, Draft
from hayek.core.kernels.nodes import SPAN
from hayek.core.kernels.primitives import copy, kernel, onward

LANGUAGES = ("sexpr", "post", "production")
#: Each example's size and count, for about a second of play.
PLAYS = {"sexpr": (50, 2000), "post": (200, 4000), "production": (20, 20_000)}
SIZES = [2, 4, 6, 8, 12, 20, 50]
UNTUNED = f"""
seeds = 10
first_seed = 101
rules = "own"
budget.cpu_seconds = 30
arms = [{{ name = "", grid.language = {list(LANGUAGES)} }}]
worlds.blocks.sizes = {SIZES}
"""
before = click.option("--before", required=True, type=click.Path(exists=True), help="A Python with 0.2.0.")


def probe(python: str, name: str, *arguments: object, **variables: str) -> dict[str, float]:
    command = [python, "-P", str(Path(__file__).with_name("probes.py")), name, json.dumps(arguments)]
    found: dict[str, float] = json.loads(subprocess.check_output(command, env=os.environ | variables))
    return found


def both(old: str, name: str, *arguments: object, turns: int = 3) -> list[float]:
    """The two take turns, and must agree on all but the time."""
    results = [[probe(python, name, *arguments) for python in (old, sys.executable)] for _ in range(turns)]
    if len({result.get("solved") for pair in results for result in pair}) > 1:
        raise RuntimeError(f"the two versions play {arguments} differently: {results[0]}")
    return [min(result["seconds"] for result in own) for own in zip(*results, strict=True)]


@kernel
def edit_again_and_again(draft: Draft, count: int) -> int:
    """Each time from the same parent, which is its own donor. Returns how many edits were made."""
    cells, desk, made = draft.cells, draft.desk[0], 0
    for _ in range(count):
        copy(onward(cells, PROGRAM), onward(cells, desk.donor), 0, cells[desk.donor + SPAN])
        made += mutation.mutate(draft, mutation.MUTATE) == mutation.DONE
    return made


def one_edit(name: str) -> float:
    """The library's edits on the example's agents. Tries that change nothing count towards the time."""
    example = hayek.load(EXAMPLES / f"{name}.hayek")
    own = cast("hayek.DerivedLanguage", example.setup.languages[0]).edits[mutation.OWN_EDITS :]
    settings = example.settings.revised({"mutate_again": 0, **dict.fromkeys(own, 0)})
    breeder = cast("hayek.DerivedLanguage", settings.setup().languages[0]).breeder
    breeder.call(edit_again_and_again, 0)
    began, made = process_time(), 0
    for agent in example.agents:
        breeder.load(agent.program, agent.program, Random(0))
        made += breeder.call(edit_again_and_again, 5000)
    return (process_time() - began) / made


def mutants(example: hayek.Snapshot, count: int) -> hayek.Snapshot:
    """All different, so that nothing is gained by remembering a text."""
    language, rng = example.setup.languages[0], Random(0)
    programs = {agent.program: agent for agent in example.agents}
    while len(programs) < count:
        parent = rng.choice(example.agents)
        programs.setdefault(
            language.mutate(parent.program, rng, lambda: rng.choice(example.agents).program), parent
        )
    pairs = enumerate(programs.items(), 1)
    return example.with_agents(
        evolve(agent, id=number, program=program) for number, (program, agent) in pairs
    )


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@before
def speed(before: str) -> None:
    """Play, births and reading."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in LANGUAGES:
            file, large = EXAMPLES / f"{name}.hayek", Path(folder, f"{name}.hayek")
            large.write_text(hayek.show(mutants(hayek.load(file), 3000)).partition("\n\n")[2])
            timings = {
                "playing the example, s": both(before, "playing", str(file), *PLAYS[name]),
                "a birth from Python, us": [1e6 * each for each in both(before, "births", name, turns=1)],
                "reading 3,000 agents, s": both(before, "reading", str(large), turns=1),
            }
            rows += [
                [name, what, f"{old:.2f}", f"{new:.2f}", f"{new / old:.2f}"]
                for what, (old, new) in timings.items()
            ]
            rows.append([name, "one compiled edit, us", "", f"{1e6 * one_edit(name):.2f}", ""])
    print_table(["language", "", "0.2.0", "now", "ratio"], rows, left=["language", ""])


@main.command()
@before
def compiling(before: str) -> None:
    """Starting a run: with an empty cache, then for a second language, and then with a warm cache."""
    columns = []
    for python in before, sys.executable:
        with tempfile.TemporaryDirectory() as cache:
            starts = ("sexpr", "blocks"), ("post", "blocks"), ("sexpr", "rubik"), ("sexpr", "blocks")
            columns.append(
                [probe(python, "starting", *start, NUMBA_CACHE_DIR=cache)["seconds"] for start in starts]
            )
    names = "the first ever", "a second language", "a second world", "warm"
    rows = [[name, f"{old:.1f}", f"{new:.1f}"] for name, old, new in zip(names, *columns, strict=True)]
    print_table(["CPU seconds", "0.2.0", "now"], rows, left=["CPU seconds"])


@main.command()
@before
@click.argument("task", type=click.Choice(["scaffold", "cube"]))
@click.option("--seeds", default=5, show_default=True)
@click.option("--first-seed", default=101, show_default=True)
@click.option("--seconds", default=30.0, show_default=True)
def learning(before: str, task: str, seeds: int, first_seed: int, seconds: float) -> None:
    """What `hayek new language` writes, at 20 blocks; or S-expressions on the cube, until it is solved."""

    def runs(python: str) -> list[dict[str, float]]:
        return [probe(python, task, seed, seconds) for seed in range(first_seed, first_seed + seeds)]

    with ThreadPoolExecutor() as pool:
        results = dict(zip(("0.2.0", "now"), pool.map(runs, (before, sys.executable)), strict=True))
    rows = [
        [
            version,
            name,
            f"{median(run[name] for run in own):.3g}",
            " ".join(f"{run[name]:.3g}" for run in own),
        ]
        for version, own in results.items()
        for name in own[0]
    ]
    print_table(["version", "", "median", "by seed"], rows, left=["version", "", "by seed"])


@main.command()
@before
@click.option("--out", required=True, type=click.Path(path_type=Path), help="For the two experiments.")
def languages(before: str, out: Path) -> None:
    """The built-in languages on Blocks World, each under its own rules and untuned, in each version."""
    pythons = {"0.2.0": before, "now": sys.executable}
    out.mkdir(parents=True, exist_ok=True)
    (out / "0.2.0.toml").write_text(UNTUNED)
    (out / "now.toml").write_text(f"{UNTUNED}worlds.blocks.validation_sizes = {SIZES}\n")
    commands = [
        [python, "-Pm", "hayek.cli", "compare", f"{out / name}.toml", "--jobs=1", f"--out={out / name}"]
        for name, python in pythons.items()
    ]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda command: subprocess.run(command, check=True, capture_output=True), commands))
    scores: dict[tuple[str, str], list[float]] = {}
    for version in pythons:
        for row in csv.DictReader((out / version / "runs.csv").read_text().splitlines()):
            scores.setdefault((row["arm"], version), []).append(float(row["value"]))
    rows = [
        [*key, f"{fmean(own):.3f}", " ".join(f"{each:.2f}" for each in own)]
        for key, own in sorted(scores.items())
    ]
    print_table(["arm", "version", "mean", "by seed"], rows, left=["arm", "version", "by seed"])


if __name__ == "__main__":
    main()
