from textwrap import indent
from typing import Any

import click

import hayek
from hayek.cli import options
from hayek.cli.highlighting import print_population
from hayek.cli.loading import load
from hayek.cli.output import print_json, print_table
lazy from hayek.lab.study.explaining import Conduct, Explanation, Profile


@click.command("explain")
@options.run
@options.agent
@click.option("--size", type=int, multiple=True, help="Instance size. [default: small ones that it solves]")
@options.count
@options.seed
@options.as_json
def command(run: str, as_json: bool, **choices: Any) -> None:
    """Sort agents into roles, or describe one agent."""
    found = hayek.explain(load(run), **choices)
    if as_json:
        print_json(found)
        return
    sizes = ", ".join(map(str, found.sizes))
    click.echo(f"Over {found.instances} instances of size {sizes}, {found.solved} of them solved:\n")
    if found.agent:
        _print_profile(found.agent)
    else:
        _print_roles(found)


def _print_roles(found: Explanation) -> None:
    rows = [
        [r.name, len(r.members), f"{r.win_share:.0%}", f"{r.profit_share:.0%}", r.does] for r in found.roles
    ]
    rows += [["idle", len(found.idle), "0%", "0%", "win nothing"]] * bool(found.idle)
    print_table(["role", "agents", "wins", "profit", "they"], rows, left=["role", "they"])
    for role in found.roles:
        click.secho(f"\n{role.name}", bold=True)
        _print_facts({**_conduct(role.conduct), "typical": f"this one, whose bid is {role.typical_bid}"})
        print_population(indent(role.typical, "    ") + "\n")


def _print_profile(agent: Profile) -> None:
    print_population(agent.text + "\n\n")
    facts = {
        "role": agent.role or "idle: it won nothing here",
        "lineage": " <- ".join([str(agent.id), *agent.lineage]),
        "children": ", ".join(map(str, agent.children)) or "none alive",
        "accounts": _listed(agent.accounts, ",.8g"),
    }
    if agent.conduct:
        facts |= {
            "here": f"wins {agent.conduct.wins}, {_listed(agent.trade, ',.1f')}",
            **_conduct(agent.conduct),
        }
        facts |= {"buys from": _listed(agent.buys_from, "d"), "sells to": _listed(agent.sells_to, "d")}
    _print_facts(facts)


def _conduct(conduct: Conduct) -> dict[str, str]:
    return {
        "when": f"{conduct.when:.0%} of the way through an instance, on average",
        "a win makes": ", ".join(f"{times:.1f} x {move}" for move, times in conduct.actions.items()),
        "bid": conduct.bid,
    }


def _listed(figures: dict[str, Any], style: str) -> str:
    return ", ".join(f"{name} {figure:{style}}" for name, figure in figures.items())


def _print_facts(facts: dict[str, str]) -> None:
    for name, fact in facts.items():
        click.echo(f"  {name:12} {fact}")
