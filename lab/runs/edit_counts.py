"""How many children each edit made in a whole run, and how many of them survived."""

from collections import Counter

import attrs

from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Settings
from hayek.lab.training.attempt import History

OUTCOMES = ("children", "survivors")


def edit_totals(settings: Settings, attempts: list[History]) -> list[dict[str, str | int]]:
    """A learner still holds the counts since its last row, so a copy of it is asked for one more."""
    empty, totals = Snapshot.empty(settings), Counter[str]()
    for history in attempts:
        rows = list(history.metrics)
        if history.memory is not None and settings.learner.notation is None:
            population = read_population(history.population, "the checkpoint", empty).population
            plain = attrs.evolve(empty.setup, compiled=False)
            rows.append(settings.learner(plain, "counting", population, history.memory).report())
        for row in rows:
            totals.update({name: count for name, count in row.items() if name.endswith(OUTCOMES)})
    return [
        {"language": language.name, "edit": edit, **counts}
        for language in empty.setup.languages
        for edit in getattr(language, "edits", ())
        if any((counts := {each: totals[f"{language.name}_{edit}_{each}"] for each in OUTCOMES}).values())
    ]
