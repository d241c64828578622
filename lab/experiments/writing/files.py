"""Writes all that an experiment's folder holds besides its runs."""

import re
from importlib.metadata import version
from pathlib import Path

import matplotlib

from hayek.core.files import write_text
from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.design import played_on
from hayek.lab.experiments.writing.figures import figures
from hayek.lab.experiments.writing.latex import latex
from hayek.lab.experiments.writing.markdown import markdown
from hayek.lab.experiments.writing.sheets import sheets
from hayek.lab.experiments.writing.tables import detail_tables, main_tables, sizes_of
from hayek.lab.report.page import templates
from hayek.lab.report.plots import as_svg

OUR_FIGURE = re.compile(r"[0-9]+-[a-z0-9-]*-(scores|triangle|curves|sizes)\.(svg|pdf)")


def write_results(found: Comparison, folder: Path) -> None:
    for name, text in sheets(found).items():
        write_text(folder / name, text)
    tables = main_tables(found)
    write_text(folder / "tables.md", "\n".join(map(markdown, tables)))
    write_text(folder / "tables.tex", latex(tables))
    page = (
        templates()
        .get_template("experiment.html")
        .render(
            found=found,
            tables=tables,
            details=detail_tables(found),
            figures=_write_figures(found, folder / "figures"),
            played_on=played_on(found.design.cells).lower(),
            held_out={
                world: (sizes_of(own[0]), next(iter(own[0].cell.jobs.values())).count)
                for world, own in found.worlds.items()
            },
            scipy=version("scipy"),
        )
    )
    write_text(folder / "report.html", page)


def _write_figures(found: Comparison, folder: Path) -> dict[str, dict[str, str]]:
    """Returns each world's, as SVG by caption."""
    folder.mkdir(exist_ok=True)
    for stale in folder.iterdir():
        if OUR_FIGURE.fullmatch(stale.name):
            stale.unlink()
    drawn: dict[str, dict[str, str]] = {world: {} for world in found.worlds}
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):
        for number, world in enumerate(found.worlds, 1):
            for name, caption, figure in figures(found, world):
                stem = f"{number}-{re.sub('[^a-z0-9]+', '-', world.lower())[:40]}-{name}"
                drawn[world][caption] = as_svg(figure)
                write_text(folder / f"{stem}.svg", drawn[world][caption])
                figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
    return drawn
