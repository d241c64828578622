"""The paper's plots of a run, and success by size, as SVG."""

import io
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from hayek.lab.evaluation import Evaluation

Rows = Sequence[Mapping[str, float]]

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
MARKS = {"restart": ":", "edit": "-.", "population kept": "--"}
#: By title, the columns of the metrics table that each plot draws, with their labels.
PLOTS = {
    "Bids and payoff, an instance": {"first_bid": "first bid", "last_bid": "last bid", "payoff": "payoff"},
    "Score": {"best": "best validation", "validation": "validation"},
    "Curriculum level": {"level": "level"},
    "Population": {"agents": "agents"},
}


def training_plots(
    rows: Rows, languages: Sequence[str], solvable: bool, marks: Mapping[str, int]
) -> dict[str, str]:
    """A world that does not measure "solved" may still end instances so, and that is no score.

    `marks` names moments, by instances.
    """
    plots = dict(PLOTS)
    if solvable:
        plots["Score"] = PLOTS["Score"] | {"solved": "solved in training"}
    if len(languages) > 1:
        plots["Share of wins"] = {f"{name}_win_share": name for name in languages}
        plots["Share of wealth"] = {f"{name}_wealth_share": name for name in languages}
    return {
        title: _lines(rows, lines, marks)
        for title, lines in plots.items()
        if rows and lines.keys() & rows[-1].keys()
    }


def success_plot(evaluations: Mapping[str, Evaluation], measure: str) -> str:
    """Only the share solved has intervals."""
    figure, axes = new_figure("size")
    for colour, (name, evaluation) in zip(COLOURS, evaluations.items(), strict=False):
        results = sorted(evaluation.sizes, key=lambda result: result.size)
        sizes = [result.size for result in results]
        scale_by_size(axes, sizes)
        if measure == "solved":
            means = [result.solved / result.count for result in results]
            low, high = zip(*(result.interval for result in results), strict=True)
            # Bars, since a band cannot be seen at a single size.
            axes.vlines(sizes, low, high, color=colour, alpha=0.3, linewidth=6)
        else:
            means = [result.measures[measure] for result in results]
        axes.plot(sizes, means, "o-", color=colour, label=name)
    axes.set_ylabel(measure, parse_math=False)
    axes.set_ylim(-0.03, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _svg(figure, axes)


def _lines(rows: Rows, lines: Mapping[str, str], marks: Mapping[str, int]) -> str:
    figure, axes = new_figure("instances")
    for colour, (column, label) in zip(COLOURS * len(lines), lines.items(), strict=False):
        own = [row for row in rows if column in row]
        axes.plot([row["instances"] for row in own], [row[column] for row in own], color=colour, label=label)
    restarts = [old["instances"] for old, new in pairwise(rows) if new["restarts"] != old["restarts"]]
    moments: dict[str, list[float]] = {"restart": restarts} | {name: [at] for name, at in marks.items()}
    for name, places in moments.items():
        if places:
            style: dict[str, Any] = {"color": "#777", "linestyle": MARKS[name], "linewidth": 1, "label": name}
            axes.vlines(places, 0, 1, transform=axes.get_xaxis_transform(), **style)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_ylim(bottom=0)
    return _svg(figure, axes)


def new_figure(
    across: str, inches: tuple[float, float] = (5, 2.9), grid: Literal["x", "y"] = "y"
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=inches, layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis=grid, color="#e5e5e5")
    axes.set_axisbelow(True)
    axes.set_xlabel(across)
    return figure, axes


def scale_by_size(axes: Axes, sizes: Sequence[int]) -> None:
    axes.set_xscale("log")
    axes.set_xticks(sizes, list(map(str, sizes)))
    axes.minorticks_off()


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "hayek"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


def _svg(figure: Figure, axes: Axes) -> str:
    if len(axes.get_legend_handles_labels()[0]) > 1:
        figure.legend(loc="outside upper left", ncols=3, frameon=False, fontsize="small")
    return as_svg(figure)
