from collections.abc import Sequence
from textwrap import indent
from typing import Any

import click

import hayek
from hayek.cli import loading, options
from hayek.cli.eval import print_failures
from hayek.cli.highlighting import print_population
from hayek.cli.output import print_json, print_table
lazy from hayek.core.errors import printable
lazy from hayek.lab.study.findings import Conduct, Explanation, Profile
lazy from hayek.lab.study.firing import RuleRole
lazy from hayek.lab.study.plans import Macro

ROWS, EVERYTHING = 8, 10**9
WIDEST_PLAN = 60


@click.command("explain")
@options.run
@options.agent
@options.sizes
@loading.count
@options.seed
@loading.effort
@click.option("--all", "everything", is_flag=True, help="Print every agent, rule, macro and forebear.")
@loading.without
@options.as_json
def command(run: str, without: Sequence[int], everything: bool, as_json: bool, **choices: Any) -> None:
    """Say what a population has learned, or describe one agent."""
    found = hayek.explain(loading.load(run, without), **choices)
    if as_json:
        print_json(found)
        return
    most = EVERYTHING if everything else ROWS
    if found.agent:
        _print_profile(found.agent, found, most)
    else:
        click.echo("\n".join(map(printable, found.facts)))
        _print_ranking(found, most)
        _print_stages(found, everything)
        _print_rules("The rules that fire", found.rules, most)
        _print_roles(found)
        if found.failures:
            _print_heading("Failures")
            print_failures(found.failures, most)
    click.echo("\n".join(["", *found.basis]))


def _print_ranking(found: Explanation, most: int) -> None:
    if not found.ranking:
        return
    _print_heading(f"What is lost without each agent ({found.measure}, in all and by size)")
    rows = [
        [
            each.id,
            each.role,
            f"{each.wins:,}",
            each.loss,
            *("?" if loss is None else f"{loss:.0%}" for loss in each.loss.by_size.values()),
            _clipped(each.usual.moves),
        ]
        for each in found.ranking[:most]
        if each.loss
    ]
    columns = ["agent", "role", "wins", "lost", *map(str, found.sizes), "its usual plan"]
    print_table(columns, rows, left=["role", "its usual plan"])
    _print_rest(found.ranking, most)
    typical = {role.typical for role in found.roles}
    for each in found.ranking:
        if each.plain and each.plain not in typical and each.loss and each.loss.mean > each.loss.error:
            print_population("\n" + indent(each.plain, "    ") + "\n")


def _print_stages(found: Explanation, everything: bool) -> None:
    if not found.stages:
        return
    _print_heading("What acts at each stage")
    rows = []
    for stage in found.stages:
        head: list[object] = [
            stage.number,
            stage.name,
            len(stage.macros),
            f"{stage.advancing:.0%}",
            stage.stuck,
        ]
        for macro in stage.macros[: None if everything else 1]:
            rows.append(
                [*head, macro.agent, macro.moves if everything else _clipped(macro.moves), macro.change]
            )
            head = [""] * len(head)
    columns = ["stage", "task", "macros", "advance", "stuck", "agent", "commonest macro", "it"]
    print_table(columns, rows, left=["task", "commonest macro", "it"])


def _print_rules(title: str, rules: Sequence[RuleRole], most: int) -> None:
    if rules:
        _print_heading(title)
        rows = [[f"{rule.share:.1%}", rule.role, len(rule.agents), rule.text] for rule in rules[:most]]
        print_table(["firings", "role", "agents", "rule"], rows, left=["role", "rule"])
        _print_rest(rules, most)


def _print_roles(found: Explanation) -> None:
    _print_heading("Roles")
    rows = [[r.name, len(r.members), f"{r.win_share:.0%}", r.profit, r.loss, r.does] for r in found.roles]
    rows += [["idle", len(found.idle), "0%", "0%", "0.0%", "win nothing in these instances"]] * bool(
        found.idle
    )
    print_table(["role", "agents", "wins", "profit", "lost without", "they"], rows, left=["role", "they"])
    for role in found.roles:
        _print_heading(role.name)
        typical = f"this one, without the steps that never happen; its bid is {role.typical_bid}"
        _print_facts({**_conduct(role.conduct), "typical": typical})
        print_population(indent(role.typical, "    ") + "\n")


def _print_profile(agent: Profile, found: Explanation, most: int) -> None:
    print_population(agent.text + "\n\n")
    lineage = [str(agent.id), *agent.lineage]
    facts = {
        "role": agent.role or "idle: it won nothing here",
        "lineage": " <- ".join(
            lineage if len(lineage) <= most + 2 else [*lineage[:most], "...", *lineage[-2:]]
        ),
        "children": ", ".join(map(str, agent.children)) or "none alive",
        "accounts": _listed(agent.accounts, ",.8g"),
    }
    if agent.loss:
        sizes = (
            f"{'?' if loss is None else f'{loss:.0%}'} at {size}" for size, loss in agent.loss.by_size.items()
        )
        facts["without it"] = f"{found.measure} falls by {agent.loss}: {', '.join(sizes)}"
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
    if agent.plain:
        _print_heading("Without the steps that never happen")
        print_population(indent(agent.plain, "    ") + "\n")
        _print_macros(agent.macros)
    _print_rules("Its rules", agent.rules, EVERYTHING)
    _print_ancestry(agent, most)


def _print_macros(macros: Sequence[Macro]) -> None:
    _print_heading("What it does")
    for macro in macros:
        click.echo(
            printable(f"  {macro.share:4.0%}  {macro.moves}" + f": {macro.change}" * bool(macro.change))
        )


def _print_ancestry(agent: Profile, most: int) -> None:
    """Oldest first. Of a long one, the beginning and the end."""
    _print_heading("Ancestry")
    births = agent.ancestry[::-1]
    for place, birth in enumerate(births):
        if most // 2 <= place < len(births) - most // 2:
            if place == most // 2:
                click.echo(f"  ... {len(births) - most} more; --all prints them")
            continue
        origin = f"from {birth.forebear or 'Seed'}" + f" over {birth.skipped + 1} generations" * bool(
            birth.skipped
        )
        click.echo(
            printable(f"  agent {birth.id}, born at instance {birth.born:,} {origin}; edit: {birth.edit}")
        )
        print_population(indent(birth.program, "      ") + "\n")


def _conduct(conduct: Conduct) -> dict[str, str]:
    return {
        "when": f"{conduct.when:.0%} of the way through an instance, on average",
        "a win makes": ", ".join(f"{times:.1f} x {move}" for move, times in conduct.actions.items()),
        "profit": f"{conduct.profit / conduct.wins:+.3g} a win, on average",
        "bid": conduct.bid,
    }


def _clipped(text: str) -> str:
    return text if len(text) <= WIDEST_PLAN else text[:WIDEST_PLAN].rpartition(" ")[0] + " ..."


def _listed(figures: dict[str, Any], style: str) -> str:
    return ", ".join(f"{name} {figure:{style}}" for name, figure in figures.items())


def _print_heading(text: str) -> None:
    click.secho(f"\n{printable(text)}", bold=True)


def _print_rest(rows: Sequence[object], most: int) -> None:
    if len(rows) > most:
        click.echo(f"... and {len(rows) - most} more; --all prints them")


def _print_facts(facts: dict[str, str]) -> None:
    for name, fact in facts.items():
        click.echo(printable(f"  {name:12} {fact}"))
