"""Every command names the file that it read or wrote."""

import click

import hayek
from hayek.cli.highlighting import print_population
lazy from hayek import Snapshot


def load(run: str) -> Snapshot:
    snapshot = hayek.load(run)
    click.echo(f"read {snapshot.source}: {_agents(snapshot)}", err=True)
    return snapshot


def hand_over(old: Snapshot, new: Snapshot, out: str | None) -> None:
    """Writes or prints a population that was made from another."""
    text = hayek.show(new)
    if out:
        hayek.save(new, out)
    else:
        print_population(text)
    sizes = f"{len(text):,} characters from {len(hayek.show(old)):,}"
    click.echo(f"{f'wrote {out}' if out else 'printed'}: {_agents(new)}, {sizes}", err=True)


def _agents(snapshot: Snapshot) -> str:
    return f"{len(snapshot.agents)} agent{'s' * (len(snapshot.agents) != 1)}"
