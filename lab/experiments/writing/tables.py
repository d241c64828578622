"""The tables that people read. Every cell is text, which each format escapes in its own way."""

import math
from collections.abc import Iterable
from statistics import fmean, median
from typing import NamedTuple

from hayek.lab.experiments import statistics
from hayek.lab.experiments.analysis import Comparison, Runs
from hayek.lab.experiments.conditions import full_name, listed
from hayek.lab.experiments.design import played_on
from hayek.lab.experiments.differences import NATURE, differences, written
from hayek.lab.experiments.naming import short_names, slug
from hayek.lab.experiments.statistics import Estimate
from hayek.lab.experiments.tuning.search import seeds_named

NOTHING = "-"


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    #: How many columns, from the left, are names and not figures.
    names: int = 2
    #: Names it in a link, and in LaTeX. No two tables of an experiment share one.
    label: str = "table"
    #: What a reader needs to know to read it.
    note: str = ""


def main_tables(found: Comparison) -> list[Table]:
    tables = [
        _summary(found),
        *_by_world(found),
        _tests(found),
        *_overall(found),
        *(_by_size(found, number, world) for number, world in enumerate(found.worlds, 1)),
        _tuning(found),
    ]
    return [table for table in tables if table.rows]


def detail_tables(found: Comparison) -> list[Table]:
    tables = failures(found), _costs(found), _every_run(found), _differences(found), _ranges(found)
    return [table for table in tables if table.rows]


def meaning(found: Comparison, worlds: Iterable[str] = ()) -> str:
    """What the metric is, in some worlds or in all."""
    meanings, places = found.design.meanings, dict[str, list[str]]()
    for world in worlds or meanings:
        places.setdefault(meanings[world], []).append(world)
    parts = [f"{what} in {', '.join(own)}" if len(places) > 1 else what for what, own in places.items()]
    return f"A run's {found.spec.metric} is {'; '.join(parts)}."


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
                NOTHING
                if runs.cell.job.test
                else f"{typical} ({sum(map(math.isfinite, spent))}/{len(spent)})",
                *(f"{median(column):,.0f}" for column in zip(*sizes, strict=True)),
                str(runs.failed),
            ]
        )
    threshold = f"{found.design.budget.unit} to {found.spec.threshold:g}"
    columns = ["world", "arm", "IQM [95%]", "mean", threshold, "agents", "words", "failed"]
    title = f"{played_on(found.design.cells)} {found.spec.metric}"
    return Table(title, columns, rows, label="scores", note=meaning(found))


def _by_world(found: Comparison) -> list[Table]:
    if len(found.worlds) < 2:
        return []
    iqms = {(r.cell.arm, r.cell.world): statistics.iqm([r.scores]).value for r in found.runs if r.scores}
    rows = [
        [arm, *(f"{iqms[arm, world]:.3f}" if (arm, world) in iqms else NOTHING for world in found.worlds)]
        for arm in dict.fromkeys(runs.cell.arm for runs in found.runs)
    ]
    wins = [[world, _leaders(own, iqms), _holding(found, world)] for world, own in found.worlds.items()]
    note = (
        f"A difference holds if its test passes at 5%, with Holm's correction over all {len(found.verdicts)}."
    )
    return [
        Table("IQM by world", ["arm", *found.worlds], rows, 1, "worlds", meaning(found)),
        Table("Who wins where", ["world", "highest IQM", "differences that hold"], wins, 3, "wins", note),
    ]


def _leaders(own: list[Runs], iqms: dict[tuple[str, str], float]) -> str:
    values = {
        r.cell.arm: round(iqms[r.cell.arm, r.cell.world], 3) for r in own if r.scores and not r.cell.control
    }
    highest = max(values.values(), default=0)
    return listed([arm for arm, value in values.items() if value == highest]) or NOTHING


def _holding(found: Comparison, world: str) -> str:
    beaten: dict[str, list[str]] = {}
    for verdict in found.verdicts:
        if verdict.world == world and verdict.better:
            loser = verdict.other if verdict.better == verdict.arm else verdict.arm
            beaten.setdefault(verdict.better, []).append(loser)
    return "; ".join(f"{arm} over {' and '.join(losers)}" for arm, losers in beaten.items()) or "none"


def _tuning(found: Comparison) -> Table:
    rows = [
        [
            cell.world,
            cell.arm,
            record.best.start or f"trial {record.chosen + 1}",
            str(len(cell.search.ranges)),
            *(NOTHING if trial.error else f"{trial.score:.3f}" for trial in (record.trials[0], record.best)),
        ]
        for cell in found.design.cells
        if cell.search and (record := cell.record) and not cell.job.test
    ]
    columns = ["world", "arm", "chosen", "settings searched", "untuned", "tuned"]
    note = (
        "These scores are on tuning's own seeds and instances. They chose the settings, so they flatter them."
    )
    return Table("Tuning", columns, rows, 3, "tuning", note)


def _tests(found: Comparison) -> Table:
    rows = [
        [v.world, v.arm, v.other, v.words, _shown(v.improvement), NOTHING if v.p is None else f"{v.p:.2g}"]
        for v in found.verdicts
    ]
    return Table(
        "Tests",
        ["world", "A", "B", "verdict", "P(A beats B) [95%]", "p, Holm"],
        rows,
        4,
        "tests",
        "Two-sided Mann-Whitney tests at 5%, with Holm's correction.",
    )


def _overall(found: Comparison) -> list[Table]:
    scores = found.overall
    means = [[arm, _shown(statistics.iqm(own))] for arm, own in scores.items()]
    chances = [[a, b, _shown(statistics.improvement(scores[a], scores[b]))] for a, b in found.overall_pairs()]
    note = "The worlds' scores are pooled as they are, though chance is worth more in some than in others."
    return [
        Table("Over all worlds", ["arm", "IQM [95%]"], means, 1, "overall", note),
        Table("Improvement over all worlds", ["A", "B", "P(A beats B) [95%]"], chances, 2, "improvement"),
    ]


def sizes_of(runs: Runs) -> tuple[int, ...]:
    return runs.cell.job.sizes


def at_size(runs: Runs, size: int, metric: str) -> list[float]:
    return [outcome.measures[str(size)][metric] for outcome in runs.finished]


def _by_size(found: Comparison, number: int, world: str) -> Table:
    own, metric = found.worlds[world], found.spec.metric
    sizes = sizes_of(own[0])
    rows = [
        [runs.cell.arm, *(f"{statistics.iqm([at_size(runs, size, metric)]).value:.3f}" for size in sizes)]
        for runs in own
        if runs.scores
    ]
    title, label = f"IQM by size in {world}", f"sizes-{number}-{slug(world)}"
    return Table(title, ["arm", *map(str, sizes)], rows * (len(sizes) > 1), 1, label, meaning(found, [world]))


def failures(found: Comparison) -> Table:
    """A row for each cause. runs.csv has one for each run."""
    rows = [
        [listed([f"{arm} ({seeds_named(own)})" for arm, own in seeds.items()]), error]
        for error, seeds in found.failures
    ]
    return Table("Failed runs", ["runs", "cause"], rows, label="failures")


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
        "Median cost of a run",
        ["world", "arm", "CPU seconds", "instances", "simulated actions"],
        rows,
        label="costs",
    )


def _every_run(found: Comparison) -> Table:
    rows = [
        [runs.cell.world, runs.cell.arm]
        + ["failed" if o.error else f"{o.score(found.spec.metric):.3f}" for o in runs.outcomes.values()]
        for runs in found.runs
    ]
    return Table(
        "Every run, by seed", ["world", "arm", *map(str, found.runs[0].outcomes)], rows, label="runs"
    )


def _differences(found: Comparison) -> Table:
    groups: dict[tuple[str, str, str], list[str]] = {}
    for world, arm, name, value, source in differences(found.design.cells):
        words = f"{name}: {value};" if source == NATURE else f"{name}={value},"
        groups.setdefault((world, arm, source), []).append(words)
    rows = [[*key, " ".join(own)[:-1]] for key, own in groups.items()]
    note = "All that an arm does not share with every other in its world, and where each value came from."
    return Table("Where the arms differ", ["world", "arm", "source", "values"], rows, 4, "differences", note)


def _ranges(found: Comparison) -> Table:
    cells = found.design.cells
    names = {full_name(*place): name for place, name in short_names(cell.settings for cell in cells).items()}
    users: dict[tuple[str, str], dict[str, None]] = {}
    for cell in cells:
        for key, span in cell.search.ranges.items() if cell.search and not cell.job.test else ():
            text = (" to " if isinstance(span, tuple) else ", ").join(map(written, span))
            users.setdefault((names[key], text), {})[cell.arm] = None
    rows = [[*key, "; ".join(arms)] for key, arms in users.items()]
    note = "An arm's setting is not searched in a world that holds it outside its range."
    return Table("Ranges searched", ["setting", "range", "arms"], rows, 3, "ranges", note)
