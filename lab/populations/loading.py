"""What every command takes as RUN: a run's folder, a population file, or a population already loaded."""

from pathlib import Path
from typing import Protocol, runtime_checkable

from hayek.core.errors import HayekError
from hayek.core.files import Pathlike, read_text, unused, write_text
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_readable


@runtime_checkable
class Pruned(Protocol):
    """What `prune` returns stands for the population that it made."""

    @property
    def pruned(self) -> Snapshot: ...


Source = Pathlike | Snapshot | Pruned

BEST = "best.hayek"


def locate(source: Pathlike) -> Path:
    path = Path(source)
    if path.is_dir() and not (path / BEST).exists():
        raise HayekError(f"{path} is a folder, but not a run: it has no {BEST}")
    if not path.exists():
        raise HayekError(f"{path}: there is no such run or file")
    return path / BEST if path.is_dir() else path


def load(source: Source) -> Snapshot:
    """Reads a population file, or a run's best population."""
    if isinstance(source, Snapshot):
        return source
    if isinstance(source, Pruned):
        return source.pruned
    path = locate(source)
    return read_population(read_text(path), str(path), folder=path.parent)


def save(snapshot: Source, path: Pathlike) -> None:
    """Writes a new population file. It never replaces one."""
    write_text(unused(path), write_readable(load(snapshot)))
