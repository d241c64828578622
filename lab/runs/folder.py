"""A run's folder. The checkpoint is written first, and the files for people are derived from it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hayek.core.errors import HayekError
from hayek.core.files import UNFINISHED, write_text
from hayek.lab.migrations import STATE as STATE
from hayek.lab.populations.loading import BEST
from hayek.lab.runs.checkpoint import Checkpoint, digest, read_checkpoint, write_checkpoint
from hayek.lab.runs.earlier import shelve
from hayek.lab.runs.metrics import write_metrics
from hayek.lab.runs.settings_file import read_settings
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import History

SETTINGS, LIVE, METRICS, LOCK = "settings.toml", "population.hayek", "metrics.csv", ".lock"

log = logging.getLogger(__name__)


class Folder:
    def __init__(self, path: Path, state: Checkpoint, replacing: dict[str, str]) -> None:
        self.path, self.state = path, state
        # A crash may have come between the checkpoint and a file, so either text is our own.
        self._ours = {name: {digest(text), replacing.get(name)} for name, text in self.editable().items()}
        self._warned: set[str] = set()

    @classmethod
    @contextmanager
    def create(cls, path: Path, state: Checkpoint) -> Iterator[Folder]:
        _require_empty(path)
        path.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            _require_empty(path)
            folder = cls(path, state, {})
            folder.save(state.attempts)
            yield folder

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Folder]:
        if not (path / STATE).exists():
            hint = (
                f"`hayek train --from {path}` trains on from it" if path.is_file() else f"it has no {STATE}"
            )
            raise HayekError(
                f"{path} is not a run's folder: {hint if path.exists() else 'it does not exist'}"
            )
        with _locked(path):
            yield cls(path, *read_checkpoint(path / STATE))

    @property
    def settings(self) -> Settings:
        return read_settings(self.state.settings, str(self.path / SETTINGS), self.path)

    def editable(self) -> dict[str, str]:
        """By name, what the checkpoint says that each file holds."""
        leader = self.state.leader
        return {SETTINGS: self.state.settings, BEST: leader.best, LIVE: leader.population}

    def edits(self) -> dict[str, str]:
        """By name, the text of each file that a person has changed."""
        return {name: text for name, text in self._on_disk().items() if digest(text) not in self._ours[name]}

    def disown(self, edits: dict[str, str]) -> None:
        """Lets `save` replace these edits, which are now kept elsewhere."""
        for name, text in edits.items():
            self._ours[name].add(digest(text))

    def save(self, attempts: list[History]) -> None:
        outdated = shelve(self.path, self.state.attempts, attempts)
        self.state.attempts = attempts
        found = {name: digest(text) for name, text in self._on_disk().items()}
        replacing = {name: mark for name, mark in found.items() if mark in self._ours[name]}
        write_checkpoint(self.path / STATE, self.state, replacing)
        for name, text in self.editable().items():
            if name in found and name not in replacing:
                self._write_beside(name, text)
            elif found.get(name) != digest(text):
                write_text(self.path / name, text)
                self._ours[name] = {digest(text)}
        write_text(self.path / METRICS, write_metrics(attempts))
        for file in outdated:
            file.unlink(missing_ok=True)

    def _on_disk(self) -> dict[str, str]:
        files = (self.path / name for name in self._ours)
        # An edit saved in another encoding must not stop a save. Reading it to play it gives the error.
        return {file.name: file.read_text("utf-8-sig", errors="replace") for file in files if file.exists()}

    def _write_beside(self, name: str, text: str) -> None:
        other = self.path / name.replace(".", ".trained.")
        write_text(other, text)
        if name not in self._warned:
            log.warning("%s was edited during training. It stays as it is; training writes %s", name, other)
            self._warned.add(name)


def _require_empty(path: Path) -> None:
    if (path / STATE).exists():
        raise HayekError(
            f"{path} already holds a run; `hayek resume` goes on with it, or choose another --out"
        )
    leftovers = (LOCK, f".{STATE}{UNFINISHED}")
    if path.is_file() or (path.exists() and any(file.name not in leftovers for file in path.iterdir())):
        raise HayekError(f"{path} already exists and is not an empty folder; choose another --out")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        with FileLock(path / LOCK, timeout=0):
            yield
    except Timeout:
        raise HayekError(f"another process is training in {path}") from None
