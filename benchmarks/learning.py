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


SOLVER: dict[str, object] = {"target": 1}  # a perfect validation cannot be beaten, so the run may end there
HELPED = SOLVER | {"partial_reward": True, "top_senses": True}
TASKS = {
    "sexpr": Task("sexpr", 300, 5, dict.fromkeys((2, 5, 10, 20, 50, 100, 200), 200), {}),
    "post": Task("post", 600, 5, {5: 2000, 50: 1000, 200: 500, 1000: 200}, SOLVER, first_seed=201),
    "production": Task("production", 600, 3, dict.fromkeys((4, 8, 20, 50, 200), 500), SOLVER),
    "production-helped": Task("production", 600, 3, dict.fromkeys((4, 8, 20, 50, 200), 500), HELPED),
}


def measure(task: Task, preset: str | None, folder: Path, seed: int) -> list[float]:
    """CPU seconds, restarts, then the shares solved: trained, and untrained."""
    run = hayek.train(
        language=task.language,
        preset=preset,
        settings=task.settings,
        seed=seed,
        cpu_seconds=task.cpu_seconds,
        out=folder / str(seed),
    )
    shares = [
        hayek.evaluate(population, size, count).share
        for population in (run.best, run.best.untrained())
        for size, count in task.counts.items()
    ]
    return [run.spent.cpu_seconds, run.metrics[-1]["restarts"], *shares]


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
    medians, sizes = [median(column) for column in zip(*results, strict=True)], len(task.counts)
    rows = [
        [label, f"{seconds:.0f}", f"{restarts:g}", *(f"{share:.1%}" for share in shares[:sizes])]
        for label, (seconds, restarts, *shares) in zip([*numbers, "median"], [*results, medians], strict=True)
    ]
    rows.append(["untrained", "", "", *(f"{share:.1%}" for share in medians[-sizes:])])
    print_table(["seed", "CPU s", "restarts", *(f"n = {size}" for size in task.counts)], rows)


if __name__ == "__main__":
    main()
