import click

import hayek


@click.command("new")
@click.argument("kind", metavar="language|world")
@click.argument("name")
@click.option("--kernels", is_flag=True, help="Write a world in kernels, and not in plain Python.")
def command(kind: str, name: str, kernels: bool) -> None:
    """Write a plugin's package into ./NAME.

    It passes its tests and trains as it is.
    """
    folder = hayek.new(kind, name, kernels=kernels)
    click.echo(f"wrote {folder}. Next:\n  pip install -e ./{folder}\n  hayek train --{kind} {name.lower()}")
