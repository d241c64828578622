"""Takes what a person changed in a run's files into its checkpoint."""

import logging
from functools import cache
from itertools import count

import attrs

from hayek.core.errors import HayekError
from hayek.core.files import read_text, write_text
from hayek.lab.populations.loading import BEST, load
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_population
from hayek.lab.runs.folder import LIVE, SETTINGS, Folder
from hayek.lab.runs.settings_file import read_settings, write_settings
from hayek.lab.settings import Settings
from hayek.lab.training.life import Life

log = logging.getLogger(__name__)


def adopt_edits(folder: Folder) -> None:
    """An edited population is trained on, and restarts return to it. A faulty edit changes nothing."""
    edits, state = folder.edits(), folder.state
    if not edits:
        return
    before, settings = folder.editable(), folder.settings
    if SETTINGS in edits:
        settings = read_settings(read_text(folder.path / SETTINGS), str(folder.path / SETTINGS), folder.path)
        if settings.training.attempts != len(state.attempts):
            raise HayekError(
                f"{SETTINGS}: a run keeps its number of attempts; `hayek train --from` can change it"
            )
    edited = {name: load(folder.path / name) for name in (BEST, LIVE) if name in edits}
    for snapshot in edited.values():
        settings = _agreeing(settings, snapshot)

    @cache
    def restated(text: str) -> str:
        source = f"the population saved in {folder.path}"
        return write_population(read_population(text, source, Snapshot.empty(settings)))

    live = edits.get(LIVE) or edits.get(BEST)
    start = restated(live or state.start)
    attempts = [
        attrs.evolve(
            history,
            population=start if live else restated(history.population),
            best=restated(edits.get(BEST) or live or history.best),
            score=None,
            life=Life(history.life.number) if live else history.life,
        )
        for history in state.attempts
    ]
    _keep_copies(folder, edits, before)
    text = edits.get(SETTINGS, state.settings)
    state.settings = (
        text if read_settings(text, SETTINGS, folder.path) == settings else write_settings(settings)
    )
    state.start = start
    folder.disown(edits)
    folder.save(attempts)


def _agreeing(settings: Settings, snapshot: Snapshot) -> Settings:
    """Adds the languages of pasted agents."""
    own = snapshot.settings
    wider = settings.including(own.languages)
    for section in own.plugins:
        if section not in settings.sections and section[0] == "language":
            wider = wider.changing(section, own.recorded(section))
        elif section not in settings.sections or wider.changing(section, own.recorded(section)) != wider:
            raise HayekError(
                f"{snapshot.source} and {SETTINGS} disagree on the {' '.join(section)}; "
                f"make them agree, or start a new run with `hayek train --from {snapshot.source}`"
            )
    return wider


def _keep_copies(folder: Folder, edits: dict[str, str], before: dict[str, str]) -> None:
    shelf = next(path for number in count(1) if not (path := folder.path / "edits" / str(number)).exists())
    shelf.mkdir(parents=True)
    for name, text in before.items():
        write_text(shelf / name.replace(".", ".before."), text)
    for name, text in edits.items():
        write_text(shelf / name, text)
        log.info("using your edits to %s; a copy stays in %s", folder.path / name, shelf)
