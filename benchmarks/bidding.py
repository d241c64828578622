"""Bids a second on one core, beside DEAP and a C interpreter running the same evolved programs."""

from itertools import islice
from pathlib import Path
from random import Random
from time import process_time

import attrs
import click

import hayek
from benchmarks.c_bidding import c_bids_a_second
from benchmarks.deap_bidding import DeapBidders
from benchmarks.populations import evolved, trees_of
from hayek.cli.output import print_table
from hayek.core.market.books import NO_MOVE
from hayek.core.state import LIMIT, SPENT
from hayek.lab.study.markets import market_of
from hayek.worlds.blocks import table


def solvent(snapshot: hayek.Snapshot) -> hayek.Snapshot:
    """No agent is too poor to be asked."""
    return snapshot.with_agents(attrs.evolve(agent, wealth=1e12) for agent in snapshot.agents)


def ours(snapshot: hayek.Snapshot, size: int, seconds: float) -> float:
    """Whole instances: dealing, auctions and the rule against revisits are all timed."""
    market, world, rng = market_of(snapshot), snapshot.setup.world, Random(0)
    market.play(world.deal(size, rng))
    auctions, began = 0, process_time()
    while process_time() - began < seconds:
        market.play(world.deal(size, rng))
        auctions += market.market.floor.auctions
    return auctions * len(snapshot.agents) / (process_time() - began)


def deap(snapshot: hayek.Snapshot, size: int, seconds: float) -> float:
    """Only the bidding is timed. Each bid is checked against ours."""
    world, rng = snapshot.setup.world, Random(0)
    bidders = DeapBidders(trees_of(snapshot))
    bids, spent = 0, 0.0
    while spent < seconds:
        for sale in islice(market_of(snapshot).sales(world.deal(size, rng), offers=True), 0, None, 3):
            state = sale.before
            if state[SPENT] > state[LIMIT] // 2:
                break  # DEAP's table is spared counting actions
            stacks = [
                [table.look(state, s, level) for level in range(table.height(state, s))] for s in range(4)
            ]
            began = process_time()
            theirs = bidders.bids(stacks, table.hand(state), table.num_correct(state))
            bids, spent = bids + len(theirs), spent + process_time() - began
            for agent, bid in zip(snapshot.agents, theirs, strict=True):
                offer = sale.offers[agent.id]
                if (offer >= 0 and offer != bid) or (offer == NO_MOVE) != (bid is None):
                    raise RuntimeError(f"agent {agent.id} bids {bid} in DEAP, and {offer} here")
    return bids / spent


@click.command(help=__doc__)
@click.option("--agents", default=1000, show_default=True)
@click.option("--size", default=50, show_default=True)
@click.option("--seconds", default=4.0, show_default=True, help="For each contender.")
@click.option(
    "--prototype", type=click.Path(exists=True, path_type=Path), help="The C source, sexpr_blocks.c."
)
def main(agents: int, size: int, seconds: float, prototype: Path | None) -> None:
    snapshot = solvent(evolved("sexpr", agents))
    rates = {"hayek": ours(snapshot, size, seconds), "DEAP": deap(snapshot, size, seconds)}
    if prototype:
        rates["C, gcc -O3"] = c_bids_a_second(prototype, snapshot, size, seconds)
    rows = [[name, f"{rate / 1e6:.2f}M", f"{rates['hayek'] / rate:.1f}x"] for name, rate in rates.items()]
    print_table(["", "bids a second", "hayek is"], rows, left=[""])


if __name__ == "__main__":
    main()
