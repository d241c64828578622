from itertools import zip_longest
from typing import Any

import click

import hayek
from hayek.cli import options
from hayek.cli.loading import load
from hayek.cli.output import print_json
lazy from hayek.lab.study.tracing import Auction

WIDEST_BESIDE = 40
MOST_ACTIONS = 40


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
@options.as_json
def command(run: str, as_json: bool, **choices: Any) -> None:
    """Follow one instance, auction by auction.

    INSTANCE is written as for `solve`, such as "(ab)(b)(a)()". With --agent, each auction says why that
    agent did not win.
    """
    trace = hayek.trace(load(run), **choices)
    if as_json:
        print_json(trace.as_dict())
        return
    click.echo(trace.auctions[0].state)
    origin = f"This is a {trace.origin} instance. " * (trace.origin != "given")
    click.echo(f"{origin}{trace.payments}\n")
    for number, auction in enumerate(trace.auctions, 1):
        verdict = [f"agent {trace.agent}: {auction.verdict}"] if auction.verdict else []
        _print_beside(auction.state.draw(), [f"auction {number}", *_story(auction), *verdict])
    _print_beside(trace.end.draw(), [trace.outcome])


def _story(auction: Auction) -> list[str]:
    if auction.winner is None:
        return ["nobody bids"]
    more = len(auction.actions) - MOST_ACTIONS
    rivals = ", ".join(f"{number} bid {bid:g}" for number, bid in auction.runners_up)
    return [
        f"agent {auction.winner} wins, and {auction.payment}",
        f"runners-up: {rivals or 'none'}",
        f"actions: {', '.join(auction.actions[:MOST_ACTIONS])}" + (f" and {more} more" if more > 0 else ""),
        auction.earnings,
    ]


def _print_beside(drawing: str, story: list[str]) -> None:
    rows = drawing.split("\n")
    width = max(map(len, rows))
    if width > WIDEST_BESIDE:
        lines = [*rows, *story]
    else:
        lines = [f"{row:{width}}    {line}".rstrip() for row, line in zip_longest(rows, story, fillvalue="")]
    click.echo("\n".join(lines) + "\n")
