from pathlib import Path

import click

from hayek.cli import loading, options
from hayek.cli.output import print_json
from hayek.cli.waiting import awaited
lazy from hayek.lab.solving import Solution, solutions

GOALS_SHOWN = 20


@click.command("solve")
@options.run
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--plans", type=click.Path(), metavar="DIR", help="Write a plan file for each that is solved.")
@click.option(
    "--seconds", type=float, help="Give an instance up after this much CPU time. [default: the world's]"
)
@click.option("--draw", is_flag=True, help="Draw the first and the last state.")
@loading.without
@options.as_json
def command(
    run: str,
    files: tuple[str, ...],
    plans: str | None,
    seconds: float | None,
    draw: bool,
    without: tuple[int, ...],
    as_json: bool,
) -> None:
    """Play the instances in FILES: one a line, or as the world has them, such as PDDL tasks.

    A lone - is standard input.
    """
    if "-" in files and len(files) > 1:
        raise click.UsageError("give - by itself, or give files")
    given = click.open_file("-", encoding="utf-8-sig", errors="replace") if "-" in files else map(Path, files)
    for solution in awaited(
        "solving", solutions(loading.load(run, without), given, plans=plans, seconds=seconds)
    ):
        if as_json:
            print_json(solution.as_dict())
            continue
        line = _line(solution, brief=plans is not None)
        click.echo(f"{solution.start.draw()}\n\n{line}\n\n{solution.end.draw()}\n" if draw else line)


def _line(solution: Solution, brief: bool) -> str:
    """Where goals are open, they say more than the actions that failed to reach them."""
    limit, goals, actions = solution.limit, solution.open_goals, solution.actions
    outcome = (
        "solved" if solution.solved else f"not solved ({solution.ending}{f': {limit}' if limit else ''})"
    )
    if goals:
        more = f" and {len(goals) - GOALS_SHOWN} more" * (len(goals) > GOALS_SHOWN)
        return f"{solution.title} {outcome}; open goals: {', '.join(goals[:GOALS_SHOWN])}{more}"
    if brief:
        return f"{solution.title} {outcome}: {len(actions)} action{'s' * (len(actions) != 1)}"
    return f"{solution.title} {outcome}: {', '.join(actions) or 'no actions'}"
