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
@options.sizes
@options.count
@options.seed
@options.as_json
def command(run: str, as_json: bool, **choices: Any) -> None:
    """Sort agents into roles, or describe one agent."""
    found = hayek.explain(load(run), **choices)
    if as_json:
        print_json(found)
        return
    click.echo("\n".join([*found.basis, ""]))
    if found.agent:
        _print_profile(found.agent)
    else:
        _print_roles(found)


def _print_roles(found: Explanation) -> None:
    rows = [[r.name, len(r.members), f"{r.win_share:.0%}", r.profit, r.does] for r in found.roles]
    rows += [["idle", len(found.idle), "0%", "0%", "win nothing in these instances"]] * bool(found.idle)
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
        followed = f"; in the {agent.conduct.wins} followed" * (agent.conduct.wins < agent.wins)
        facts |= {
            "here": f"wins {agent.wins}{followed}, {_listed(agent.trade, ',.1f')}",
            **_conduct(agent.conduct),
        }
        facts |= {"buys from": _listed(agent.buys_from, "d"), "sells to": _listed(agent.sells_to, "d")}
    if "shares" in agent.trade and not agent.conduct:
        facts["here"] = f"shares {agent.trade['shares']:,.1f}"
    _print_facts(facts)


def _conduct(conduct: Conduct) -> dict[str, str]:
    return {
        "when": f"{conduct.when:.0%} of the way through an instance, on average",
        "a win makes": ", ".join(f"{times:.1f} x {move}" for move, times in conduct.actions.items()),
        "profit": f"{conduct.profit / conduct.wins:+.3g} a win, on average",
        "bid": conduct.bid,
    }


def _listed(figures: dict[str, Any], style: str) -> str:
    return ", ".join(f"{name} {figure:{style}}" for name, figure in figures.items())


def _print_facts(facts: dict[str, str]) -> None:
    for name, fact in facts.items():
        click.echo(f"  {name:12} {fact}")
