import click

import hayek
from hayek.cli import options
from hayek.cli.output import print_json, print_table


@click.command("plugins")
@options.as_json
def command(as_json: bool) -> None:
    """List the installed languages, worlds, learners and rules."""
    listing = hayek.list_plugins()
    if as_json:
        print_json(listing)
        return
    errors, columns = listing.pop("errors"), ["kind", "name", "package", "summary"]
    rows = [[kind[:-1], *plugin.values()] for kind, plugins in listing.items() for plugin in plugins]
    print_table(columns, rows, left=columns)
    for error in errors:
        click.echo(f"\n{error['name']} is broken: {error['error']}")
