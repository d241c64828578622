"""Tidy CSV: an observation a row. Only timings.csv depends on the machine."""

from typing import Any

from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.conditions import full_name
from hayek.lab.experiments.design import Cell
from hayek.lab.experiments.differences import Difference, differences, varied_settings
from hayek.lab.experiments.job import MARKS
from hayek.lab.experiments.naming import short_names
from hayek.lab.experiments.tuning.space import values_of
from hayek.lab.experiments.writing.rows import as_csv

RUN = ["world", "arm", "seed"]
ARM = ["learner", "language", "control", "start", "tuned"]


def sheets(found: Comparison) -> dict[str, str]:
    return {name: as_csv([*map(_plain, row)] for row in own) for name, own in sheet_rows(found).items()}


def sheet_rows(found: Comparison) -> dict[str, list[list[Any]]]:
    """By the file's name. The first row names the columns."""
    budget = found.design.budget
    facts = ["value", "to_threshold", "agents", "words", "instances", "actions", "population", "error"]
    rows: dict[str, list[list[Any]]] = {
        "runs.csv": [[*RUN, "metric", *facts, "trained_on", *ARM]],
        "scores.csv": [[*RUN, "size", "measure", "value"]],
        "curves.csv": [[*RUN, budget.measure, "validation"]],
        "timings.csv": [[*RUN, "cpu_seconds"]],
    }
    varied = varied_settings(cells := found.design.cells)
    taken = rows["runs.csv"][0]
    taken += [f"settings.{name}" if name in taken else name for name in varied[0]]
    rows["differences.csv"] = [list(Difference._fields), *map(list, differences(cells))]
    if found.design.allowance:
        rows["trials.csv"] = _trials(cells)
    for runs, settings in zip(found.runs, varied, strict=True):
        facts_of_arm = [runs.cell.trained_on, *_arm(runs.cell), *settings.values()]
        for seed, outcome in runs.outcomes.items():
            run, metric = [runs.cell.world, runs.cell.arm, seed], found.spec.metric
            if outcome.error:
                rows["runs.csv"] += [[*run, metric, *[None] * (len(facts) - 1), outcome.error, *facts_of_arm]]
                continue
            counts = [outcome.agents, outcome.words, outcome.instances, outcome.actions]
            population = found.populations[runs.cell.jobs[seed].key]
            rows["runs.csv"] += [
                [
                    *run,
                    metric,
                    outcome.score(metric),
                    found.reached(outcome),
                    *counts,
                    population,
                    "",
                    *facts_of_arm,
                ]
            ]
            rows["scores.csv"] += [
                [*run, int(size), *pair] for size, own in outcome.measures.items() for pair in own.items()
            ]
            rows["curves.csv"] += [
                [*run, budget.amount * mark / MARKS, best] for mark, best in enumerate(outcome.curve, 1)
            ]
            rows["timings.csv"] += [[*run, round(outcome.cpu_seconds, 3)]]
    return rows


def _arm(cell: Cell) -> list[object]:
    languages, control = "+".join(own.name for own in cell.languages), cell.control and cell.control.label
    return [cell.settings.learner.name, languages, control, cell.start, cell.record is not None]


def _trials(cells: list[Cell]) -> list[list[Any]]:
    """A row for each run of each trial, and one for a trial that failed."""
    tuned = [(c, c.search, c.record) for c in cells if c.search and c.record and not c.job.test]
    names = {full_name(*place): name for place, name in short_names(c.settings for c in cells).items()}
    keys = {
        key
        for _, search, record in tuned
        for own in (search.ranges, *(t.values for t in record.trials))
        for key in own
    }
    head = [*RUN, "trial", "starting_point", "chosen", "value", "error"]
    columns = list(dict.fromkeys(name for key, name in names.items() if key in keys))
    rows: list[list[Any]] = [head + [f"settings.{name}" if name in head else name for name in columns]]
    for cell, search, record in tuned:
        untuned = values_of(search.job.settings)
        for place, trial in enumerate(record.trials):
            values = {names[key]: value for key, value in (untuned | trial.values).items()}
            facts, settings = (
                [place + 1, trial.start, place == record.chosen],
                [*map(values.get, columns)],
            )
            rows += [
                [cell.world, cell.arm, seed, *facts, score, "", *settings]
                for seed, score in trial.scores.items()
            ]
            rows += [[cell.world, cell.arm, None, *facts, None, trial.error, *settings]] * bool(trial.error)
    return rows


def _plain(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value
