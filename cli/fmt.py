import click

import hayek
from hayek.cli.waiting import waiting
lazy from hayek.lab.populations.loading import locate


@click.command("fmt")
@click.argument("runs", nargs=-1, required=True, type=click.Path(), metavar="RUN...")
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
def command(runs: tuple[str, ...], check: bool) -> None:
    """Format population files in place, keeping comments."""
    changed = {}
    for run in runs:
        with waiting("formatting"):
            changed[run] = hayek.fmt(run, check)
        outcome = ("would change" if check else "formatted") if changed[run] else "unchanged"
        click.echo(f"{locate(run)}: {outcome}", err=True)
    if check and any(changed.values()):
        raise SystemExit(1)
