"""A short run of every installed language in every installed world, beside the untrained economy."""

import tempfile
from itertools import product
from statistics import median

import click

import hayek
from hayek.cli.output import print_table

LEARNS_BY = 0.1  # over the untrained economy


@click.command(help=__doc__)
@click.option("--cpu-seconds", default=12.0, show_default=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--size", default=4, show_default=True)
@click.option("--world", "chosen", multiple=True, help="[default: all]")
def main(cpu_seconds: float, seeds: int, size: int, chosen: tuple[str, ...]) -> None:
    worlds, languages = (
        [item["name"] for item in hayek.list_plugins()[kind]] for kind in ("worlds", "languages")
    )
    rows = []
    for world, language in product(chosen or worlds, languages):
        trained, untrained = [], []
        for seed in range(101, 101 + seeds):
            with tempfile.TemporaryDirectory() as scratch:
                settings = {"seed": seed, "target": 1}
                best = hayek.train(
                    world, language, settings=settings, cpu_seconds=cpu_seconds, out=scratch
                ).best
            trained.append(hayek.evaluate(best, size, 200).share)
            untrained.append(hayek.evaluate(best.untrained(), size, 200).share)
        learns = "yes" if median(trained) > median(untrained) + LEARNS_BY else "NO"
        rows.append(
            [
                world,
                language,
                ", ".join(f"{share:.0%}" for share in trained),
                f"{median(untrained):.0%}",
                learns,
            ]
        )
    print_table(["world", "language", f"solved at size {size}, by seed", "untrained", "learns"], rows)


if __name__ == "__main__":
    main()
