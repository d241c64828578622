"""What `evaluate` and `prune` return."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from hayek.lab.evaluation import Evaluation, Result
from hayek.lab.notebook.markup import heading, notes, picture, table, text
from hayek.lab.notebook.shown import Row, View
from hayek.lab.study.pruning import Pruning
lazy from hayek.lab.report.plots import success_plot


def size_row(result: Row) -> Row:
    """From `Result.as_dict`. Where there is nothing to solve, it has no share solved."""
    row = {name: result[name] for name in ("size", "count", "distinct")}
    if "solved" in result["measures"]:
        low, high = result["interval"]
        row |= {"solved": result["solved"], "share": result["share"], "low": low, "high": high}
        row |= {"actions": result["actions"]}
    means = {f"mean_{name}": mean for name, mean in result["measures"].items() if name != "solved"}
    return row | means | {"trained_on": result["trained_on"]}


def _instance_rows(results: Sequence[Result]) -> Iterator[Row]:
    for result in results:
        for number, (solved, score) in enumerate(zip(result.outcomes, result.scores, strict=True), 1):
            verdict = {"solved": solved} if "solved" in result.measures else {}
            yield {"size": result.size, "instance": number, **verdict, "score": score}


def _sizes_table(results: Sequence[Result]) -> Markup:
    rows = [size_row(result.as_dict()) | {"trained_on": result.trained_on or None} for result in results]
    key = "Low and high bound the share's 95% interval. Actions are the mean over those solved."
    return table(rows, shares=("share", "low", "high"), most=50) + text(key * ("share" in rows[0]))


class ResultView(View[Result]):
    tables = "sizes", "instances"

    def sizes(self) -> Iterator[Row]:
        yield size_row(self.result.as_dict())

    def instances(self) -> Iterator[Row]:
        return _instance_rows([self.result])

    def parts(self) -> Iterator[Markup]:
        yield _sizes_table([self.result])


class EvaluationView(View[Evaluation]):
    tables = "sizes", "instances"

    def sizes(self) -> Iterator[Row]:
        return (size_row(result.as_dict()) for result in self.result.sizes)

    def instances(self) -> Iterator[Row]:
        return _instance_rows(self.result.sizes)

    def parts(self) -> Iterator[Markup]:
        found, measure = self.result, self.result.sizes[0].measure
        yield heading(headline(found))
        yield _sizes_table(found.sizes)
        yield notes(found.note, found.shortfall)
        if len(found.sizes) > 1:
            yield picture(success_plot({"": found}, measure), f"By size: {measure}")


def headline(found: Evaluation) -> str:
    if (measure := found.sizes[0].measure) == "solved":
        return f"Solved {found.solved:,} of {_played(found)} ({found.share:.1%})"
    return f"A mean {measure} of {found.score:.3g} over {_played(found)}"


def _played(found: Evaluation) -> str:
    return f"{found.count:,} {'trained-on' if found.trained_on else 'held-out'} instances"


class PruningView(View[Pruning]):
    tables = "sizes", "agents"

    def sizes(self) -> Iterator[Row]:
        for old, new in zip(self.result.before.sizes, self.result.after.sizes, strict=True):
            yield {"size": old.size, "count": old.count, "before": old.score, "after": new.score}

    def agents(self) -> list[Row]:
        return self.result.pruned.rows()

    def parts(self) -> Iterator[Markup]:
        found = self.result
        measure = found.before.sizes[0].measure
        yield heading(f"Before and after pruning: {measure}, on {_played(found.before)}")
        yield table(self.sizes(), shares=("before", "after"))
        recovered = (
            f"pruning lost {found.recovered} of these at first and put agents back, "
            "so the figure after is not one on unseen instances"
        )
        yield notes(found.before.note, recovered * bool(found.recovered))
        yield from found.pruned._view().parts()
