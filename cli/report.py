from collections.abc import Sequence
from typing import Any

import click

import hayek
from hayek.cli import loading, options
lazy from hayek.lab.activity import busy


@click.command("report")
@options.run
@click.option("--out", type=click.Path(), help="The page to write. [default: beside the population]")
@options.sizes
@loading.count
@options.seed
@loading.effort
@loading.without
def command(run: str, without: Sequence[int], **arguments: Any) -> None:
    """Write one HTML page: plots, roles, programs, replays."""
    snapshot = loading.load(run, without)
    with busy("writing the report"):
        path = hayek.report(snapshot, **arguments)
    click.echo(f"wrote {path}")
