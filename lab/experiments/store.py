"""An experiment's folder. Each finished run is a file of its own, which is never changed or deleted."""

import csv
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import attrs
from cattrs import BaseValidationError, structure, unstructure
from filelock import FileLock, Timeout

from hayek.core.errors import HayekError
from hayek.core.files import read_text, write_text
from hayek.lab.experiments.conditions import Conditions
from hayek.lab.experiments.job import Outcome
from hayek.lab.experiments.writing.rows import as_csv

FORMAT = 2
MARK = ".experiment"
CURRENT, EARLIER = "runs.csv", "earlier.csv"
EARLIER_COLUMNS = ["world", "arm", "seed", "metric", "value", "population", "reason"]


@attrs.frozen
class StoredRun:
    outcome: Outcome
    #: Format 1 has none of these.
    conditions: Conditions | None = None
    world: str = ""
    arm: str = ""


def population_file(name: str) -> str:
    return f"runs/{name}.hayek"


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

    def runs(self) -> dict[str, StoredRun]:
        """The finished ones by name, newest first. Format 1 also filed those that failed."""
        paths = sorted(self._runs.glob("[0-9a-f]" * 16 + ".json"), key=lambda p: (-p.stat().st_mtime, p))
        return {path.stem: run for path in paths if not (run := _read(path)).outcome.error}

    def write(self, name: str, run: StoredRun, population: str) -> None:
        write_text(self.path / population_file(name), population)
        write_text(self._runs / f"{name}.json", json.dumps({"format": FORMAT, **unstructure(run)}) + "\n")

    def rows(self, sheet: str) -> list[dict[str, str]]:
        """Those of a sheet that name a run's file."""
        if not (path := self.path / sheet).exists():
            return []
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            return [row for row in csv.DictReader(file) if row.get("population")]

    def retire(self, kept: set[str], reasons: Mapping[str, str]) -> None:
        """Moves the rows that are about to leave runs.csv. Both arguments go by population file."""
        earlier = self.rows(EARLIER)
        noted = kept | {row["population"] for row in earlier}
        leaving = [
            row | {"reason": reasons.get(row["population"], "the experiment no longer asks for it")}
            for row in self.rows(CURRENT)
            if row["population"] not in noted
        ]
        if leaving:
            rows = [[row.get(name) for name in EARLIER_COLUMNS] for row in earlier + leaving]
            write_text(self.path / EARLIER, as_csv([EARLIER_COLUMNS, *rows]))


def _read(path: Path) -> StoredRun:
    try:
        document = json.loads(read_text(path))
        if document["format"] not in range(1, FORMAT + 1):
            raise HayekError(
                f"{path}: this version of hayek reads formats up to {FORMAT}, not {document['format']}"
            )
        return structure(document, StoredRun)
    except ValueError, KeyError, TypeError, BaseValidationError:
        raise HayekError(f"{path} is damaged; delete it, and that run is done again") from None
