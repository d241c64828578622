import click

import hayek


@click.command("check")
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@click.option("--language", help="Run the conformance suite on this language.")
@click.option("--world", help="Run it on this world; with --language, on the language in this world alone.")
def command(files: tuple[str, ...], language: str | None, world: str | None) -> None:
    """Find every mistake in a population file or a plugin."""
    if bool(files) == bool(language or world):
        raise click.UsageError("give either population files, or --language or --world")
    if files:
        passed = all([_check_file(file) for file in files])  # noqa: C419 - a list, so that all are checked
    else:
        checkup = hayek.check_language(language, world) if language else hayek.check_world(world or "")
        click.echo(checkup)
        passed = not checkup.failed
    if not passed:
        raise SystemExit(1)


def _check_file(file: str) -> bool:
    try:
        snapshot = hayek.load(file)
    except hayek.HayekError as error:
        click.echo(error, err=True)
        return False
    click.echo(f"{snapshot.source}: {len(snapshot.agents)} agents, no mistakes")
    return True
