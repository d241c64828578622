"""An experiment's folder. Each run is a file of its own, named by what decides it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cattrs import BaseValidationError, structure, unstructure
from filelock import FileLock, Timeout

from hayek.core.errors import HayekError
from hayek.core.files import read_text, write_text
from hayek.lab.experiments.job import Finding, Outcome

FORMAT = 1
MARK = ".experiment"


class Store:
    def __init__(self, path: Path) -> None:
        self.path, self._runs = path, path / "runs"
        if path.exists() and not (path / MARK).exists() and (not path.is_dir() or any(path.iterdir())):
            raise HayekError(f"{path} already exists and holds no experiment; choose a new or empty folder")

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / MARK).touch()
        self._runs.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise HayekError(f"another process is running the experiment in {self.path}") from None
        with lock:
            yield

    def read(self, key: str) -> Outcome | None:
        if not (path := self._runs / f"{key}.json").exists():
            return None
        try:
            document = json.loads(read_text(path))
            if document["format"] != FORMAT:
                raise HayekError(
                    f"{path}: this version of hayek reads format {FORMAT}, not {document['format']}"
                )
            return structure(document["outcome"], Outcome)
        except ValueError, KeyError, TypeError, BaseValidationError:
            raise HayekError(f"{path} is damaged; delete it, and that run is done again") from None

    def write(self, key: str, finding: Finding) -> None:
        outcome, population = finding
        if population:
            write_text(self._runs / f"{key}.hayek", population)
        write_text(
            self._runs / f"{key}.json", json.dumps({"format": FORMAT, "outcome": unstructure(outcome)}) + "\n"
        )
