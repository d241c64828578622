"""Gathers what the page shows. The templates escape everything but our own SVG."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from hayek.core.files import Pathlike, unused, write_text
from hayek.core.market.frozen import FrozenMarket
from hayek.lab.evaluation import COUNT, Evaluation, Sizes, checked_sizes, deal, evaluate
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.report.plots import success_plot, training_plots
from hayek.lab.runs.checkpoint import Checkpoint, read_checkpoint
from hayek.lab.runs.folder import STATE
from hayek.lab.study.explaining import Explanation, explain
from hayek.lab.study.markets import origin
from hayek.lab.study.tracing import NoFailure, Trace, trace

SIGNATURE = b'<meta name="generator" content="hayek">'
LARGEST_REPLAYED = 10
LARGEST_FAILURE = 20

log = logging.getLogger(__name__)


def report(
    run: Source, out: Pathlike | None = None, *, size: Sizes = None, count: int = COUNT, seed: int = 0
) -> Path:
    """Writes the page and returns its path. It replaces an earlier report, and no other file."""
    snapshot = load(run)
    log.info("read %s", snapshot.source)
    folder = Path(run) if not isinstance(run, Snapshot) and Path(run).is_dir() else None
    path = Path(out) if out else folder / "report.html" if folder else Path(f"{snapshot.source}.html")
    if not (path.is_file() and SIGNATURE in path.read_bytes()[:500]):
        unused(path)

    world, novices = snapshot.setup.world, snapshot.untrained()
    sizes = checked_sizes(world, size)
    own, untrained = (evaluate(each, sizes, count, seed) for each in (snapshot, novices))
    tables = {origin(world): (own, untrained)}
    if world.has_stock and not own.trained_on:
        known = [evaluate(each, sizes, count, seed, trained_on=True) for each in (snapshot, novices)]
        tables["trained-on"] = known[0], known[1]
    # An agent is called idle only if it wins at no size, whichever the table shows.
    trades = isinstance(snapshot.policy, FrozenMarket)
    found = explain(snapshot, size={*world.sizes, *sizes}, count=count, seed=seed) if trades else None
    state = read_checkpoint(folder / STATE)[0] if folder and (folder / STATE).exists() else None
    page = templates().get_template("page.html")
    text = page.render(
        **_summary(snapshot, state),
        successes={kind: _success(*pair) for kind, pair in tables.items()},
        found=found,
        roles={member: role.name for role in found.roles for member in role.members} if found else {},
        programs={agent.id: write_agent(snapshot, agent) for agent in snapshot.agents},
        replays=_replays(snapshot, found, seed) if found else {},
    )
    write_text(path, text)
    return path


def summary(folder: Path) -> str:
    """A run at a glance, for a notebook. It plays nothing."""
    facts = _summary(load(folder), read_checkpoint(folder / STATE)[0])
    return templates().get_template("summary.html").render(facts)


def _success(own: Evaluation, untrained: Evaluation) -> dict[str, object]:
    names, evaluations = list(own.sizes[0].measures), {"this population": own, "untrained": untrained}
    solves = "solved" in names
    return {
        "note": own.note,
        "solves": solves,
        "measures": [name for name in names if name != "solved"][:2],
        "plots": [
            success_plot(evaluations, name) for name in dict.fromkeys([names[0], *["solved"] * solves])
        ],
        "results": list(zip(own.sizes, untrained.sizes, strict=True)),
    }


def _summary(snapshot: Snapshot, state: Checkpoint | None) -> dict[str, object]:
    """A page gets passed around, so it names the run and not the path to it."""
    source, languages = Path(snapshot.source), [language.name for language in snapshot.settings.languages]
    name = source.resolve().parent.name if state else source.name
    world = snapshot.setup.world
    measures = list(world.measure(next(deal(world, world.sizes[0], 1, 0))))
    plots = training_plots(state.leader.metrics, languages, "solved" in measures) if state else {}
    return {"name": name, "snapshot": snapshot, "state": state, "plots": plots, "measure": measures[0]}


def _replays(snapshot: Snapshot, found: Explanation, seed: int) -> dict[str, Trace]:
    """Small enough to read: one of a size that it mostly solves, and a failure."""
    kind, results = origin(snapshot.setup.world), found.results[: len(found.sizes)]
    solved = [result["size"] for result in results if result["share"] >= 0.5]
    size = max((size for size in solved if size <= LARGEST_REPLAYED), default=found.sizes[0])
    replays = {f"A {kind} instance of size {size}": trace(snapshot, size=size, seed=seed)}
    for size in snapshot.setup.world.sizes:
        if size <= LARGEST_FAILURE and len(replays) == 1:
            with suppress(NoFailure):
                failure = trace(snapshot, size=size, seed=seed, failing=True)
                replays[f"A failure on a {kind} instance of size {size}"] = failure
    return replays


@cache
def templates() -> Environment:
    loader = PackageLoader("hayek.lab.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
