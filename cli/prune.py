from collections.abc import Sequence
from typing import Any

import click

import hayek
from hayek.cli import options
from hayek.cli.loading import hand_over, load, without
from hayek.cli.output import print_table
lazy from hayek.lab.activity import busy
lazy from hayek.lab.study.markets import origin
lazy from hayek.lab.study.pruning import Pruning


@click.command("prune")
@options.run
@click.option(
    "--tolerance", default=0.0, help="How far mean success may fall, such as 0.02. [default: lose nothing]"
)
@options.sizes
@click.option(
    "--count", type=int, help="Instances of each size; more is surer and slower. [default: up to 1000]"
)
@options.seed
@options.out
@without
def command(run: str, out: str | None, without: Sequence[int], **choices: Any) -> None:
    """Keep only the agents, and parts of them, that matter."""
    snapshot = load(run, without)
    with busy("pruning") as activity:
        result = hayek.prune(
            snapshot, **choices, note=lambda note: setattr(activity, "doing", f"pruning: {note}")
        )
    hand_over(snapshot, result.pruned, out)
    _print_scores(result)


def _print_scores(result: Pruning) -> None:
    before, after = result.before, result.after
    pairs = zip(before.sizes, after.sizes, strict=True)
    rows = [[old.size, old.distinct, f"{old.score:.1%}", f"{new.score:.1%}"] for old, new in pairs]
    rows.append(["all", before.as_dict()["distinct"], f"{before.score:.1%}", f"{after.score:.1%}"])
    if before.note:
        click.echo(f"note: {before.note}", err=True)
    if before.trained_on:
        use = ", from the stock that pruning searched on"
    else:
        use = "" if result.recovered else " that pruning did not use"
    kind = origin(result.pruned.setup.world)
    click.echo(f"{before.sizes[0].measure}, on {before.count} {kind} instances{use}:", err=True)
    print_table(["size", "distinct", "before", "after"], rows, err=True)
    if result.recovered:
        click.echo(
            f"Pruning lost {result.recovered} of these at first, and put agents back until it lost none. "
            "So `after` is not a figure on unseen instances, of which it may lose about as many.",
            err=True,
        )
