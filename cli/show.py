from typing import Any

import click

import hayek
from hayek.cli import options
from hayek.cli.highlighting import print_population
from hayek.cli.loading import load
lazy from hayek.lab.activity import busy


@click.command("show")
@options.run
@click.option("--sort", help="By wealth, wins, bid, language or id.")
@click.option("--top", type=int, help="Only the first so many; the richest, unless sorted.")
@click.option("--language", help="Only agents of this language.")
@click.option("--id", "ids", type=int, multiple=True, help="Only this agent; may be repeated.")
@click.option("--min-wealth", default=0.0, help="Only agents with this much.")
@click.option("--min-wins", default=0, help="Only agents that won this many auctions.")
def command(run: str, **choices: Any) -> None:
    """Print a population file."""
    snapshot = load(run)
    with busy("writing"):
        text = hayek.show(snapshot, **choices)
    print_population(text)
