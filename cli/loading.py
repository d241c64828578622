"""Every command names the file that it read."""

from typing import TYPE_CHECKING

import click

import hayek

if TYPE_CHECKING:
    from hayek import Snapshot


def load(run: str) -> "Snapshot":
    snapshot = hayek.load(run)
    agents = len(snapshot.agents)
    click.echo(f"read {snapshot.source}: {agents} agent{'s' * (agents != 1)}", err=True)
    return snapshot
