"""The Santa Fe trail by `gp` and by DEAP, with the same primitives, population and generations.

Each seed starts afresh until a program eats all 89 pieces.
"""

import runpy
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any, NamedTuple

import click

import hayek
from benchmarks import deap_ant
from benchmarks.deap_ant import GENERATIONS, PROGRAMS, TOURNAMENT
from benchmarks.koza import Koza
from hayek.cli.output import print_table

FOOD = 89
SETTINGS = {"training": "whole", "cases": 1, "programs": PROGRAMS, "tournament": TOURNAMENT, "target": 1}


class Try(NamedTuple):
    evaluations: int
    seconds: float
    solved: bool


def by_gp(max_nodes: int, seed: int) -> Try:
    with tempfile.TemporaryDirectory() as scratch:
        run = hayek.train(
            "ant",
            Koza,
            learner="gp",
            settings=SETTINGS | {"max_nodes": max_nodes},
            instances=PROGRAMS * (GENERATIONS + 1),
            seed=seed,
            out=Path(scratch, "run"),
        )
        solved = hayek.evaluate(run, FOOD, 1, trained_on=True).sizes[0].solved > 0
        if solved and deap_ant.eaten(_in_deap(run.best)) != FOOD:
            raise click.ClickException(f"DEAP's ant does not eat it all by this program:\n{hayek.show(run)}")
        return Try(run.spent.instances, run.spent.cpu_seconds, solved)


def _in_deap(best: hayek.Snapshot) -> str:
    def written(node: hayek.Node) -> str:
        if node.name == "MOVE":
            return str(node.rule.word.name)  # type: ignore[union-attr]
        if node.name == "branch":
            return f"branch({', '.join(map(written, node.children[1:]))})"
        if len(node.children) == 1:
            return written(node.children[0])
        return f"{'two' if len(node.children) == 2 else 'three'}({', '.join(map(written, node.children))})"

    language: Any = best.setup.languages[0]
    return written(language.tree(best.agents[0].program))


def by_deap(toolbox: Any, seed: int) -> Try:
    began = process_time()
    evaluations, eaten = deap_ant.evolve(toolbox, seed, FOOD)
    return Try(evaluations, process_time() - began, eaten == FOOD)


def example_toolbox(file: Path) -> Any:
    names = runpy.run_path(str(file))
    names["ant"].parse_matrix(file.with_name("ant").joinpath("santafe_trail.txt").read_text().splitlines())
    return names["toolbox"]


def until_solved(search: Callable[[int], Try], seed: int, most: int) -> list[Try]:
    tries = [search(1000 * seed)]
    while not tries[-1].solved and len(tries) < most:
        tries.append(search(1000 * seed + len(tries)))
    return tries


@click.command(help=__doc__)
@click.option("--first-seed", default=101, show_default=True)
@click.option("--seeds", default=5, show_default=True)
@click.option("--starts", default=20, show_default=True, help="The most for one seed.")
@click.option(
    "--example",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Run examples/gp/ant.py from DEAP's source package, in place of our driver.",
)
def main(first_seed: int, seeds: int, starts: int, example: Path | None) -> None:
    searches = {
        "DEAP": partial(by_deap, example_toolbox(example) if example else deap_ant.own_toolbox()),
        "gp, max_nodes=50": partial(by_gp, 50),
        "gp": partial(by_gp, 300),
    }
    by_gp(50, 0)  # loads the kernels
    results: dict[str, list[list[Try]]] = {name: [] for name in searches}
    for seed in range(first_seed, first_seed + seeds):
        for name, search in searches.items():
            results[name].append(until_solved(search, seed, starts))
    rows, rates = [], []
    for name, runs in results.items():
        tries = [each for run in runs for each in run]
        rates.append(sum(each.evaluations for each in tries) / sum(each.seconds for each in tries))
        times = [(not run[-1].solved, sum(each.seconds for each in run)) for run in runs]
        written = [f"{'over ' * failed}{seconds:.2f}" for failed, seconds in times]
        middle = median(float("inf") if failed else seconds for failed, seconds in times)
        solved = f"{sum(each.solved for each in tries)} of {len(tries)}"
        speed = [f"{rates[-1]:,.0f}", f"{rates[-1] / rates[0]:.1f}"]
        rows.append([name, *speed, solved, ", ".join(written), f"{middle:.2f}"])
    print_table(["", "evaluations a second", "ratio", "starts solved", "CPU s to eat all", "median"], rows)


if __name__ == "__main__":
    main()
