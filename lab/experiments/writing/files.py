"""Writes all that an experiment's folder holds besides its runs."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import matplotlib

from hayek.core.files import write_text
from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.naming import slug
from hayek.lab.experiments.sources import digest
from hayek.lab.experiments.store import EARLIER
from hayek.lab.experiments.tuning.preset import write_preset
from hayek.lab.experiments.writing.figures import figures
from hayek.lab.experiments.writing.latex import latex
from hayek.lab.experiments.writing.markdown import escaped, markdown
from hayek.lab.experiments.writing.sheets import sheets
from hayek.lab.experiments.writing.tables import detail_tables, main_tables
from hayek.lab.report.page import templates
from hayek.lab.report.plots import as_svg

OUR_FIGURE = re.compile(r"[0-9]+-[a-z0-9-]*-(scores|triangle|curves|sizes)\.(svg|pdf)")


class Drawn(NamedTuple):
    caption: str
    svg: str
    #: Within the folder, without its ending.
    file: str


def write_results(found: Comparison, folder: Path) -> None:
    tables = main_tables(found)
    files = {"tables.md": "\n".join([escaped(found.method) + "\n", *map(markdown, tables)])}
    files |= {"tables.tex": latex(tables, found.spec.title, found.effort), **sheets(found)}
    if "trials.csv" not in files:
        (folder / "trials.csv").unlink(missing_ok=True)
    for name, text in files.items():
        write_text(folder / name, text)
    page = (
        templates()
        .get_template("experiment.html")
        .render(
            found=found,
            tables=tables,
            details=detail_tables(found),
            figures=_write_figures(found, folder),
            files=[*files, *[EARLIER] * (folder / EARLIER).exists()],
            presets=_write_presets(found, folder),
            controls=dict.fromkeys(cell.control for cell in found.design.cells if cell.control),
            starts=dict.fromkeys(n for cell in found.design.cells if cell.search for n in cell.search.starts),
            validation={world: own[0].cell.job.validation_sizes for world, own in found.worlds.items()},
            scipy=version("scipy"),
        )
    )
    write_text(folder / "report.html", page)


def _write_presets(found: Comparison, folder: Path) -> dict[str, str]:
    """Returns the tuned arms by file. A name stands for one text, so a preset in use never changes."""
    arms = {}
    for cell in found.design.cells:
        if cell.record and not cell.job.test:
            text = write_preset(cell)
            name = f"presets/{slug(cell.world)}-{slug(cell.arm)}-{digest(text)[:6]}.toml"
            arms[name] = found.design.name(cell.world, cell.arm)
            if not (folder / name).exists():
                (folder / "presets").mkdir(exist_ok=True)
                write_text(folder / name, text)
    return arms


def _write_figures(found: Comparison, folder: Path) -> dict[str, list[Drawn]]:
    """Returns each world's."""
    (folder / "figures").mkdir(exist_ok=True)
    for stale in (folder / "figures").iterdir():
        if OUR_FIGURE.fullmatch(stale.name):
            stale.unlink()
    drawn: dict[str, list[Drawn]] = {world: [] for world in found.worlds}
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):
        for number, world in enumerate(found.worlds, 1):
            for name, caption, figure in figures(found, world):
                own = Drawn(caption, as_svg(figure), f"figures/{number}-{slug(world)}-{name}")
                write_text(folder / f"{own.file}.svg", own.svg)
                figure.savefig(folder / f"{own.file}.pdf", metadata={"CreationDate": None})
                drawn[world].append(own)
    return drawn
