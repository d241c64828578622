"""Populations, runs and their files: what `load`, `train`, `history`, `diff` and `check` return."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from markupsafe import Markup

from hayek.core.errors import Fault
from hayek.lab.notebook.markup import (
    MOST_ROWS,
    bullets,
    code,
    folded,
    heading,
    more,
    notes,
    table,
    text,
)
from hayek.lab.notebook.shown import Row, View, joined, row_of
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.runs.history import Timeline
from hayek.lab.runs.run import Run
from hayek.lab.study.diffing import Change, Difference
lazy from hayek.lab.report.page import summary

MOST_AGENTS = 5
MOST_FAULTS = 50


class SnapshotView(View[Snapshot]):
    tables = ("agents",)

    def agents(self) -> Iterator[Row]:
        for agent in self.result.agents:
            program = self.result.setup.language(agent.language).format(agent.program)
            yield row_of(agent, "program", "record", "notes") | {"program": program}

    def parts(self) -> Iterator[Markup]:
        snapshot, count = self.result, len(self.result.agents)
        languages = " and ".join(language.name for language in snapshot.setup.languages)
        world = snapshot.settings.world.name
        yield heading(f"{count:,} agent{'s' * (count != 1)} in {languages}, in the {world} world")
        agents = snapshot.agents
        if count > MOST_AGENTS:
            agents = tuple(sorted(agents, key=lambda agent: -agent.wins)[:MOST_AGENTS])
            yield text(f"The {MOST_AGENTS} with the most wins in training:")
        yield from (code(write_agent(snapshot, agent)) for agent in agents)


class RunView(View[Run]):
    tables = "metrics", "edits", "agents"

    def metrics(self) -> Sequence[Row]:
        return self.result.metrics

    def edits(self) -> Sequence[Row]:
        return self.result.edits

    def agents(self) -> Sequence[Row]:
        return self.result.best.rows()

    def parts(self) -> Iterator[Markup]:
        run = self.result
        yield Markup(summary(run.path))
        yield notes(run.diagnosis)
        yield bullets(edit.lines if (edit := run.aftermath) else ())


class TimelineView(View[Timeline]):
    tables = "earlier", "fates"

    def earlier(self) -> Iterator[Row]:
        return map(row_of, self.result.earlier)

    def fates(self) -> Iterator[Row]:
        for fate in self.result.edit.fates if self.result.edit else ():
            yield row_of(fate, "wealth") | {"wealth_before": fate.wealth[0], "wealth_after": fate.wealth[1]}

    def parts(self) -> Iterator[Markup]:
        found = self.result
        rows = (row | {"file": Path(row["file"]).name} for row in self.earlier())
        yield table(rows, "Earlier populations", most=50) or text("It has kept no earlier population yet.")
        if found.kept_at is not None:
            yield text(f"Its best population was kept after {found.kept_at:,} instances.")
        yield bullets(found.edit.lines if found.edit else ())


class DifferenceView(View[Difference]):
    tables = "sizes", "changes"

    def sizes(self) -> Iterator[Row]:
        for own in self.result.success:
            scores = {"old_score": own.scores[0], "new_score": own.scores[1]}
            yield row_of(own, "scores", "measures") | scores

    def changes(self) -> Iterator[Row]:
        for kind, changes in self._kinds().items():
            for own in changes:
                yield {"agent": own.id, "kind": kind, "what": joined(own.what), "lines": "\n".join(own.lines)}

    def parts(self) -> Iterator[Markup]:
        found, kinds = self.result, self._kinds()
        yield heading(joined(f"{len(changes):,} {kind}" for kind, changes in kinds.items()))
        if found.settings:
            yield code("\n".join(found.settings))
        for kind, changes in kinds.items():
            shown = [code("\n".join(own.lines)) for own in changes[:MOST_ROWS]]
            if len(changes) > MOST_AGENTS or (changes and changes is found.rebooked):
                yield folded(f"Those {kind}", *shown, more(len(changes) - len(shown), "agents"))
            else:
                yield from shown
        if not found.success:
            yield text("Their worlds deal different instances, so success is not compared.")
            return
        rows = (row | {"trained_on": row["trained_on"] or None} for row in self.sizes())
        yield table(rows, shares=("old_score", "new_score"))
        measure = " and ".join(dict.fromkeys(found.success[0].measures))
        yield text(f"Old and new count the instances solved. A score is the mean of the measure: {measure}.")
        yield notes(found.note)

    def _kinds(self) -> dict[str, list[Change]]:
        found = self.result
        kinds = {"changed": found.changed, "added": found.added, "removed": found.removed}
        return kinds | {"changed in accounts only": found.rebooked}


class MistakesView(View[Sequence[Fault]]):
    tables = ("faults",)

    def faults(self) -> Iterator[Row]:
        return map(row_of, self.result)

    def parts(self) -> Iterator[Markup]:
        yield table(self.faults(), most=MOST_FAULTS) or text("No mistakes.")
