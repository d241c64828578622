"""Finds the mistakes in a population file, a settings.toml or a whole run, and what deserves a warning."""

from pathlib import Path

from attrs import evolve, frozen

from hayek.core.errors import Fault, HayekError, TextError
from hayek.core.files import Pathlike, read_text
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.doubts import doubts
from hayek.lab.populations.loading import BEST, locate
from hayek.lab.populations.reading import Reading
from hayek.lab.runs.checkpoint import read_checkpoint
from hayek.lab.runs.edits import edited, vet_settings
from hayek.lab.runs.folder import LIVE, SETTINGS, STATE, Folder
from hayek.lab.runs.settings_file import read_settings


@frozen
class Checked:
    source: str
    text: str
    faults: list[Fault]
    #: How many it holds, if it is a population file.
    agents: int | None = None

    @property
    def failed(self) -> bool:
        return not all(fault.warning for fault in self.faults)


class Mistakes(Shown, list[Fault]):
    """File by file, in the order of their lines."""


def check(run: Pathlike, warnings: bool = False) -> Mistakes:
    """Every mistake in a population file, a settings.toml, or a run's folder as `resume` would take it.

    With `warnings`, also what reads but does nothing, or something else.
    """
    return Mistakes(
        evolve(fault, source=file.source)
        for file in check_files(run)
        for fault in sorted(file.faults)
        if warnings or not fault.warning
    )


def check_files(run: Pathlike) -> list[Checked]:
    path = locate(run)
    if not Path(run).is_dir():
        return [_check_file(path)]
    paths = (path.with_name(name) for name in (BEST, LIVE, SETTINGS))
    files = {own.name: _check_file(own) for own in paths if own.exists()}
    if path.with_name(STATE).exists() and not any(file.failed for file in files.values()):
        folder = Folder(path.parent, *read_checkpoint(path.with_name(STATE)))
        try:
            if edits := folder.edits():
                edited(folder, edits, {})
        except TextError as error:
            name = Path(error.source).name
            earlier = files.get(name, Checked(error.source, error.text, []))
            files[name] = evolve(earlier, faults=earlier.faults + error.faults)
    return list(files.values())


def _check_file(path: Path) -> Checked:
    text = read_text(path)
    if path.suffix.lower() == ".toml":
        return Checked(str(path), text, settings_faults(text, path))
    reading = Reading(text, str(path), folder=path.parent)
    if reading.refusal:
        raise reading.refusal
    return Checked(str(path), text, reading.faults + doubts(reading), len(reading.layout.agents))


def settings_faults(text: str, path: Path) -> list[Fault]:
    try:
        settings = read_settings(text, str(path), path.parent)
    except TextError as error:
        return error.faults
    try:
        vet_settings(settings)
    except HayekError as error:
        return [Fault(1, 1, str(error))]
    return []
