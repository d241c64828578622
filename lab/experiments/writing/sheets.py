"""Tidy CSV: an observation a row. Only timings.csv depends on the machine."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.job import MARKS

RUN = ["world", "arm", "seed"]


def sheets(found: Comparison) -> dict[str, str]:
    budget = found.design.budget
    facts = ["value", "to_threshold", "agents", "words", "instances", "actions", "population", "error"]
    rows: dict[str, list[list[Any]]] = {
        "runs.csv": [[*RUN, "metric", *facts]],
        "scores.csv": [[*RUN, "size", "measure", "value"]],
        "curves.csv": [[*RUN, budget.measure, "validation"]],
        "timings.csv": [[*RUN, "cpu_seconds"]],
    }
    for runs in found.runs:
        for (seed, outcome), score in zip(runs.outcomes.items(), runs.scores, strict=True):
            run = [runs.cell.world, runs.cell.arm, seed]
            counts = [outcome.agents, outcome.words, outcome.instances, outcome.actions]
            population = "" if outcome.error else f"runs/{runs.cell.jobs[seed].key}.hayek"
            rows["runs.csv"] += [
                [*run, found.spec.metric, score, found.reached(outcome), *counts, population, outcome.error]
            ]
            rows["scores.csv"] += [
                [*run, int(size), *pair] for size, own in outcome.measures.items() for pair in own.items()
            ]
            rows["curves.csv"] += [
                [*run, budget.amount * mark / MARKS, best] for mark, best in enumerate(outcome.curve, 1)
            ]
            rows["timings.csv"] += [[*run, round(outcome.cpu_seconds, 3)]]
    return {name: _written(own) for name, own in rows.items()}


def _written(rows: list[list[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, rows))
    return text.getvalue()


def _inert(row: list[Any]) -> Iterator[Any]:
    """A spreadsheet would run a name that begins like a formula."""
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
        for cell in row
    )
