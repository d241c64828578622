"""Trains from random code on several seeds, then plays each frozen result on fresh instances."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

import hayek
from hayek.cli import options
from hayek.cli.output import print_table


class Task(NamedTuple):
    language: str
    cpu_seconds: float
    seeds: int
    #: By size, how many instances to play.
    counts: dict[int, int]
    settings: dict[str, object]
    first_seed: int = 101
    world: str = "blocks"
    measures: tuple[str, ...] = ("solved",)
    paper: str = ""


SOLVER: dict[str, object] = {"target": 1}  # a perfect validation cannot be beaten, so the run may end there
HELPED = SOLVER | {"partial_reward": True, "top_senses": True}
FACELETS = SOLVER | {"progress": "facelets"}
# Where only the end pays, the cube needs what Rush Hour does.
SCRAMBLES = FACELETS | {"scheme": 1, "cushion": 0.02, "tilt": 0.5, "action_share": 0.95, "max_nodes": 60}
VARIANTS: dict[str, tuple[dict[str, object], str]] = {
    "no-num-correct": ({"num_correct": False}, "about 50 blocks"),
    "random-node": ({"num_correct": False, "random_node": True}, "20 blocks, and the exact num-correct"),
    "10-colours": ({"colours": 10}, "50 blocks"),
    "20-colours": ({"colours": 20}, "50 blocks"),
}
TASKS = {
    "sexpr": Task(
        "sexpr",
        60,
        5,
        dict.fromkeys((2, 5, 20, 50, 100, 200), 500),
        SOLVER,
        first_seed=501,
        paper="about 100% at n = 100 and almost 90% at n = 200, after a week",
    ),
    **{
        name: Task("sexpr", 300, 3, dict.fromkeys((5, 10, 20, 50), 200), settings, 301, paper=paper)
        for name, (settings, paper) in VARIANTS.items()
    },
    "post": Task("post", 120, 5, {5: 2000, 50: 1000, 200: 500, 1000: 200}, SOLVER, first_seed=501),
    "production": Task("production", 600, 3, dict.fromkeys((4, 8, 20, 50, 200), 500), SOLVER),
    "production-helped": Task("production", 600, 3, dict.fromkeys((4, 8, 20, 50, 200), 500), HELPED),
    "cube": Task(
        "sexpr",
        180,
        5,
        {100: 1000},
        SOLVER,
        401,
        "rubik",
        ("in_order", "solved"),
        "about 10 cubies, no whole cube",
    ),
    "cube-facelets": Task(
        "sexpr", 180, 3, {100: 1000}, FACELETS, 101, "rubik", ("facelets_gained", "solved"), "about 20 gained"
    ),
    **{
        f"cube-scrambles-{model}": Task(
            "sexpr",
            180,
            3,
            dict.fromkeys((5, 10, 20, 30), 500),
            SCRAMBLES | {"model": model},
            world="rubik",
            paper="80% at 20 moves and 40% at 30, in a model that it does not name",
        )
        for model in "AB"
    },
}


def measure(task: Task, preset: str | None, folder: Path, seed: int) -> list[float]:
    """CPU seconds, restarts, then each measure at each size: trained, and untrained."""
    run = hayek.train(
        task.world,
        task.language,
        preset=preset,
        settings=task.settings,
        seed=seed,
        cpu_seconds=task.cpu_seconds,
        out=folder / str(seed),
    )
    results = [
        hayek.evaluate(population, size, count).sizes[0]
        for population in (run.best, run.best.untrained())
        for size, count in task.counts.items()
    ]
    means = [result.measures[name] for result in results for name in task.measures]
    return [run.spent.cpu_seconds, run.metrics[-1]["restarts"], *means]


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(TASKS)))
@click.option("--first-seed", type=int, help="[default: the task's, which tuning never used]")
@click.option("--seeds", type=int, help="[default: the task's]")
@click.option("--cpu-seconds", type=float, help="For each seed. [default: the task's]")
@click.option("--preset")
@options.settings
@click.option("--jobs", default=1, show_default=True, help="Seeds to run at once.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the runs in this folder.")
def main(
    name: str,
    first_seed: int | None,
    seeds: int | None,
    cpu_seconds: float | None,
    preset: str | None,
    settings: dict[str, object],
    jobs: int,
    out: Path | None,
) -> None:
    task = TASKS[name]
    task = task._replace(cpu_seconds=cpu_seconds or task.cpu_seconds, settings=task.settings | settings)
    first = task.first_seed if first_seed is None else first_seed
    numbers = range(first, first + (seeds or task.seeds))
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(jobs) as pool:
        results = list(pool.map(partial(measure, task, preset, out or Path(scratch)), numbers))
    medians = [median(column) for column in zip(*results, strict=True)]
    columns = [(size, name) for size in task.counts for name in task.measures]

    def cells(means: list[float]) -> list[str]:
        return [
            f"{mean:.1%}" if name == "solved" else f"{mean:.1f}"
            for (_, name), mean in zip(columns, means, strict=False)
        ]

    rows = [
        [label, f"{seconds:.0f}", f"{restarts:g}", *cells(means)]
        for label, (seconds, restarts, *means) in zip([*numbers, "median"], [*results, medians], strict=True)
    ]
    rows.append(["untrained", "", "", *cells(medians[-len(columns) :])])
    print_table(["seed", "CPU s", "restarts", *(f"{name}, n = {size}" for size, name in columns)], rows)
    if task.paper:
        click.echo(f"paper: {task.paper}")


if __name__ == "__main__":
    main()
