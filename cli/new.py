import click

import hayek


@click.command("new")
@click.argument("kind", metavar="language|world")
@click.argument("name")
def command(kind: str, name: str) -> None:
    """Write a plugin's package into ./NAME.

    It passes its tests and trains as it is.
    """
    folder = hayek.new(kind, name)
    click.echo(f"wrote {folder}. Next:\n  pip install -e ./{folder}\n  hayek train --{kind} {name.lower()}")
