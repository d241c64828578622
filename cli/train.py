from typing import Any

import click

import hayek
from hayek.cli import options
lazy from hayek.cli.progress import watched


@click.command("train")
@click.option("--world", help="[default: blocks]")
@click.option("--language", multiple=True, help="Repeat it for a mixed market. [default: sexpr]")
@click.option("--learner", help="[default: economy]")
@click.option(
    "--preset", metavar="NAME|FILE", help="A group of settings, such as paper, or a TOML file of them."
)
@options.settings
@click.option("--seed", type=int, help="[default: 0]")
@options.budget
@click.option(
    "--attempts", type=int, help="Independent learners. [default: one a job under --seconds, else 1]"
)
@options.jobs
@click.option("--from", "start", type=click.Path(), metavar="RUN", help="Begin with this population.")
@click.option("--out", type=click.Path(), help="A new folder for the run. [default: under runs/]")
def command(**arguments: Any) -> None:
    """Train, for a minute unless told otherwise.

    Ctrl-C saves the run and exits.
    """
    watched(lambda watch: hayek.train(**arguments, watch=watch))
