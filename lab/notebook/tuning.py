"""What `tune` returns."""

from collections.abc import Iterator

from markupsafe import Markup

from hayek.lab.experiments.tuning.tune import Tuning
from hayek.lab.notebook.experiments import MOST_ROWS, ComparisonView
from hayek.lab.notebook.markup import heading, table, text
from hayek.lab.notebook.shown import Row, View


class TuningView(View[Tuning]):
    tables = "trials", "runs"

    def trials(self) -> Iterator[Row]:
        for number, trial in enumerate(self.result.trials, 1):
            row = {"trial": number, "start": trial.start, "chosen": trial == self.result.best}
            row |= {"score": trial.score if trial.scores else None, "runs": len(trial.scores)}
            yield row | {"error": trial.error} | trial.values

    def runs(self) -> Iterator[Row]:
        return ComparisonView(self.result.check).runs()

    def parts(self) -> Iterator[Markup]:
        tuning = self.result
        yield heading(f"The preset {tuning.path.name}, from {len(tuning.trials)} trials")
        chosen = ({"setting": name, "value": str(value)} for name, value in tuning.best.values.items())
        yield table(chosen, most=MOST_ROWS) or text("No trial beat the untuned settings.")
        yield from ComparisonView(tuning.check).parts()
