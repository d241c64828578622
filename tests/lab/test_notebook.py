"""Results in a notebook and in pandas, their page in the docs, and the example notebook."""

import pickle
import re
from base64 import b64decode
from functools import cached_property
from pathlib import Path
from typing import get_args, get_type_hints
from xml.etree import ElementTree

import attrs
import nbformat
import pandas as pd
import pytest
from experiments import ARMS, HEAD
from IPython.core.formatters import DisplayFormatter
from nbclient import NotebookClient
from samples import EXAMPLES, ROOT, empty

import hayek
from hayek.lab import notebook
from hayek.lab.notebook.markup import picture
from hayek.lab.notebook.shown import LONGEST_REPR
from hayek.lab.study.diagnosing import Diagnosis
from hayek.plugins.checks.checkup import Checkup, Finding

PAGE = (ROOT / "docs/python.md").read_text()
FEW = {"size": [2, 6], "count": 5}
CLOSER = "agent 7 sexpr pinned\n  (act (done))\n  (bid 1)\n"

pytestmark = pytest.mark.xdist_group("notebook")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One of every kind, by the name of its class."""
    folder, good = tmp_path_factory.mktemp("results"), hayek.load(EXAMPLES / "sexpr.hayek")
    (bad := folder / "bad.hayek").write_text(CLOSER)
    (odd := folder / "odd.hayek").write_text(CLOSER.replace("done", "drop 4"))
    (design := folder / "design.toml").write_text(HEAD + ARMS)
    run = hayek.train(start=bad, instances=3000, out=folder / "run")
    tuning = {"trials": 2, "seeds": 1, "final_seeds": 0, "check_seeds": 1, "instances": 50, "size": 1}
    found = [
        run,
        good,
        hayek.history(run),
        hayek.check(odd, warnings=True),
        hayek.diff(bad, good, **FEW),
        hayek.explain(good, **FEW),
        hayek.prune(good, size=1, count=5),
        evaluation := hayek.evaluate(good, **FEW),
        evaluation.sizes[0],
        failures := hayek.failures(bad, **FEW),
        failures.cases[0],
        solutions := hayek.solve(good, ["(ab)(b)(a)()", "(a)()(a)()"]),
        solutions[0],
        trace := hayek.trace(good, size=20),
        trace.auctions[0],
        hayek.plan(design),
        hayek.compare(design, folder / "compared", jobs=1),
        hayek.tune(**tuning, jobs=1, out=folder / "tuned.toml"),
    ]
    return {type(own).__name__: own for own in found}


def drawn(result):
    """The drawing as IPython gets it. It must be well formed, and so must each picture."""
    html = result._repr_html_()
    assert DisplayFormatter().format(result)[0]["text/html"] == html
    for data in re.findall(r'base64,([^"]+)', html):
        assert ElementTree.fromstring(b64decode(data)).tag == "{http://www.w3.org/2000/svg}svg"
    return html


def frames(result):
    found = {name: result.rows(name) for name in result._view().tables}
    for cell in (cell for rows in found.values() for row in rows for cell in row.values()):
        assert isinstance(cell, int | float | str | None), cell
    return {name: pd.DataFrame(rows) for name, rows in found.items()}


VIEWS = sorted(name.removesuffix("View") for name in dir(notebook) if name.endswith("View"))


@pytest.mark.parametrize("name", VIEWS)
def test_every_result_draws_itself_and_gives_the_tables_that_the_docs_list(results, name):
    result = results[name]
    assert re.search("<(table|pre|img|svg|li)", drawn(result))
    assert len(DisplayFormatter().format(result)[0]["text/plain"]) < LONGEST_REPR + 10
    tables = frames(result)
    assert result.rows() == result.rows(next(iter(tables))) != []
    if listed := re.search(rf"^\| `{name}` \|.*\n(?:\| \| \|.*\n)*", PAGE, re.MULTILINE):
        cells = (line.split("|")[3] for line in listed[0].splitlines())
        assert re.findall(r"\w+", " ".join(cells)) == list(tables)
    else:
        assert name in ("Solution", "Failure", "Auction", "Result")


def test_rows_hold_the_results_own_figures(results):
    evaluation, trace, failures = results["Evaluation"], results["Trace"], results["Failures"]
    sizes, instances = frames(evaluation).values()
    assert list(sizes["solved"]) == list(instances.groupby("size")["solved"].sum()) == [5, 5]
    assert (sizes["low"][0], sizes["high"][0]) == evaluation.sizes[0].interval
    auctions, bids = frames(trace).values()
    assert list(bids[bids["won"]]["agent"]) == list(auctions["winner"]) == [a.winner for a in trace.auctions]
    assert auctions["progress_after"].iloc[-1] == 20
    texts = [row["instance"] for row in failures.rows()]
    assert [own.start for own in hayek.solve(results["Snapshot"], texts)] == [c.start for c in failures.cases]
    assert [row["action"] for row in results["Solution"].rows("actions")] == results["Solution"].actions
    ranking = frames(results["Explanation"])["ranking"]
    assert list(ranking["loss"]) == pytest.approx(list((ranking["loss_at_2"] + ranking["loss_at_6"]) / 2))
    assert results["Timeline"].rows("fates")[0]["id"] == 7


def test_a_comparisons_rows_are_its_files(results, tmp_path_factory):
    (folder,) = tmp_path_factory.getbasetemp().glob("results0/compared")
    for name in "scores", "curves":
        pd.testing.assert_frame_equal(
            frames(results["Comparison"])[name], pd.read_csv(folder / f"{name}.csv")
        )


def test_an_unknown_table_is_refused(results):
    with pytest.raises(hayek.HayekError, match="did you mean 'ranking'"):
        results["Explanation"].rows("rankings")


def test_lists_and_text_are_still_lists_and_text(results, solver):
    assert hayek.check(solver) == []
    assert "No mistakes" in drawn(hayek.check(solver))
    assert [own.solved for own in results["Solutions"]] == [True, True]
    text = hayek.show(solver)
    assert DisplayFormatter().format(text)[0] == {"text/plain": pickle.loads(pickle.dumps(text))}


def test_a_checkup_prints_its_report_and_gives_rows():
    checkup = Checkup("a world", (Finding("deals"), Finding("reads", "it raised", "mend it")))
    assert DisplayFormatter().format(checkup)[0]["text/plain"] == str(checkup)
    assert list(pd.DataFrame(checkup.rows())["passed"]) == [True, False]


def test_a_users_text_stays_text(results):
    Path("<i>.hayek").write_text(f"# <script>alert(1)</script>\n{CLOSER}")
    mine = hayek.load("<i>.hayek")
    Path("<i>.hayek").write_text("agent sexpr\n (act (<i>)) (bid 1)")
    found = mine, hayek.diff(results["Snapshot"], mine, size=1, count=1), hayek.check("<i>.hayek")
    for result in (*found, hayek.explain(mine, 7, size=1, count=1)):
        html = drawn(result)
        assert "&lt;" in html
        assert not re.search("<script|<i>", html)


def test_a_plugins_picture_is_shown_without_its_namespace_too():
    data = re.search(r'base64,([^"]+)', picture('<svg width="1"><g/></svg>', "mine"))[1]
    assert ElementTree.fromstring(b64decode(data)).tag == "{http://www.w3.org/2000/svg}svg"


def test_a_long_trace_has_a_short_drawing_that_shows_where_it_went_wrong(results):
    trace = attrs.evolve(hayek.trace(results["Snapshot"], size=300), diagnosis=Diagnosis(150, ["Stuck."]))
    html = drawn(trace)
    assert len(trace.auctions) > 200
    assert all(part in html for part in ("Stuck.", "Before auction 150, where it went wrong", ">150</td>"))
    assert html.count("<tr>") == 13
    assert len(html) < 10**6


@pytest.mark.parametrize(
    ("world", "language"),
    [("forage", "sexpr"), ("rubik", "production"), ("gymnasium", "post"), ("pddl", "relational")],
)
def test_other_worlds_and_languages_draw_too(world, language):
    blank = empty(language, world=world, compiled=False)
    novices = blank.holding(blank.settings.learner.untrained(blank.setup, 3, "0"))
    few = {"size": blank.setup.world.sizes[0], "count": 1}
    found = [novices, hayek.failures(novices, **few), hayek.trace(novices, size=few["size"])]
    found += [hayek.explain(novices, agent, **few) for agent in (None, novices.agents[0].id)]
    for result in [*found, evaluation := found[1].evaluation]:
        drawn(result)
        frames(result)
    assert ("share" in evaluation.rows()[0]) == ("95% interval" in drawn(evaluation)) == (world != "forage")


def public_names(kind, example):
    fields = attrs.fields_dict(kind) if attrs.has(kind) else vars(example)
    computed = [name for name, own in vars(kind).items() if isinstance(own, property | cached_property)]
    return {name for name in (*fields, *computed) if not name.startswith("_")}


def test_every_field_is_documented(results):
    sections = dict(re.findall(r"^### (\w+)\n(.*?)(?=^#|\Z)", PAGE, re.MULTILINE | re.DOTALL))
    kinds = {name: type(own) for name, own in results.items() if not isinstance(own, list)}
    kinds |= {"Fault": type(results["Mistakes"][0]), "Checkup": Checkup}
    waiting = list(kinds.values())
    while waiting:
        for hint in get_type_hints(waiting.pop()).values():
            for kind in (hint, *get_args(hint)):
                if (name := getattr(kind, "__name__", "")) in sections and name not in kinds:
                    kinds[name] = kind
                    waiting.append(kind)
    assert kinds.keys() == sections.keys()
    for name, kind in kinds.items():
        cells = re.findall(r"^\| (`.*?) \|", sections[name], re.MULTILINE)
        assert set(re.findall(r"\w+", " ".join(cells))) == public_names(kind, results.get(name)), name


def test_the_sample_script_works(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert "closing" in capsys.readouterr().out


def test_the_example_notebook_runs_and_its_story_is_true(tmp_path, monkeypatch):
    for name in "IPYTHONDIR", "TMPDIR":
        monkeypatch.setenv(name, str(tmp_path))
    book = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    story = """
        assert scores["trained"].share > scores["untrained"].share + 0.3
        assert hayek.evaluate(file, size=20).share > hayek.evaluate(weaker, size=20).share + 0.3
        assert len(hayek.load(folder / "few.hayek").agents) < len(economy.agents) / 2
    """
    book.cells.append(nbformat.v4.new_code_cell(re.sub(r"\n +", "\n", story)))
    NotebookClient(book, timeout=900, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [output for cell in book.cells[:-1] for output in cell.get("outputs", ())]
    assert all(output.get("data", {}).keys() & {"text/html", "image/png"} for output in outputs)
    assert "grab takes 1 to 3" in str(outputs)
