from typing import Any

import click

import hayek
from hayek.cli import options


@click.command("report")
@options.run
@click.option("--out", type=click.Path(), help="The page to write. [default: beside the population]")
@options.sizes
@options.count
@options.seed
def command(**arguments: Any) -> None:
    """Write one HTML page: plots, roles, programs, a replay."""
    click.echo(f"wrote {hayek.report(**arguments)}")
