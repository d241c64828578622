"""Gathers what the page shows. The templates escape everything but our own SVG."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from hayek.core.files import Pathlike, unused, write_text
from hayek.core.market.frozen import FrozenMarket
from hayek.lab.evaluation import COUNT, Sizes, evaluate
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.report.plots import success_plot, training_plots
from hayek.lab.runs.checkpoint import Checkpoint, read_checkpoint
from hayek.lab.runs.folder import STATE
from hayek.lab.study.explaining import explain
from hayek.lab.study.markets import LARGEST_STUDIED
from hayek.lab.study.tracing import NoFailure, Trace, trace

SIGNATURE = b'<meta name="generator" content="hayek">'
LARGEST_REPLAYED = 10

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

    populations = {"this population": snapshot, "untrained": snapshot.untrained()}
    evaluations = {name: evaluate(each, size, count, seed) for name, each in populations.items()}
    trades = isinstance(snapshot.policy, FrozenMarket)
    found = explain(snapshot, count=count, seed=seed) if trades else None
    state = read_checkpoint(folder / STATE)[0] if folder and (folder / STATE).exists() else None
    page = templates().get_template("page.html")
    text = page.render(
        **_summary(snapshot, state),
        success=success_plot(evaluations),
        results=zip(*(evaluation.as_dict()["sizes"] for evaluation in evaluations.values()), strict=True),
        measures=[name for name in evaluations["untrained"].sizes[0].measures if name != "solved"][:2],
        found=found,
        roles={member: role.name for role in found.roles for member in role.members} if found else {},
        programs={agent.id: write_agent(snapshot, agent) for agent in snapshot.agents},
        replays=_replays(snapshot, found.sizes, seed) if found else {},
    )
    write_text(path, text)
    return path


def summary(folder: Path) -> str:
    """A run at a glance, for a notebook. It plays nothing."""
    facts = _summary(load(folder), read_checkpoint(folder / STATE)[0])
    return templates().get_template("summary.html").render(facts)


def _summary(snapshot: Snapshot, state: Checkpoint | None) -> dict[str, object]:
    """A page gets passed around, so it names the run and not the path to it."""
    source, languages = Path(snapshot.source), [language.name for language in snapshot.settings.languages]
    name = source.resolve().parent.name if state else source.name
    plots = training_plots(state.leader.metrics, languages) if state else {}
    return {"name": name, "snapshot": snapshot, "state": state, "plots": plots}


def _replays(snapshot: Snapshot, solved_sizes: list[int], seed: int) -> dict[str, Trace]:
    size = max((size for size in solved_sizes if size <= LARGEST_REPLAYED), default=solved_sizes[0])
    replays = {f"A random instance of size {size}": trace(snapshot, size=size, seed=seed)}
    for size in snapshot.setup.world.sizes:
        if size <= LARGEST_STUDIED and len(replays) == 1:
            with suppress(NoFailure):
                replays[f"A failure of size {size}"] = trace(snapshot, size=size, seed=seed, failing=True)
    return replays


@cache
def templates() -> Environment:
    loader = PackageLoader("hayek.lab.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
