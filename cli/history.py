import click

import hayek
from hayek.cli import options
from hayek.cli.output import print_json, print_table
from hayek.cli.waiting import waiting
lazy from hayek.core.errors import printable


@click.command("history")
@click.argument("run", type=click.Path(), metavar="DIR")
@options.as_json
def command(run: str, as_json: bool) -> None:
    """List a run's earlier populations, and say what became of an edit.

    Each is a population file, which any command can open.
    """
    with waiting("reading"):
        found = hayek.history(run)
    if as_json:
        print_json(found)
        return
    rows = [
        [each.file, f"{each.instances:,}", each.restarts, each.level, each.agents, f"{each.validation:.3f}"]
        for each in found.earlier
    ]
    if rows:
        print_table(["file", "instances", "learner", "level", "agents", "validation"], rows, left=["file"])
    else:
        click.echo("It has kept no earlier population yet.")
    if found.kept_at is not None:
        click.echo(f"\nIts best population was kept after {found.kept_at:,} instances.")
    if found.edit:
        click.echo("\n".join(["", *map(printable, found.edit.lines)]))
