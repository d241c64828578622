from collections.abc import Sequence
from typing import Any

import click

import hayek
from hayek.cli import loading, options
from hayek.cli.output import print_json, print_table
lazy from hayek.core.files import unused
lazy from hayek.lab.study.failing import FailureGroup, failures

MOST_GROUPS = 12


@click.command("eval")
@options.run
@options.sizes
@loading.count
@options.seed
@click.option("--untrained", is_flag=True, help="Also play as many untrained agents on the same instances.")
@click.option(
    "--trained-on", is_flag=True, help="Play the instances that training deals, if they are a fixed stock."
)
@click.option(
    "--failures",
    "file",
    type=click.Path(),
    metavar="FILE",
    help="Sum the failures up, and write them to this new file as `solve` reads them.",
)
@loading.without
@options.as_json
def command(
    run: str, untrained: bool, file: str | None, without: Sequence[int], as_json: bool, **instances: Any
) -> None:
    """Measure a frozen population on held-out instances."""
    path = unused(file) if file else None
    snapshot = loading.load(run, without)
    lost = failures(snapshot, **instances) if path else None
    report = (lost.evaluation if lost else hayek.evaluate(snapshot, **instances)).as_dict()
    rows = [_row(result) for result in report["sizes"]]
    if untrained:
        report["untrained"] = hayek.evaluate(snapshot.untrained(), **instances).as_dict()
        means = {
            result["size"]: next(iter(result["measures"].items())) for result in report["untrained"]["sizes"]
        }
        for row in rows:
            first, mean = means.get(row["size"], ("", 0))
            row["untrained"] = f"{mean:.1%}" if first == "solved" else f"{first} {mean:.3g}" if first else "-"
    if snapshot.setup.world.has_stock:
        rows = [row | {"instances": "trained-on" if report["trained_on"] else "held-out"} for row in rows]
    novices = report.get("untrained", {}).get("shortfall")
    for note in filter(None, (report["note"], report["shortfall"], novices and f"untrained: {novices}")):
        click.echo(f"note: {note}", err=True)
    if lost:
        report["failures"] = {
            "count": len(lost.cases),
            "groups": lost.groups,
            "by_progress": lost.by_progress,
        }
    if as_json:
        print_json(report)
    else:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
        if lost and lost.cases:
            click.echo()
            print_failures(lost.groups)
            _print_counts("by progress", lost.by_progress)
    if lost and path:
        lost.save(path)
        click.echo(f"wrote {path}: {len(lost.cases)} failed instance{'s' * (len(lost.cases) != 1)}", err=True)


def print_failures(groups: Sequence[FailureGroup], most: int = MOST_GROUPS) -> None:
    rows = [
        [
            group.count,
            group.ending,
            group.last_winner or "-",
            ", ".join(map(str, group.sizes)),
            group.reached or "-",
        ]
        for group in groups[:most]
    ]
    columns = ["failures", "ending", "last winner", "sizes", "progress reached"]
    print_table(columns, rows, left=["ending", "sizes", "progress reached"])
    if len(groups) > most:
        click.echo(f"... and {sum(group.count for group in groups[most:])} more, with other last winners")
        endings = {group.ending: sum(g.count for g in groups if g.ending == group.ending) for group in groups}
        _print_counts("by ending", endings if len(endings) > 1 else {})


def _print_counts(title: str, counts: dict[str, int]) -> None:
    if counts:
        click.echo()
        print_table(["failures", title], ([count, name] for name, count in counts.items()), left=[title])


def _row(result: dict[str, Any]) -> dict[str, object]:
    measures = {
        name: f"{mean:.3g}" if mean < 1000 else f"{mean:.0f}" for name, mean in result["measures"].items()
    }
    if measures.pop("solved", None) is None:  # there is nothing to solve
        return {"size": result["size"], "count": result["count"], "distinct": result["distinct"], **measures}
    return {
        "size": result["size"],
        "solved": f"{result['solved']}/{result['count']}",
        "share": f"{result['share']:.1%}",
        "95% interval": "{:.1%} to {:.1%}".format(*result["interval"]),
        "distinct": result["distinct"],
        "actions": "-" if result["actions"] is None else f"{result['actions']:.1f}",
        **measures,
    }
