"""What a world in plain Python costs, beside the same world in kernels."""

import runpy
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import click

import hayek
from benchmarks.worlds.sorting import KernelSorting, Sorting
from hayek.cli.output import print_table

SORTER = """
language production max_firings=1
agent production bid=1
  if backwards = true -> swap, go left
agent production bid=0.75
  if backwards = true -> swap
agent production bid=0.5
  if backwards = false -> go right
"""
SIZE, COUNT = 30, 10


def template(folder: Path, kernels: bool) -> type[hayek.World]:
    package = hayek.new("world", "walk-kernels" if kernels else "walk", folder, kernels=kernels)
    world: type[hayek.World] = runpy.run_path(str(next(package.glob("*.py"))))["hayek_worlds"]()[0]
    return world


def training(world: type[hayek.World], language: str, seeds: range, seconds: float, folder: Path) -> float:
    """Steps of work a CPU second, validation's time included."""

    def rate(seed: int) -> float:
        out, settings = (
            folder / f"{world.name}-{language}-{seed}",
            {"reach": 1.2, "max_size": world.sizes[-1]},
        )
        run = hayek.train(world, language, settings=settings, seed=seed, cpu_seconds=seconds, out=out)
        return float(run.metrics[-1]["work"] / run.spent.cpu_seconds)

    return median(map(rate, seeds))


def playing(world: type[hayek.World], folder: Path) -> list[float]:
    """Steps a CPU second on large new instances, and then on the same again."""
    hayek.register(world)
    (file := folder / "sorter.hayek").write_text(
        f"world {world.name}\nlearner economy revisits=true\n{SORTER}"
    )
    sorter, rates = hayek.load(file), []
    policy, deal = sorter.policy, sorter.setup.world.deal
    policy.play(deal(2, Random(0)))
    instances = [deal(SIZE, Random(number)) for number in range(COUNT)]
    for _ in range(2):
        began, work = process_time(), policy.work
        if any(policy.play(instance)[hayek.STATUS] != hayek.SOLVED for instance in instances):
            raise click.ClickException(f"the sorter failed in {world.name}")
        rates.append((policy.work - work) / (process_time() - began))
    return rates


@click.command(help=__doc__)
@click.option("--first-seed", default=101, show_default=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--cpu-seconds", default=3.0, show_default=True)
def main(first_seed: int, seeds: int, cpu_seconds: float) -> None:
    numbers, sorting = range(first_seed, first_seed + seeds), (Sorting, KernelSorting)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        walks = [template(folder, kernels) for kernels in (False, True)]
        rates = {
            f"training {name}, {language}": [
                training(own, language, numbers, cpu_seconds, folder) for own in pair
            ]
            for name, pair, language in [
                ("the template", walks, "sexpr"),
                ("sorting", sorting, "sexpr"),
                ("sorting", sorting, "production"),
            ]
        }
        new, again = zip(*(playing(world, folder) for world in sorting), strict=True)
    rates |= {f"playing new rows of size {SIZE}": list(new), "playing those again": list(again)}
    rows = [
        [name, f"{plain / 1e6:.1f}", f"{kernels / 1e6:.1f}", f"{kernels / plain:.1f}"]
        for name, (plain, kernels) in rates.items()
    ]
    print_table(["", "plain, M steps/s", "kernels", "times as slow"], rows)


if __name__ == "__main__":
    main()
