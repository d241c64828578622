"""Gathers what the page shows. The templates escape everything but our own SVG."""

from functools import cache, partial
from math import inf
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from hayek.core.files import Pathlike, unused, write_text
from hayek.core.market.frozen import FrozenMarket
from hayek.lab.activity import busy
from hayek.lab.evaluation import (
    Evaluation,
    Sizes,
    checked_count,
    checked_sizes,
    deal,
    measured,
    note_on,
    whole,
)
from hayek.lab.populations.loading import BEST, Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.report.listing import entries, link, linked
from hayek.lab.report.plots import success_plot, training_plots
from hayek.lab.report.replays import replays
from hayek.lab.runs.checkpoint import Checkpoint, read_checkpoint
from hayek.lab.runs.folder import STATE
from hayek.lab.runs.history import history
from hayek.lab.study.explaining import Study, checked_effort
from hayek.lab.study.failing import Endings
from hayek.lab.study.markets import origin
from hayek.lab.study.observing import Observation

SIGNATURE = b'<meta name="generator" content="hayek">'
WATCHING, COMPARING = 1.2, 0.4  # seconds allowed
STUDYING = 0.6  # of what `explain` allows


def report(
    run: Source,
    out: Pathlike | None = None,
    *,
    size: Sizes = None,
    count: int | None = None,
    seed: int = 0,
    effort: float = 1,
) -> Path:
    """Writes the page and returns its path. It replaces an earlier report, and no other file.

    With no `count` it plays 100 instances of each size, or as many as fit in a few seconds.
    `effort` multiplies all such times.
    """
    seed, effort, snapshot = whole("seed", seed), checked_effort(effort), load(run)
    watching, comparing = WATCHING * effort, COMPARING * effort
    source, world = Path(snapshot.source), snapshot.setup.world
    folder = source.parent if source.name == BEST and source.with_name(STATE).exists() else None
    path = Path(out) if out else folder / "report.html" if folder else Path(f"{snapshot.source}.html")
    if not (path.is_file() and SIGNATURE in path.read_bytes()[:500]):
        unused(path)

    sizes, most, seen = checked_sizes(world, size), checked_count(count), None
    size = None if sizes == tuple(world.sizes) else sizes
    if isinstance(snapshot.policy, FrozenMarket):
        # An agent is called idle only if it wins at no size, whichever the table shows.
        every, seconds = sorted({*world.sizes, *sizes}), inf if count and not size else watching
        seen = Observation(snapshot, every, every[:1], most, seed, seconds)
    endings = Endings(snapshot)
    if seen and not size:
        results = tuple(each for each in seen.results if each.trained_on == world.trained_on)
        own = Evaluation(snapshot.source, seed, results, world.trained_on, note_on(world), seen.shortfall)
    else:
        own = measured(snapshot, size, count, seed, seconds=watching, watch=endings.watch)
    novices = snapshot.untrained()
    tables = {origin(world): (own, measured(novices, size, count, seed, seconds=comparing))}
    if world.has_stock and not own.trained_on:
        known = [measured(each, size, count, seed, True, comparing / 2) for each in (snapshot, novices)]
        tables["trained-on"] = known[0], known[1]

    study = Study(seen, STUDYING * effort) if seen else None
    found = study.explanation() if study else None
    shown = replays(seen, [*seen.endings.lost, *endings.lost]) if seen else []
    with busy("drawing the page"):
        ids = {agent.id for agent in snapshot.agents}
        text = (
            templates()
            .get_template("page.html")
            .render(
                **_summary(snapshot, read_checkpoint(folder / STATE)[0] if folder else None),
                past=history(folder) if folder else None,
                successes={kind: _success(*pair) for kind, pair in tables.items()},
                found=found,
                replays=shown,
                entries=list(entries(snapshot, found, study.rules if study else None)),
                link=partial(link, ids),
                linked=partial(linked, ids),
            )
        )
    write_text(path, text)
    return path


def summary(folder: Path) -> str:
    """A run at a glance, for a notebook. It plays nothing."""
    facts = _summary(load(folder), read_checkpoint(folder / STATE)[0])
    return templates().get_template("summary.html").render(facts)


def _success(own: Evaluation, untrained: Evaluation) -> dict[str, object]:
    names, evaluations = list(own.sizes[0].measures), {"this population": own, "untrained": untrained}
    solves, novices = "solved" in names, {result.size: result for result in untrained.sizes}
    return {
        "notes": list(
            filter(
                None, [own.note, own.shortfall, untrained.shortfall and f"untrained, {untrained.shortfall}"]
            )
        ),
        "solves": solves,
        "measures": [name for name in names if name != "solved"][:2],
        "plots": [
            success_plot(evaluations, name) for name in dict.fromkeys([names[0], *["solved"] * solves])
        ],
        "results": [(result, novices.get(result.size)) for result in own.sizes],
    }


def _summary(snapshot: Snapshot, state: Checkpoint | None) -> dict[str, object]:
    """A page gets passed around, so it names the run and not the path to it."""
    source, languages = Path(snapshot.source), [language.name for language in snapshot.settings.languages]
    name = source.resolve().parent.name if state else source.name
    world = snapshot.setup.world
    measures = list(world.measure(next(deal(world, world.sizes[0], 1, 0))))
    plots = (
        training_plots(state.leader.metrics, languages, "solved" in measures, _marks(state)) if state else {}
    )
    return {"name": name, "snapshot": snapshot, "state": state, "plots": plots, "measure": measures[0]}


def _marks(state: Checkpoint) -> dict[str, int]:
    """A run of 0.2.0 did not note when it kept its best, but its metrics show when the score last rose."""
    leader = state.leader
    rose = (row["instances"] for row in leader.metrics if row.get("validation") == leader.metrics[-1]["best"])
    marks = {
        "edit": (state.edit.instances[leader.number] or None) if state.edit else None,
        "population kept": next(rose, None) if leader.kept_at is None else leader.kept_at,
    }
    return {name: instances for name, instances in marks.items() if instances is not None}


@cache
def templates() -> Environment:
    loader = PackageLoader("hayek.lab.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
