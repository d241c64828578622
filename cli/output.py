"""Results go to stdout and progress to stderr. No text is read as markup."""

import json
from collections.abc import Iterable, Sequence

import click
lazy from attrs import asdict
lazy from rich.box import SIMPLE_HEAD
lazy from rich.console import Console
lazy from rich.table import Table

lazy from hayek.core.errors import printable


def print_json(data: object) -> None:
    click.echo(json.dumps(data, default=asdict))


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[str] = (), err: bool = False
) -> None:
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in columns:
        table.add_column(name, justify="left" if name in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(stderr=err, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000  # a row a line, for grep
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in capture.get().splitlines()), err=err)
