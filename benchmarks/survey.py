"""The speed of every language and every learner in every world: training, then play at two sizes."""

import tempfile
from collections.abc import Iterator
from itertools import cycle
from random import Random
from time import process_time

import click

import hayek
from hayek.cli.output import print_table
from hayek.core.state import SPENT

PLAY_SECONDS = 0.2


def entrants() -> Iterator[tuple[str, list[str]]]:
    plugins = hayek.list_plugins()
    yield from (("economy", [language["name"]]) for language in plugins["languages"])
    yield from ((learner["name"], []) for learner in plugins["learners"] if learner["name"] != "economy")


def microseconds_an_action(snapshot: hayek.Snapshot, size: int) -> str:
    policy, world, rng = snapshot.policy, snapshot.setup.world, Random(0)
    policy.play(world.deal(1, rng))
    instances = cycle([world.deal(size, rng) for _ in range(20)])
    actions, began = 1, process_time()
    while process_time() - began < PLAY_SECONDS:
        actions += policy.play(next(instances))[SPENT]
    return f"{(process_time() - began) * 1e6 / actions:.3g}"


def survey(world: str, learner: str, languages: list[str], seconds: float) -> list[object]:
    with tempfile.TemporaryDirectory() as scratch:
        run = hayek.train(world, languages, learner=learner, seed=101, cpu_seconds=seconds, out=scratch)
        best, spent, work = run.best, run.spent, max((row["work"] for row in run.metrics), default=0)
    usual = best.setup.world.sizes[len(best.setup.world.sizes) // 2]
    sizes = usual, min(10 * usual, best.setup.world.max_size)
    rates = f"{spent.instances / spent.cpu_seconds:.0f}", f"{work / spent.cpu_seconds / 1e6:.0f}"
    return [*rates, *(cell for size in sizes for cell in (size, microseconds_an_action(best, size)))]


@click.command(help=__doc__)
@click.option("--cpu-seconds", default=2.0, show_default=True, help="Of training, for each.")
@click.option("--world", "chosen", multiple=True, help="[default: all]")
def main(cpu_seconds: float, chosen: tuple[str, ...]) -> None:
    rows = []
    for world in chosen or [world["name"] for world in hayek.list_plugins()["worlds"]]:
        for learner, languages in entrants():
            try:
                rows.append(
                    [world, *(languages or [learner]), *survey(world, learner, languages, cpu_seconds)]
                )
            except hayek.HayekError as error:
                click.echo(f"{learner} in {world}: {error}", err=True)
    columns = ["world", "", "instances a second", "million steps", *["size", "microseconds an action"] * 2]
    print_table(columns, rows, left=["world", ""])


if __name__ == "__main__":
    main()
