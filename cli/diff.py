from collections.abc import Sequence
from typing import Any

import click

import hayek
from hayek.cli import loading, options
from hayek.cli.output import print_json, print_table
lazy from hayek.core.errors import printable
lazy from hayek.lab.activity import busy

MOST_SHOWN = 20
COLOURS = {"+": "green", "-": "red"}


@click.command("diff")
@click.argument("old", type=click.Path())
@click.argument("new", type=click.Path())
@click.option("--all", "everything", is_flag=True, help=f"Print every agent, not {MOST_SHOWN} of each kind.")
@options.sizes
@loading.count
@options.seed
@loading.without
@options.as_json
def command(
    old: str, new: str, everything: bool, without: Sequence[int], as_json: bool, **instances: Any
) -> None:
    """Compare two populations, as text and in play.

    --without leaves agents out of NEW.
    """
    both = loading.load(old), loading.load(new, without)
    with busy("comparing"):
        found = hayek.diff(*both, **instances)
    if as_json:
        print_json(found)
        return
    _print_lines(found.settings)
    kinds = {"changed": found.changed, "added": found.added, "removed": found.removed}
    kinds["changed in accounts only"] = found.rebooked
    for kind, changes in kinds.items():
        for change in changes if everything else changes[:MOST_SHOWN]:
            click.secho(f"agent {change.id} {kind}: {', '.join(change.what)}", bold=True)
            _print_lines(change.lines)
        if len(changes) > MOST_SHOWN and not everything:
            click.echo(f"... and {len(changes) - MOST_SHOWN} more {kind}; --all prints them\n")
    click.echo(", ".join(f"{len(changes)} {kind}" for kind, changes in kinds.items()) + "\n")
    if not found.success:
        click.echo("Their worlds deal different instances, so success is not compared.")
        return
    if found.note:
        click.echo(f"note: {found.note}\n")
    measure = " to ".join(dict.fromkeys(found.success[0].measures))
    score = "share" if measure == "solved" else f"mean {measure}"
    rows = [
        [
            s.size,
            f"{s.old}/{s.count}",
            f"{s.new}/{s.count}",
            s.distinct,
            s.gained,
            s.lost,
            "{:.1%} to {:.1%}".format(*s.scores),
        ]
        for s in found.success
    ]
    print_table(["size", "old solved", "new solved", "distinct", "gained", "lost", score], rows)


def _print_lines(lines: list[str]) -> None:
    for line in lines:
        click.secho(printable(line), fg=COLOURS.get(line[0]))
    if lines:
        click.echo()
