"""An experiment's figures, for each world."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from hayek.lab.experiments import statistics
from hayek.lab.experiments.analysis import Comparison, Runs
from hayek.lab.experiments.design import played_on
from hayek.lab.experiments.job import MARKS
from hayek.lab.experiments.writing.tables import at_size, sizes_of
from hayek.lab.experiments.writing.triangle import triangle
from hayek.lab.report.plots import COLOURS, new_figure, scale_by_size

STYLES = [{"linestyle": dash, "color": colour} for dash, colour in product(["-", "--", ":", "-."], COLOURS)]
LONGEST_LABEL = 70
SHORT_LABEL = 32  # two fit side by side


def figures(found: Comparison, world: str) -> Iterator[tuple[str, str, Figure]]:
    """Each one's file name, caption and figure."""
    own, metric = [runs for runs in found.worlds[world] if runs.scores], found.spec.metric
    if not own:
        return
    kind = played_on(runs.cell for runs in own)
    yield "scores", f"{kind} {metric}: each run, and the IQM with its 95% interval", _scores(own, metric)
    if shares := triangle(own, metric):
        yield "triangle", f"The IQM of {metric}, by the three shares", shares
    if len(own) > len(STYLES):  # no more lines can be told apart
        return
    marks = np.arange(1, MARKS + 1) * found.design.budget.amount / MARKS
    curves = [np.transpose([outcome.curve for outcome in runs.finished]) for runs in own]
    figure, axes = _bands(own, marks, curves, found.design.budget.unit, "best validation score")
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if marks[-1] >= 1000 else "{x:g}")
    axes.axhline(found.spec.threshold, color="#999", linewidth=0.8, linestyle=":")
    yield "curves", "Learning curves: the IQM, its 95% band, and the threshold", figure
    if len(sizes := sizes_of(own[0])) > 1:
        figure, axes = _bands(
            own, sizes, [[at_size(runs, size, metric) for size in sizes] for runs in own], "size", metric
        )
        scale_by_size(axes, sizes)
        yield "sizes", f"{kind} {metric} by size: the IQM and its 95% band", figure


def _label(runs: Runs) -> str:
    name = runs.cell.arm
    name = name if len(name) <= LONGEST_LABEL else f"{name[:30]}...{name[33 - LONGEST_LABEL :]}"
    return f"{name} ({runs.failed} failed)" if runs.failed else name


def _widest(own: list[Runs]) -> int:
    return max(len(_label(runs)) for runs in own)


def _scores(own: list[Runs], metric: str) -> Figure:
    figure, axes = new_figure(metric, (max(6, 3 + _widest(own) / 12), 1 + 0.3 * len(own)), grid="x")
    axes.use_sticky_edges = False
    for row, (runs, style) in enumerate(zip(own, cycle(STYLES))):
        value, interval = statistics.iqm([runs.scores])
        axes.barh(row, np.ptp(interval or 0), 0.6, (interval or [value])[0], color=style["color"], alpha=0.3)
        axes.plot(runs.scores, [row] * len(runs.scores), ".", color=style["color"])
        axes.plot([value, value], [row - 0.3, row + 0.3], color="black")
    axes.set_yticks(range(len(own)), list(map(_label, own)))
    axes.invert_yaxis()
    return figure


def _bands(own: list[Runs], places: Any, samples: Sequence[Any], across: str, up: str) -> tuple[Figure, Axes]:
    abreast = 2 if _widest(own) <= SHORT_LABEL else 1
    figure, axes = new_figure(across, (6, 3 + 0.2 * len(own) / abreast))
    lines = {}
    for runs, columns, style in zip(own, samples, STYLES, strict=False):
        if not len(columns):  # a control that trains nothing has no curve
            continue
        estimates = [statistics.iqm([column]) for column in columns]
        low, high = zip(*(interval or (value, value) for value, interval in estimates), strict=True)
        axes.fill_between(places, low, high, color=style["color"], alpha=0.15, linewidth=0)
        (lines[runs.cell.arm],) = axes.plot(
            places, [value for value, _ in estimates], color=style["color"], linestyle=style["linestyle"]
        )
    axes.set_ylabel(up)
    figure.legend(
        list(lines.values()),
        [f" {_label(runs)}" for runs in own if runs.cell.arm in lines],
        loc="outside upper left",
        ncols=abreast,
        frameon=False,
        fontsize="small",
    )
    return figure, axes
