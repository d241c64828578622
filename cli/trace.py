from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import click

import hayek
from hayek.cli import loading, options
from hayek.cli.output import print_json
lazy from hayek.core.errors import printable
lazy from hayek.core.files import unused
lazy from hayek.lab.activity import busy
lazy from hayek.lab.study.tracing import Auction, Trace

WIDEST_BESIDE = 40
MOST_ACTIONS, MOST_RULES = 40, 6
SHORT = 3  # auctions


@click.command("trace")
@options.run
@click.argument("instance", required=False)
@click.option("--file", type=click.Path(), help="Take this file's first instance, or its first failing one.")
@click.option("--size", type=int, help="Deal an instance of this size.")
@options.seed
@click.option("--failing", is_flag=True, help="Seek out an instance that it fails, the smallest sizes first.")
@options.agent
@click.option(
    "--runners-up", default=3, show_default=True, type=click.IntRange(0), help="Losing bids to show."
)
@click.option(
    "--around", type=click.IntRange(1), metavar="N", help="Print only auction N and its neighbours."
)
@click.option(
    "--animation", type=click.Path(), metavar="FILE", help="Also write it as a new, moving SVG file."
)
@loading.without
@options.as_json
def command(
    run: str, around: int | None, animation: str | None, without: Sequence[int], as_json: bool, **choices: Any
) -> None:
    """Follow one instance, auction by auction.

    INSTANCE is written as for `solve`, such as "(ab)(b)(a)()". With --agent, each auction says why that
    agent did not win.
    """
    path = unused(animation) if animation else None
    trace = hayek.trace(loading.load(run, without), around=around, **choices)
    count = len(trace.auctions)
    if path:
        with busy("drawing"):
            trace.save_animation(path)
        click.echo(f"wrote {path}", err=True)
    if as_json:
        print_json(trace.as_dict())
        return
    if trace.diagnosis:
        click.secho(f"Where it went wrong: auction {trace.diagnosis.auction} of {count}", bold=True)
        click.echo("\n".join(map(printable, [*trace.diagnosis.lines, ""])))
        if count > SHORT and not around:
            _print_auction(trace, trace.diagnosis.auction)
            click.secho("From the start", bold=True)
    click.echo(trace.end.world.title(trace.auctions[0].state.state))
    origin = f"This is a {trace.origin} instance. " * (trace.origin != "given")
    click.echo(f"{origin}Each picture shows the state before its auction. {trace.payments}\n")
    numbers = [place + 1 for place in trace.places(around)]
    for number in numbers:
        _print_auction(trace, number)
    if numbers[-1] == count:
        _print_beside(trace.end.draw(), [trace.outcome])


def _print_auction(trace: Trace, number: int) -> None:
    auction = trace.auctions[number - 1]
    verdict = [f"agent {trace.agent}: {auction.verdict}"] if auction.verdict else []
    _print_beside(auction.state.draw(), [f"auction {number}", *_story(auction, trace.progress), *verdict])


def _story(auction: Auction, progress: str | None) -> list[str]:
    if auction.winner is None:
        return ["nobody bids"]
    more, fired = len(auction.actions) - MOST_ACTIONS, len(auction.rules) - MOST_RULES
    rivals = ", ".join(f"{number} bid {bid:g}" for number, bid in auction.runners_up)
    lines = [
        f"agent {auction.winner} wins, and {auction.payment}",
        f"runners-up: {rivals or 'none'}",
        *map(str, auction.rules[:MOST_RULES]),
        f"and {fired} more changes of rule" * (fired > 0),
        f"actions: {', '.join(auction.actions[:MOST_ACTIONS])}" + (f" and {more} more" if more > 0 else ""),
        f"it {auction.change}" * bool(auction.change),
        "{}: {} -> {}".format(progress, *auction.progress) if auction.progress else "",
        auction.earnings,
    ]
    return [printable(line) for line in lines if line]


def _print_beside(drawing: str, story: list[str]) -> None:
    rows = drawing.split("\n")
    width = max(map(len, rows))
    if width > WIDEST_BESIDE:
        lines = [*rows, *story]
    else:
        lines = [f"{row:{width}}    {line}".rstrip() for row, line in zip_longest(rows, story, fillvalue="")]
    click.echo("\n".join(lines) + "\n")
