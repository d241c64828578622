"""The tables that people read. Every cell is text, which each format escapes in its own way."""

import math
from statistics import fmean, median
from typing import NamedTuple

import attrs

from hayek.lab.experiments import statistics
from hayek.lab.experiments.analysis import Comparison, Runs
from hayek.lab.experiments.conditions import listed
from hayek.lab.experiments.design import played_on
from hayek.lab.experiments.statistics import Estimate
from hayek.lab.settings import Settings

LONGEST_VALUE = 60
NOTHING = "-"


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    #: How many columns, from the left, are names and not figures.
    names: int = 2


def main_tables(found: Comparison) -> list[Table]:
    tables = [
        _summary(found),
        _tests(found),
        *_overall(found),
        *(_by_size(found, world) for world in found.worlds),
    ]
    return [table for table in tables if table.rows]


def detail_tables(found: Comparison) -> list[Table]:
    return [
        table
        for table in (failures(found), _costs(found), _every_run(found), _differences(found))
        if table.rows
    ]


def _shown(estimate: Estimate | None) -> str:
    if estimate is None:
        return NOTHING
    return f"{estimate.value:.3f}" + (
        " [{:.3f}, {:.3f}]".format(*estimate.interval) if estimate.interval else ""
    )


def _summary(found: Comparison) -> Table:
    rows = []
    for runs in found.runs:
        if not runs.scores:
            rows.append([runs.cell.world, runs.cell.arm, *[NOTHING] * 5, str(runs.failed)])
            continue
        spent = [found.reached(outcome) or math.inf for outcome in runs.finished]
        typical = NOTHING if math.isinf(median(spent)) else f"{median(spent):,.10g}"
        sizes = [(outcome.agents, outcome.words) for outcome in runs.finished]
        rows.append(
            [
                runs.cell.world,
                runs.cell.arm,
                _shown(statistics.iqm([runs.scores])),
                f"{fmean(runs.scores):.3f}",
                f"{typical} ({sum(map(math.isfinite, spent))}/{len(spent)})",
                *(f"{median(column):,.0f}" for column in zip(*sizes, strict=True)),
                str(runs.failed),
            ]
        )
    threshold = f"{found.design.budget.unit} to {found.spec.threshold:g}"
    columns = ["world", "arm", "IQM [95%]", "mean", threshold, "agents", "words", "failed"]
    return Table(f"{played_on(found.design.cells)} {found.spec.metric}", columns, rows)


def _tests(found: Comparison) -> Table:
    rows = [
        [v.world, v.arm, v.other, v.words, _shown(v.improvement), NOTHING if v.p is None else f"{v.p:.2g}"]
        for v in found.verdicts
    ]
    return Table("Tests", ["world", "A", "B", "verdict", "P(A beats B) [95%]", "p, Holm"], rows, 4)


def _overall(found: Comparison) -> list[Table]:
    scores = found.overall
    means = [[arm, _shown(statistics.iqm(own))] for arm, own in scores.items()]
    chances = [[a, b, _shown(statistics.improvement(scores[a], scores[b]))] for a, b in found.overall_pairs()]
    return [
        Table("Over all worlds", ["arm", "IQM [95%]"], means, 1),
        Table("Improvement over all worlds", ["A", "B", "P(A beats B) [95%]"], chances),
    ]


def sizes_of(runs: Runs) -> tuple[int, ...]:
    return next(iter(runs.cell.jobs.values())).sizes


def at_size(runs: Runs, size: int, metric: str) -> list[float]:
    return [outcome.measures[str(size)][metric] for outcome in runs.finished]


def _by_size(found: Comparison, world: str) -> Table:
    own, metric = found.worlds[world], found.spec.metric
    sizes = sizes_of(own[0])
    rows = [
        [runs.cell.arm, *(f"{statistics.iqm([at_size(runs, size, metric)]).value:.3f}" for size in sizes)]
        for runs in own
        if runs.scores
    ]
    return Table(f"IQM by size in {world}", ["arm", *map(str, sizes)], rows if len(sizes) > 1 else [], 1)


def failures(found: Comparison) -> Table:
    """A row for each cause. runs.csv has one for each run."""
    rows = [
        [listed([f"{arm} ({_seeds(own)})" for arm, own in seeds.items()]), error]
        for error, seeds in found.failures
    ]
    return Table("Failed runs", ["runs", "cause"], rows)


def _seeds(seeds: list[int]) -> str:
    return f"seed{'s' * (len(seeds) > 1)} {listed(list(map(str, seeds)))}"


def _costs(found: Comparison) -> Table:
    rows = []
    for runs in found.runs:
        costs = [(o.cpu_seconds, o.instances, o.actions) for o in runs.finished]
        if costs:
            seconds, instances, actions = map(median, zip(*costs, strict=True))
            rows.append(
                [runs.cell.world, runs.cell.arm, f"{seconds:,.1f}", f"{instances:,.0f}", f"{actions:,.0f}"]
            )
    return Table(
        "Median cost of a run", ["world", "arm", "CPU seconds", "instances", "simulated actions"], rows
    )


def _every_run(found: Comparison) -> Table:
    rows = [
        [runs.cell.world, runs.cell.arm]
        + ["failed" if o.error else f"{o.score(found.spec.metric):.3f}" for o in runs.outcomes.values()]
        for runs in found.runs
    ]
    return Table("Every run, by seed", ["world", "arm", *map(str, found.runs[0].outcomes)], rows)


def _differences(found: Comparison) -> Table:
    """A setting is listed if two arms in one world have other values of it."""
    rows = []
    for world, own in found.worlds.items():
        values = [_values(runs.cell.settings) for runs in own]
        seen: dict[str, set[str]] = {}
        for name, _, value in (entry for entries in values for entry in entries):
            seen.setdefault(name, set()).add(value)
        for runs, entries in zip(own, values, strict=True):
            settings = runs.cell.settings
            words = ", ".join(f"{key}={value}" for name, key, value in entries if len(seen[name]) > 1)
            languages = " + ".join(language.name for language in settings.languages)
            rows.append([world, runs.cell.arm, settings.learner.name, languages, words])
    return Table("Where the arms differ", ["world", "arm", "learner", "language", "settings"], rows, 5)


def _values(settings: Settings) -> list[tuple[str, str, str]]:
    """Each setting's bare name, its name in a mix of languages, and its value."""
    mixed = {language.name for language in settings.languages} if len(settings.languages) > 1 else set()
    return [
        (name, f"{section[-1]}.{name}" if section[-1] in mixed else name, str(value)[:LONGEST_VALUE])
        for section, options in settings.sections.items()
        for name, value in attrs.asdict(options).items()
    ]
