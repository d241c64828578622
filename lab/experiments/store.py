"""An experiment's folder. Each finished run is a file of its own, which is never changed or deleted."""

import csv
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs
from cattrs import BaseValidationError, structure, unstructure
from filelock import FileLock, Timeout

from hayek.core.errors import HayekError
from hayek.core.files import read_text, write_text
from hayek.lab.experiments.conditions import Conditions
from hayek.lab.experiments.job import Outcome
from hayek.lab.experiments.sources import digest
from hayek.lab.experiments.tuning.search import Record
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
    #: A digest of its population's file.
    population: str = ""


def population_file(name: str) -> str:
    return f"runs/{name}.hayek"


class Store:
    def __init__(self, path: Path) -> None:
        self.path, self._runs = path, path / "runs"
        self._searches, self._trials = path / "tuning", path / "tuning/runs"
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
        runs = {path.stem: _read(path, StoredRun) for path in _newest_first(self._runs)}
        return {name: run for name, run in runs.items() if not run.outcome.error}

    def write(self, name: str, run: StoredRun, population: str) -> StoredRun:
        run = attrs.evolve(run, population=digest(population))
        write_text(self.path / population_file(name), population)
        _write(self._runs / f"{name}.json", run)
        return run

    def population(self, name: str, run: StoredRun) -> str | None:
        """None if its file is gone, or is not as the run left it."""
        with suppress(OSError, HayekError):
            if digest(text := read_text(self.path / population_file(name))) == run.population:
                return text
        return None

    def searches(self) -> dict[str, Record]:
        """The finished tunings by name, newest first."""
        return {path.stem: _read(path, Record) for path in _newest_first(self._searches)}

    def write_search(self, name: str, record: Record) -> None:
        _write(self._searches / f"{name}.json", record)

    def trial(self, key: str) -> Outcome | None:
        path = self._trials / f"{key}.json"
        return _read(path, Outcome) if path.exists() else None

    def write_trial(self, key: str, outcome: Outcome) -> None:
        _write(self._trials / f"{key}.json", outcome)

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


def _newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9a-f]" * 16 + ".json"), key=lambda path: (-path.stat().st_mtime, path))


def _write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, json.dumps({"format": FORMAT, **unstructure(value)}) + "\n")


def _read[T](path: Path, kind: type[T]) -> T:
    try:
        document = json.loads(read_text(path))
        if document["format"] not in range(1, FORMAT + 1):
            raise HayekError(
                f"{path}: this version of hayek reads formats up to {FORMAT}, not {document['format']}"
            )
        return structure(document, kind)
    except ValueError, KeyError, TypeError, BaseValidationError:
        raise HayekError(f"{path} is damaged; delete it, and that run is done again") from None
