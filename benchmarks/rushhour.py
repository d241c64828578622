"""Trains on all of CARDS, as the paper does, then plays them whole, and the world's own deck, unseen."""

import csv
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import click

import hayek
from hayek.cli import options
from hayek.cli.output import print_table
from hayek.core.files import read_text
from hayek.worlds.rushhour.deck import OWN, SPELT_OUT, deck, spelt_out
from hayek.worlds.rushhour.lot import lay_out
from hayek.worlds.rushhour.notation import Card, read_cards

COLUMNS = ["trained-on cards", "without mergers", "untrained", "unseen", "unseen, untrained"]


def solved(population: hayek.Snapshot, puzzles: str) -> int:
    ends = (population.policy.play(lay_out(*card)) for card in deck(puzzles))
    return sum(end[hayek.STATUS] == hayek.SOLVED for end in ends)


def measure(settings: dict[str, object], cpu_seconds: float, folder: Path, seed: int) -> list[float]:
    run = hayek.train(
        "rushhour", settings=settings, seed=seed, cpu_seconds=cpu_seconds, out=folder / str(seed)
    )
    best, cards = run.best, str(settings["puzzles"])
    plain, untrained = (
        best.with_agents([agent for agent in best.agents if not agent.merged]),
        best.untrained(),
    )
    counts = [solved(population, cards) for population in (best, plain, untrained)]
    return [len(best.agents), *counts, solved(best, OWN), solved(untrained, OWN)]


@click.command(help=__doc__)
@click.argument("cards", type=click.Path(path_type=Path))
@click.option(
    "--limits", type=click.Path(path_type=Path), help="A TSV whose last column is each card's random moves."
)
@click.option("--first-seed", default=101, show_default=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--cpu-seconds", default=900.0, show_default=True, help="For each seed.")
@options.settings
@click.option("--jobs", default=1, show_default=True, help="Seeds to run at once.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the runs in this folder.")
def main(
    cards: Path,
    limits: Path | None,
    first_seed: int,
    seeds: int,
    cpu_seconds: float,
    settings: dict[str, object],
    jobs: int,
    out: Path | None,
) -> None:
    puzzles = str(cards)
    if limits:
        _, *table = csv.reader(read_text(limits).splitlines(), delimiter="\t")
        pairs = zip(read_cards(read_text(cards), puzzles), table, strict=True)
        puzzles = SPELT_OUT + "; ".join(str(Card(card.board, int(row[-1]))) for card, row in pairs)
    numbers, settings = (
        range(first_seed, first_seed + seeds),
        settings | {"puzzles": spelt_out(puzzles), "hold_out": 0},
    )
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(jobs) as pool:
        results = list(pool.map(partial(measure, settings, cpu_seconds, out or Path(scratch)), numbers))
    medians = [median(column) for column in zip(*results, strict=True)]
    labelled = zip([*numbers, "median"], [*results, medians], strict=True)
    print_table(["seed", "agents", *COLUMNS], [[label, *(f"{n:g}" for n in row)] for label, row in labelled])
    click.echo("paper: 9 of its 40 cards at once, and 15 over all runs")


if __name__ == "__main__":
    main()
