"""Every command names the file that it read or wrote."""

from collections.abc import Sequence

import click

import hayek
from hayek.cli.highlighting import print_population
from hayek.cli.waiting import waiting
lazy from hayek import Snapshot
lazy from hayek.lab.activity import busy
lazy from hayek.lab.study import showing

without = click.option(
    "--without", type=int, multiple=True, metavar="ID", help="Leave this agent out; may be repeated."
)
effort = click.option(
    "--effort", default=1.0, show_default=True, help="Multiplies the time that it takes; may be inf."
)
count = click.option(
    "--count", type=int, help="Instances of each size. [default: 100, or as many as fit in a few seconds]"
)


def load(run: str, without: Sequence[int] = ()) -> Snapshot:
    """From here on, the command says what it is doing if that takes long."""
    with waiting("reading"):
        snapshot = hayek.load(run)
    played = showing.without(snapshot, *without)
    left_out = f", of which {len(played.agents)} play" * bool(without)
    click.echo(f"read {snapshot.source}: {_agents(snapshot)}{left_out}", err=True)
    return played


def hand_over(old: Snapshot, new: Snapshot, out: str | None) -> None:
    """Writes or prints a population that was made from another."""
    with busy("writing"):
        text, earlier = hayek.show(new), hayek.show(old)
        if out:
            hayek.save(new, out)
    if not out:
        print_population(text)
    sizes = f"{len(text):,} characters from {len(earlier):,}"
    click.echo(f"{f'wrote {out}' if out else 'printed'}: {_agents(new)}, {sizes}", err=True)


def _agents(snapshot: Snapshot) -> str:
    return f"{len(snapshot.agents)} agent{'s' * (len(snapshot.agents) != 1)}"
