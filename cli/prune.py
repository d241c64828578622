from typing import Any

import click
lazy from rich.console import Console

import hayek
from hayek.cli import options
from hayek.cli.loading import hand_over, load
from hayek.cli.output import print_table


@click.command("prune")
@options.run
@click.option(
    "--tolerance", default=0.02, show_default=True, help="How far mean success may fall, as a share."
)
@options.sizes
@click.option(
    "--count", default=1000, show_default=True, help="Instances of each size; more is surer and slower."
)
@options.seed
@options.out
def command(run: str, out: str | None, **choices: Any) -> None:
    """Keep only the agents, and parts of them, that matter."""
    snapshot = load(run)
    with Console(stderr=True).status("pruning") as status:
        result = hayek.prune(snapshot, **choices, note=lambda note: status.update(f"pruning: {note}"))
    hand_over(snapshot, result.pruned, out)
    pairs = zip(result.before.sizes, result.after.sizes, strict=True)
    rows = [[old.size, f"{old.score:.1%}", f"{new.score:.1%}"] for old, new in pairs]
    rows.append(["all", f"{result.before.score:.1%}", f"{result.after.score:.1%}"])
    click.echo(f"the score on {result.before.count} instances that pruning never saw:", err=True)
    print_table(["size", "before", "after"], rows, err=True)
