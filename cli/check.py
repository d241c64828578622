import click

import hayek
from hayek.cli import options
from hayek.cli.waiting import waiting
lazy from hayek.lab.study.checking import Checked, check_files


@click.command("check")
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option("--language", help="Run the conformance suite on this language.")
@click.option("--world", help="Run it on this world; with --language, on the language in this world alone.")
@options.settings
def command(
    files: tuple[str, ...], strict: bool, language: str | None, world: str | None, settings: dict[str, str]
) -> None:
    """Find every mistake in a population file, a run or a plugin.

    FILE may be a population file, a settings.toml, or a run's folder, which is checked as `resume` would
    take it. Warnings are about what reads, but does nothing or something else.
    """
    if bool(files) == bool(language or world):
        raise click.UsageError("give either population files, or --language or --world")
    if settings and not world:
        raise click.UsageError("--set gives the options of a --world")
    if files:
        passed = all([_check(file, strict) for file in files])  # noqa: C419 - a list, so that all are checked
    else:
        checkup = (
            hayek.check_language(language, world, settings)
            if language
            else hayek.check_world(world, settings)
        )
        click.echo(checkup)
        passed = not (checkup.failed or (strict and checkup.warnings))
    if not passed:
        raise SystemExit(1)


def _check(run: str, strict: bool) -> bool:
    try:
        with waiting("checking"):
            files = check_files(run)
    except hayek.HayekError as error:
        click.echo(error, err=True)
        return False
    for file in files:
        _print(file)
    return not any(file.failed or (strict and file.faults) for file in files)


def _print(file: Checked) -> None:
    if file.faults:
        click.echo(hayek.TextError(file.faults, file.text, file.source), err=True)
    if not file.failed:
        agents = "" if file.agents is None else f"{_counted(file.agents, 'agent')}, "
        warnings = f", {_counted(len(file.faults), 'warning')}" if file.faults else ""
        click.echo(f"{file.source}: {agents}no mistakes{warnings}")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
