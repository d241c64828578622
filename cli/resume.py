from typing import Any

import click

import hayek
from hayek.cli import options
lazy from hayek.cli.progress import watched


@click.command("resume")
@click.argument("run", type=click.Path(), metavar="DIR")
@options.settings
@options.budget
@options.jobs
def command(**arguments: Any) -> None:
    """Train a run some more, with any edits to its files.

    With no budget, it spends what is left of the last one.
    """
    watched(lambda watch: hayek.resume(**arguments, watch=watch))
