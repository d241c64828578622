"""history/: a run's earlier populations, each an ordinary population file."""

from pathlib import Path

import attrs

from hayek.core.files import write_text
from hayek.lab.runs.checkpoint import digest
from hayek.lab.training.attempt import History
from hayek.lab.training.keeping import Earlier

SHELF = "history"


def file_of(folder: Path, attempt: int, earlier: Earlier) -> Path:
    """Their names sort in the order of training."""
    return folder / SHELF / f"{attempt}-{earlier.instances:09}.hayek"


def shelve(folder: Path, old: list[History], new: list[History]) -> list[Path]:
    """Moves the texts in `new` to files. Returns the files that are no longer kept, unless edited."""
    digests = {file_of(folder, own.number, each): each.digest for own in old for each in own.earlier}
    for history in new:
        for place, earlier in enumerate(history.earlier):
            path = file_of(folder, history.number, earlier)
            mark = digests.pop(path, "")
            if earlier.text:
                path.parent.mkdir(exist_ok=True)
                write_text(path, earlier.text)
                mark = digest(earlier.text)
            history.earlier[place] = attrs.evolve(earlier, text="", digest=mark)
    return [
        path
        for path, mark in digests.items()
        if path.is_file() and digest(path.read_text("utf-8", errors="replace")) == mark
    ]
