"""Creation agents against plain mutation on Blocks World, at equal CPU time and at equal births."""

import math
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product
from statistics import median
from time import process_time
from typing import NamedTuple

import click

import hayek
from benchmarks.populations import RECORDS
from hayek.cli.output import print_table
from hayek.core.economy.rules import CREATORS
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.writing import write_population
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import Attempt, History

ARMS: dict[str, Mapping[str, object]] = {
    "plain mutation": {},
    "creators": CREATORS,
    "creators, no property rights": CREATORS | {"property_rights": False},
}
SIZES, COUNT = (2, 3, 5, 10, 20, 50), 200


class Stage(NamedTuple):
    births: float
    best: str


def stages(arm: str, seed: int, cpu_seconds: float) -> list[Stage]:
    """The best population so far, about once a second."""
    start = hayek.Snapshot.empty(Settings.of().revised({**RECORDS, **ARMS[arm], "seed": seed}))
    history = History(0, write_population(start), write_population(start))
    start.settings.learner.prepare(start.setup)
    attempt, end, reached = Attempt(start, history), process_time() + cpu_seconds, []
    while process_time() < end:
        attempt.advance(min(1, cpu_seconds / 20), math.inf)
        rows = pairwise([{"instances": 0}, *history.metrics])
        births = sum(row["births"] * (row["instances"] - last["instances"]) for last, row in rows)
        reached.append(Stage(births, history.best))
    return reached


@click.command(help=__doc__)
@click.option("--first-seed", default=101, show_default=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--cpu-seconds", default=180.0, show_default=True, help="For each run.")
@click.option("--jobs", default=1, show_default=True, help="Runs at once.")
def main(first_seed: int, seeds: int, cpu_seconds: float, jobs: int) -> None:
    numbers = range(first_seed, first_seed + seeds)
    with ProcessPoolExecutor(jobs) as pool:
        futures = {key: pool.submit(stages, *key, cpu_seconds) for key in product(ARMS, numbers)}
        runs = {key: future.result() for key, future in futures.items()}
    fewest = min(run[-1].births for run in runs.values())

    def cell(texts: list[str], untrained: bool = False) -> str:
        populations = (read_population(text) for text in texts)
        shares = [hayek.evaluate(p.untrained() if untrained else p, SIZES, COUNT).share for p in populations]
        return f"{median(shares):.1%} ({', '.join(f'{share:.0%}' for share in shares)})"

    rows = []
    for arm in ARMS:
        own = [runs[arm, seed] for seed in numbers]
        last = [run[-1].best for run in own]
        early = [next(stage.best for stage in run if stage.births >= fewest) for run in own]
        births = f"{median(run[-1].births for run in own):,.0f}"
        rows.append([arm, births, cell(last), cell(early), cell(last, untrained=True)])
    print_table(["arm", "births", "equal CPU time", f"{fewest:,.0f} births", "untrained"], rows)
    click.echo(f"Share solved over sizes {SIZES}: the median, then each seed.")
    click.echo("paper: creators are 30-50% better at equal births, and no better at equal CPU time")


if __name__ == "__main__":
    main()
