"""The domain and the tasks that the world deals from.

Both are copied into the settings that name them, so that a run outlives the files and travels whole.
"""

import json
import lzma
from base64 import b64decode, b64encode
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from hayek.core.errors import HayekError
from hayek.core.files import MAX_BYTES, read_text
from hayek.worlds.pddl import own
from hayek.worlds.pddl.domains import read_domain
from hayek.worlds.pddl.model import Domain, Task
from hayek.worlds.pddl.syntax import on_one_line
from hayek.worlds.pddl.tasks import read_tasks

OWN, SPELT_OUT, PACKED = "own", "(define", "packed:"
MOST_TEXT = 8_000_000  # characters in all training tasks
MOST_SPELT, MOST_PACKED = 100_000, 380_000  # characters: both share a line of a population file
FEWEST_TO_SPLIT = 10


def spelt_out(domain: str) -> str:
    if domain == OWN or domain.startswith(SPELT_OUT):
        return domain
    if not (path := Path(domain).expanduser()).is_file():
        raise HayekError(f"domain: there is no file {domain!r}")
    read_domain(text := read_text(path), domain)
    if len(line := on_one_line(text)) > MOST_SPELT:
        raise HayekError(f"{domain} is longer than the limit of {MOST_SPELT} characters, comments apart")
    return line


def packed(tasks: str) -> str:
    """A file, or every .pddl file in or below a folder."""
    if tasks == OWN or tasks.startswith(PACKED):
        return tasks
    if not (home := Path(tasks).expanduser()).exists():
        raise HayekError(f"tasks: there is no folder {tasks!r}")
    paths = sorted(home.rglob("*.pddl", case_sensitive=False)) if home.is_dir() else [home]
    paths = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    if not paths:
        raise HayekError(f"tasks: there is no .pddl file in {tasks}")
    too_much = f"the tasks in {tasks} are more than a run can hold; train on fewer, or on smaller ones"
    if sum(path.stat().st_size for path in paths) > MOST_TEXT:
        raise HayekError(f"{too_much} (the limit is {MOST_TEXT // 10**6} MB)")
    folder = home if home.is_dir() else home.parent
    texts = {path.relative_to(folder).as_posix(): read_text(path) for path in paths}
    if len(pack := b64encode(lzma.compress(json.dumps(texts).encode())).decode()) > MOST_PACKED:
        raise HayekError(f"{too_much} (the limit is {MOST_PACKED // 1000} kB, once they are compressed)")
    return PACKED + pack


def domain_of(setting: str) -> Domain:
    return read_domain(own.DOMAIN if setting == OWN else setting, "the setting `domain`")


@lru_cache(4)
def stock(domain: str, tasks: str) -> tuple[Task, ...]:
    """The easiest first, each once, and none that is solved as it stands."""
    if tasks == OWN and domain != OWN:
        raise HayekError("this needs the domain's training tasks: give their folder, as in --set tasks=DIR")
    if domain == OWN and tasks != OWN:
        raise HayekError("the tasks need their domain: give its file, as in --set domain=domain.pddl")
    texts = own.tasks() if tasks == OWN else _unpacked(tasks)
    found = {
        _essence(task): task
        for name, text in texts.items()
        for task in read_tasks(domain_of(domain), text, name)
    }
    if not (unsolved := [task for task in found.values() if task.open_goals()]):
        raise HayekError("tasks: none of these files holds a task with a goal that is yet to be reached")
    return tuple(sorted(unsolved, key=lambda task: (len(task.open_goals()), len(task.objects), lot_of(task))))


class Split(NamedTuple):
    training: list[Task]
    validation: list[Task]
    held_out: list[Task]


def split(tasks: tuple[Task, ...], hold_out: float, validation: float) -> Split:
    """By lot. A few tasks are all trained on."""
    parts = Split([], [], [])
    for task in tasks:
        lot = lot_of(task)
        parts[2 if lot < hold_out else 1 if lot < hold_out + validation else 0].append(task)
    return parts if parts.training and len(tasks) >= FEWEST_TO_SPLIT else Split(list(tasks), [], [])


def lot_of(task: Task) -> float:
    """The same in any folder, under any name, and in any order of facts."""
    return Random(_essence(task)).random()


def _essence(task: Task) -> str:
    return repr([sorted(task.objects.items()), sorted(task.facts), sorted(task.goals)])


def _unpacked(tasks: str) -> dict[str, str]:
    try:
        data = lzma.LZMADecompressor(memlimit=4 * MAX_BYTES).decompress(
            b64decode(tasks.removeprefix(PACKED)), MAX_BYTES
        )
        return {name: str(text) for name, text in json.loads(data).items()}
    except ValueError, AttributeError, lzma.LZMAError:
        raise HayekError("the setting `tasks` is damaged; give the tasks' folder again") from None
