from typing import Any

import click

import hayek
from hayek.cli import options
from hayek.cli.loading import load
from hayek.cli.output import print_json, print_table


@click.command("eval")
@options.run
@options.sizes
@options.count
@options.seed
@click.option("--untrained", is_flag=True, help="Also play as many untrained agents on the same instances.")
@click.option(
    "--trained-on", is_flag=True, help="Play the instances that training deals, if they are a fixed stock."
)
@options.as_json
def command(run: str, untrained: bool, as_json: bool, **instances: Any) -> None:
    """Measure a frozen population on held-out instances."""
    snapshot = load(run)
    report = hayek.evaluate(snapshot, **instances).as_dict()
    rows = [_row(result) for result in report["sizes"]]
    if untrained:
        report["untrained"] = hayek.evaluate(snapshot.untrained(), **instances).as_dict()
        for row, result in zip(rows, report["untrained"]["sizes"], strict=True):
            first, mean = next(iter(result["measures"].items()))
            row["untrained"] = f"{mean:.1%}" if first == "solved" else f"{first} {mean:.3g}"
    if snapshot.setup.world.has_stock:
        rows = [row | {"instances": "trained-on" if report["trained_on"] else "held-out"} for row in rows]
    if report["note"]:
        click.echo(f"note: {report['note']}", err=True)
    if as_json:
        print_json(report)
    else:
        print_table(list(rows[0]), (list(row.values()) for row in rows))


def _row(result: dict[str, Any]) -> dict[str, object]:
    return {
        "size": result["size"],
        "solved": f"{result['solved']}/{result['count']}",
        "share": f"{result['share']:.1%}",
        "95% interval": "{:.1%} to {:.1%}".format(*result["interval"]),
        "distinct": result["distinct"],
        "actions": "-" if result["actions"] is None else f"{result['actions']:.1f}",
        **{name: f"{mean:.3g}" for name, mean in result["measures"].items() if name != "solved"},
    }
