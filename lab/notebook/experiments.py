"""What `compare` and `plan` return."""

from collections.abc import Iterator
from itertools import islice

from markupsafe import Markup
lazy import matplotlib

from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.planning import Plan
from hayek.lab.experiments.writing.sheets import sheet_rows
from hayek.lab.experiments.writing.tables import failures, main_tables, meaning
from hayek.lab.notebook.markup import bullets, folded, grid, heading, more, picture, table, text
from hayek.lab.notebook.shown import Row, View
lazy from hayek.lab.experiments.writing.figures import figures
lazy from hayek.lab.report.plots import as_svg

MOST_ROWS, MOST_WORLDS = 60, 8
FIGURES = 4  # of a lone world; of several, each has its first


def _sheet(found: Comparison, name: str) -> Iterator[Row]:
    columns, *rows = sheet_rows(found).get(f"{name}.csv", [[]])
    return (dict(zip(columns, row, strict=True)) for row in rows)


class ComparisonView(View[Comparison]):
    tables = "runs", "scores", "curves", "timings", "differences", "trials", "verdicts"

    def runs(self) -> Iterator[Row]:
        return _sheet(self.result, "runs")

    def scores(self) -> Iterator[Row]:
        return _sheet(self.result, "scores")

    def curves(self) -> Iterator[Row]:
        return _sheet(self.result, "curves")

    def timings(self) -> Iterator[Row]:
        return _sheet(self.result, "timings")

    def differences(self) -> Iterator[Row]:
        return _sheet(self.result, "differences")

    def trials(self) -> Iterator[Row]:
        return _sheet(self.result, "trials")

    def verdicts(self) -> Iterator[Row]:
        for verdict in self.result.verdicts:
            chance, interval = verdict.improvement or (None, None)
            low, high = interval or (None, None)
            yield verdict._asdict() | {"improvement": chance, "low": low, "high": high}

    def parts(self) -> Iterator[Markup]:
        found = self.result
        yield heading(found.spec.title)
        yield text(found.method, meaning(found))
        yield bullets(found.cautions())
        for place, own in enumerate(own for own in [*main_tables(found), failures(found)] if own.rows):
            left = [column < own.names for column in range(len(own.columns))]
            drawn = grid(own.columns, own.rows[:MOST_ROWS], left), more(len(own.rows) - MOST_ROWS, "rows")
            if place < 2:
                yield from (heading(own.title), *drawn, text(own.note))
            else:
                yield folded(own.title, *drawn, text(own.note))
        yield from self._figures()

    def _figures(self) -> list[Markup]:
        found = self.result
        with matplotlib.rc_context({"text.parse_math": False}):
            return [
                picture(as_svg(figure), f"{world}: {caption}")
                for world in islice(found.worlds, MOST_WORLDS)
                for _, caption, figure in islice(figures(found, world), 1 if found.overall else FIGURES)
            ]


class PlanView(View[Plan]):
    tables = ("runs",)

    def runs(self) -> Iterator[Row]:
        for cell in self.result.design.cells:
            for seed, job in cell.jobs.items():
                done = not cell.awaits_tuning and job.key in self.result.done
                yield {"world": cell.world, "arm": cell.arm, "seed": seed, "done": done}

    def parts(self) -> Iterator[Markup]:
        plan, arms = self.result, dict[tuple[str, str], Row]()
        for run in self.runs():
            names = {"world": run["world"], "arm": run["arm"]}
            row = arms.setdefault((run["world"], run["arm"]), names | {"done": 0, "to run": 0})
            row["done" if run["done"] else "to run"] += 1
        yield heading(plan.design.spec.title)
        yield table(arms.values(), most=MOST_ROWS)
        tuning = f"First, {len(plan.searches)} arms are tuned." * bool(plan.searches)
        yield text(f"{plan.trainings} runs are to train, each with {plan.design.budget}.", tuning)
        yield bullets([*plan.reasons(), *plan.design.cautions()])
