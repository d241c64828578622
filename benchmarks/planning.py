"""Trains on the small tasks of the 2023 planning competition's learning track, and solves its test tasks.

DATA holds best-known.tsv and a folder for each domain, with domain.pddl, training/ and testing/. Runs, plans
and results go into OUT, and what is already there is not measured again.
"""

import json
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean, median
from time import process_time
from typing import Any

import click

import hayek

#: By arm, its learner and its settings. The last two arms start from the economy's run.
TRAINED: dict[str, tuple[str, dict[str, object]]] = {
    "economy": ("economy", {}),
    "hillclimb": ("hillclimb", {}),
    "gp": ("gp", {}),
    "revisits": ("economy", {"economy.revisits": True, "relational.revisits": True}),
    "evolved-bids": ("economy", {"bids": "evolved"}),
    "no-toward": ("economy", {"toward": 0}),
    "no-settled": ("economy", {"settled": False}),
    "no-enable": ("economy", {"enable": 0}),
}
ARMS = [*TRAINED, "untrained", "revisits-in-play"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--domains", help="With commas between. [default: all]")
@click.option("--arm", "arms", type=click.Choice(ARMS), multiple=True, default=["economy"], show_default=True)
@click.option("--seed", "seeds", type=int, multiple=True, default=[101, 102, 103], show_default=True)
@click.option("--cpu-seconds", default=60.0, show_default=True, help="Of training.")
@click.option("--seconds", default=30.0, show_default=True, help="Of CPU time, for each test task.")
@click.option("--every", default=1, show_default=True, help="Take one test task in so many.")
@click.option("--table", is_flag=True, help="Measure nothing; sum up what OUT holds.")
def main(
    data: Path,
    out: Path,
    domains: str | None,
    arms: tuple[str, ...],
    seeds: tuple[int, ...],
    cpu_seconds: float,
    seconds: float,
    every: int,
    table: bool,
) -> None:
    names = domains.split(",") if domains else sorted(path.parent.name for path in data.glob("*/domain.pddl"))
    for seed, arm, name in () if table else product(seeds, arms, names):
        if not (results := out / arm / f"{name}-{seed}.json").exists():
            policy = _policy(data / name, out, arm, seed, cpu_seconds)
            tasks = sorted((data / name).glob("testing/*/*.pddl"))[every - 1 :: every]
            rows = {
                task.relative_to(data).as_posix(): _solved(
                    policy, task, results.with_suffix(".plans") / task.parent.name, seconds
                )
                for task in tasks
            }
            results.parent.mkdir(parents=True, exist_ok=True)
            results.write_text(json.dumps(rows))
    _print_table(data, out, every, seconds)


def _policy(home: Path, out: Path, arm: str, seed: int, cpu_seconds: float) -> Any:
    if arm not in TRAINED:
        trained = _policy(home, out, "economy", seed, cpu_seconds)
        if arm == "untrained":
            return trained.untrained(seed)
        return trained.empty(trained.settings.revised(TRAINED["revisits"][1])).holding(trained.population)
    (learner, changes), folder = TRAINED[arm], out / arm / f"{home.name}-{seed}"
    if not folder.exists():
        settings = {"domain": str(home / "domain.pddl"), "tasks": str(home / "training"), **changes}
        hayek.train(
            "pddl", learner=learner, settings=settings, seed=seed, cpu_seconds=cpu_seconds, out=folder
        )
    return hayek.load(folder)


def _solved(policy: Any, task: Path, plans: Path, seconds: float) -> tuple[int | None, float]:
    """The plan's length, and the CPU seconds for reading, solving and replaying."""
    began = process_time()
    (solution,) = hayek.solve(policy, task, plans=plans, seconds=seconds)
    return len(solution.actions) if solution.solved else None, process_time() - began


def _print_table(data: Path, out: Path, every: int, seconds: float) -> None:
    known = dict(map(str.split, (data / "best-known.tsv").read_text().splitlines()))
    found = defaultdict(list)
    for path in sorted(out.glob("*/*.json")):
        rows = json.loads(path.read_text()).items()
        taken = [(task, *row) for task, row in rows if int(Path(task).stem.removeprefix("p")) % every == 0]
        found[path.parent.name, path.stem.rpartition("-")[0]].append(taken)
    click.echo("arm\tdomain\ttasks\tsolved, by seed\tmedian\tlength / best known\tslowest solved")
    for (arm, name), runs in found.items():
        solved = [[row for row in rows if row[1] is not None and row[2] <= seconds] for rows in runs]
        ratios = [fmean(length / int(known[task]) for task, length, _ in rows) for rows in solved if rows]
        counts, slowest = list(map(len, solved)), max((row[2] for rows in solved for row in rows), default=0)
        lengths = " ".join(f"{ratio:.3f}" for ratio in ratios)
        click.echo(f"{arm}\t{name}\t{len(runs[0])}\t{counts}\t{median(counts):g}\t{lengths}\t{slowest:.1f} s")


if __name__ == "__main__":
    main()
