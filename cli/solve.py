import click

import hayek
from hayek.cli import options
from hayek.cli.loading import load
from hayek.cli.output import print_json


@click.command("solve")
@options.run
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--draw", is_flag=True, help="Draw the first and the last state.")
@options.as_json
def command(run: str, file: str, draw: bool, as_json: bool) -> None:
    """Play the instances in FILE, one a line.

    A FILE of - is standard input.
    """
    instances = click.open_file("-", encoding="utf-8-sig", errors="replace") if file == "-" else file
    for solution in hayek.solve(load(run), instances):
        if as_json:
            print_json(solution.as_dict())
            continue
        outcome = "solved" if solution.solved else f"not solved ({solution.ending})"
        line = f"{solution.start} {outcome}: {', '.join(solution.actions) or 'no actions'}"
        click.echo(f"{solution.start.draw()}\n\n{line}\n\n{solution.end.draw()}\n" if draw else line)
