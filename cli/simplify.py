import click

import hayek
from hayek.cli import options
from hayek.cli.loading import hand_over, load
lazy from hayek.lab.activity import busy


@click.command("simplify")
@options.run
@options.out
def command(run: str, out: str | None) -> None:
    """Make programs plainer, with the same actions and bids."""
    snapshot = load(run)
    with busy("simplifying"):
        plain = hayek.simplify(snapshot)
    hand_over(snapshot, plain, out)
