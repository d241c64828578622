"""A ternary plot, for arms that differ in a setting made of three shares."""

from math import isclose, sqrt

import attrs
from matplotlib.figure import Figure

from hayek.lab.experiments import statistics
from hayek.lab.experiments.analysis import Runs
from hayek.lab.report.plots import new_figure

CORNERS = {"1,0,0": (0.0, 0.0), "0,1,0": (1.0, 0.0), "0,0,1": (0.5, sqrt(3) / 2)}
FEWEST_POINTS = 6
MOST_LABELLED = 40

Shares = tuple[float, ...]


def triangle(own: list[Runs], metric: str) -> Figure | None:
    by_name: dict[str, dict[Shares, list[float]]] = {}
    for runs in own:
        for options in runs.cell.settings.sections.values():
            for name, value in attrs.asdict(options).items():
                if shares := _shares(value):
                    by_name.setdefault(name, {}).setdefault(shares, []).extend(runs.scores)
    return next(
        (_drawn(name, points, metric) for name, points in by_name.items() if len(points) >= FEWEST_POINTS),
        None,
    )


def _shares(value: object) -> Shares | None:
    try:
        shares = tuple(map(float, str(value).split(",")))
    except ValueError:
        return None
    return shares if len(shares) == len(CORNERS) and isclose(sum(shares), 1, abs_tol=1e-3) else None


def _drawn(name: str, points: dict[Shares, list[float]], metric: str) -> Figure:
    figure, axes = new_figure("", (5.5, 4.5))
    xs = [second + third / 2 for _, second, third in points]
    ys = [third * sqrt(3) / 2 for *_, third in points]
    values = [statistics.iqm([scores]).value for scores in points.values()]
    axes.fill(*zip(*CORNERS.values(), strict=True), facecolor="none", edgecolor="#999")
    dots = axes.scatter(
        xs,
        ys,
        min(700, 15_000 / len(points)),
        values,
        cmap="YlGn",
        vmin=0,
        vmax=1.3 * max(values) or 1,
        edgecolors="#999",
        zorder=2,
    )
    for x, y, value in zip(xs, ys, values if len(points) <= MOST_LABELLED else (), strict=False):
        axes.text(x, y, f"{value:.2f}", ha="center", va="center", fontsize="x-small")
    for shares, (x, y) in CORNERS.items():
        axes.text(x, y + (0.1 if y else -0.12), f"{name}={shares}", ha="center")
    axes.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.18, 1.02))
    axes.axis("off")
    figure.colorbar(dots, label=metric, shrink=0.7)
    return figure
