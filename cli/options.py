"""Arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

lazy from hayek.core.files import unused

run = click.argument("run", type=click.Path())
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
jobs = click.option("--jobs", default=1, show_default=True, help="Processes to spread the attempts over.")
seed = click.option("--seed", default=0, show_default=True, help="Picks the instances.")
sizes = click.option(
    "--size", type=int, multiple=True, help="Instance size; may be repeated. [default: the world's]"
)


def budget[F: Callable[..., Any]](command: F) -> F:
    command = click.option("--instances", type=int, help="Train on this many instances; repeats exactly.")(
        command
    )
    command = click.option("--cpu-seconds", type=float, help="Train for this much CPU time in all.")(command)
    return click.option("--seconds", type=float, help="Train for this long.")(command)


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for pair in given:
        if "=" not in pair:
            raise click.BadParameter(f"expected KEY=VALUE, not {pair!r}")
    return dict(pair.split("=", 1) for pair in given)


settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_pairs,
    help="Change a setting, such as colours=4 or sexpr.tax=1e-5.",
)


def _unused(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    return path and str(unused(path))


out = click.option("--out", type=click.Path(), callback=_unused, help="Write a new file. [default: print it]")
agent = click.option("--agent", type=int, metavar="ID", help="Look at this agent.")
