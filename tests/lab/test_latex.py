"""An experiment's tables, set by pdflatex."""

import os
import re
import shutil
from pathlib import Path

import pytest
from shell import run

from hayek.lab.experiments.writing.latex import latex
from hayek.lab.experiments.writing.tables import Table
from hayek.lab.experiments.writing.tex_text import ACCENTS, MATHS, NATIVE, escaped

NAMES = [
    "Q(λ) ≤ 5% & x_1²",
    "naïve Čech 森 🙂 \\input{x} --a",
    "W" * 200,
    "a learning_rate=0.002 trace_decay=0.7 discount=0.95",
    "".join([*MATHS, *NATIVE, *(f"a{mark}" for mark in ACCENTS)]),
    "".join(map(chr, range(33, 127))),
    *(chr(number) * 12 for number in range(33, 127)),
]
ESTIMATE = "0.123 [0.100, 0.456]"


def test_letters_keep_their_meaning():
    assert escaped("λ≥é²--森") == r"$\lambda$$\geq$\'{e}\textsuperscript{2}-{}-{[}U+68EE{]}"


def test_any_names_and_any_number_of_rows_and_columns_compile_and_fit():
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("HAYEK_REQUIRE_LATEX") else pytest.skip)("pdflatex is not installed")
    tests = [["blocks", name, name, f"{name} is better", ESTIMATE, "1.2e-05"] for name in NAMES]
    sizes = [str(10**power) for power in range(7)] * 5
    tables = [
        Table("Tests", ["world", "A", "B", "verdict", "P(A beats B) [95%]", "p, Holm"], tests * 2, 4),
        Table(f"By size in {NAMES[2]}", ["arm", *sizes], [[name, *["0.500"] * 35] for name in NAMES], 1),
    ]
    tables = [table._replace(label=f"t{at}", note=NAMES[0] * 30) for at, table in enumerate(tables)]
    Path("tables.tex").write_text(written := latex(tables, NAMES[1], "10 seeds, each with 5% of a day."))
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables}\end{document}"
    )
    run("pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex")
    log = Path("paper.log").read_text(errors="replace")
    assert not re.findall(r"(?:Overfull|Float too large|Missing character).*\n.*", log)
    assert written.count("0.500") == 35 * len(NAMES)
    labels = re.findall(r"\\label\{(.*)\}", written)
    assert len(set(labels)) == written.count(r"\caption") > 2
    assert labels[0] == "tab:na-ve-ech-input-x-a:t0"
    assert written.count(r"10 seeds, each with 5\% of a day.") == 2
    assert written.count("1.2e-05") == 2 * len(NAMES)
