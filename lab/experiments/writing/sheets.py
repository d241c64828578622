"""Tidy CSV: an observation a row. Only timings.csv depends on the machine."""

from typing import Any

from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.job import MARKS
from hayek.lab.experiments.writing.rows import as_csv

RUN = ["world", "arm", "seed"]


def sheets(found: Comparison) -> dict[str, str]:
    budget = found.design.budget
    facts = ["value", "to_threshold", "agents", "words", "instances", "actions", "population", "error"]
    rows: dict[str, list[list[Any]]] = {
        "runs.csv": [[*RUN, "metric", *facts, "trained_on"]],
        "scores.csv": [[*RUN, "size", "measure", "value"]],
        "curves.csv": [[*RUN, budget.measure, "validation"]],
        "timings.csv": [[*RUN, "cpu_seconds"]],
    }
    for runs in found.runs:
        trained_on = str(runs.cell.trained_on).lower()
        for seed, outcome in runs.outcomes.items():
            run, metric = [runs.cell.world, runs.cell.arm, seed], found.spec.metric
            if outcome.error:
                rows["runs.csv"] += [[*run, metric, *[None] * (len(facts) - 1), outcome.error, trained_on]]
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
                    trained_on,
                ]
            ]
            rows["scores.csv"] += [
                [*run, int(size), *pair] for size, own in outcome.measures.items() for pair in own.items()
            ]
            rows["curves.csv"] += [
                [*run, budget.amount * mark / MARKS, best] for mark, best in enumerate(outcome.curve, 1)
            ]
            rows["timings.csv"] += [[*run, round(outcome.cpu_seconds, 3)]]
    return {name: as_csv(own) for name, own in rows.items()}
