"""Trains on Gymnasium's environments with no settings, and plays each frozen result on fresh episodes."""

import tempfile
from pathlib import Path
from statistics import median

import click

import hayek
from hayek.cli.output import print_table
from hayek.worlds.gymnasium.making import make

USUAL = ("Taxi-v4", "FrozenLake-v1", "MiniGrid-DoorKey-5x5-v0")


def optimum(name: str) -> float:
    """For a lake: the best chance of reaching the goal within the limit, by value iteration."""
    env = make(name, "")
    table, values = env.unwrapped.P, dict.fromkeys(env.unwrapped.P, 0.0)
    for _ in range(env.spec.max_episode_steps):
        values = {
            seen: max(
                sum(share * (paid if ends else values[after]) for share, after, paid, ends in outcomes)
                for outcomes in actions.values()
            )
            for seen, actions in table.items()
        }
    return values[0]


def measure(name: str, seed: int, seconds: float, count: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "run")
        best = hayek.train("gymnasium", settings={"id": name}, seed=seed, cpu_seconds=seconds, out=out).best
    trained, untrained = (hayek.evaluate(each, count=count).sizes[0] for each in (best, best.untrained()))
    return [trained.measures["solved"], trained.measures["return"], untrained.measures["solved"]]


@click.command(help=__doc__)
@click.argument("ids", nargs=-1)
@click.option("--first-seed", default=101, show_default=True)
@click.option("--seeds", default=5, show_default=True)
@click.option("--cpu-seconds", default=20.0, show_default=True)
@click.option("--count", default=1000, show_default=True, help="Episodes in each evaluation.")
def main(ids: tuple[str, ...], first_seed: int, seeds: int, cpu_seconds: float, count: int) -> None:
    rows = []
    for name in ids or USUAL:
        results = [measure(name, seed, cpu_seconds, count) for seed in range(first_seed, first_seed + seeds)]
        solved, earned, untrained = map(median, zip(*results, strict=True))
        each = ", ".join(f"{result[0]:.1%}" for result in results)
        best = f"{optimum(name):.1%}" if name.startswith("FrozenLake") else ""
        rows.append([name, each, f"{solved:.1%}", f"{earned:.2f}", f"{untrained:.1%}", best])
    print_table(["", "solved, by seed", "median", "return", "untrained", "optimum"], rows)


if __name__ == "__main__":
    main()
