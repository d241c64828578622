"""Every way in which an arm differs from the others in its world."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from hayek.lab.experiments.conditions import short, shown
from hayek.lab.experiments.controls import own_edits
from hayek.lab.experiments.design import Cell
from hayek.lab.experiments.naming import short_names
from hayek.lab.experiments.tuning.space import is_chosen
from hayek.lab.settings import DEFAULT, Settings

#: The sources of what is no setting, and of a default that those who have the setting agree on.
NATURE, UNSHARED = "what it is", "defaults that others have no setting for"
NONE = "none"


class Difference(NamedTuple):
    world: str
    arm: str
    name: str
    value: str
    source: str


def differences(cells: Sequence[Cell]) -> Iterator[Difference]:
    for world, group in groupby(cells, lambda cell: cell.world):
        own = list(group)
        arms = {cell.arm: list(_traits(cell)) for cell in own}
        for cell, values in zip(own, _named([cell.settings for cell in own]), strict=True):
            arms[cell.arm] += [(name, written(value), source) for name, (value, source) in values.items()]
        seen = defaultdict(list)
        for name, value, source in (entry for entries in arms.values() for entry in entries):
            seen[name, source == NATURE].append(value)
        varied = {key for key, values in seen.items() if len(set(values)) > 1}
        for arm, entries in arms.items():
            for name, value, source in entries:
                if (key := (name, source == NATURE)) in varied:
                    yield Difference(world, arm, name, value, source)
                elif len(seen[key]) < len(arms):
                    yield Difference(world, arm, name, value, UNSHARED if source == DEFAULT else source)


def varied_settings(cells: Sequence[Cell]) -> list[dict[str, object]]:
    """For each cell, the settings that vary in the experiment, or that only some arms were given."""
    named = _named([cell.settings for cell in cells])
    seen, chosen = defaultdict(list), set()
    for values in named:
        for name, (value, source) in values.items():
            seen[name].append(value)
            chosen |= {name} if is_chosen(source) else set()
    varied = [n for n, own in seen.items() if len(set(own)) > 1 or (n in chosen and len(own) < len(cells))]
    return [{name: values[name][0] if name in values else None for name in varied} for values in named]


def written(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else shown(value)


def _named(every: Sequence[Settings]) -> list[dict[str, tuple[object, str]]]:
    names = short_names(every)
    return [
        {
            names[section, name]: (short(value), own.origin(section, name))
            for section, name, value in own.values()
        }
        for own in every
    ]


def _traits(cell: Cell) -> Iterator[tuple[str, str, str]]:
    languages, sections = cell.languages, cell.settings.sections
    options = [sections["language", language.name] for language in languages]
    edits = [name for own in options for name in own_edits(own) if getattr(own, name)]
    starts = cell.search.starts if cell.search else {}
    traits = {
        "learner": cell.settings.learner.name,
        "language": " + ".join(language.name for language in languages) or NONE,
        "bids": _joined("kept by the learner" if own.fixed_bids else "computed" for own in languages),
        "reads": _joined(cell.reads if languages else ()),
        "own edits": _joined(name for name in edits if name not in cell.idle_edits),
        "compiled": shown(cell.compiled),
        "starts from": cell.start or "nothing",
        "tuned": shown(cell.record is not None),
        "settings searched": str(len(cell.search.ranges) if cell.search else 0),
        "starting points": str(len(starts)),
        "control": f"{cell.parent}, {cell.control.meaning}" if cell.control else NONE,
    }
    return ((name, value, NATURE) for name, value in traits.items())


def _joined(words: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys(words)) or NONE
