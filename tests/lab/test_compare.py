"""Experiments, end to end."""

import html
from pathlib import Path

import pytest
from distributed import LocalCluster
from experiments import ARMS, HEAD, experiment, install_stranger, results, rows
from shell import cli, refusal

import hayek
from hayek.plugins.registry import installed


@pytest.fixture
def stranger(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_stranger(tmp_path / "site"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    installed.cache_clear()


def unlucky(mishap, flag=""):
    settings = f'settings = {{ mishap = "{mishap}", flag = "{flag}" }}'
    return f'[[arms]]\nname = "{mishap}"\nlearner = "stranger"\n{settings}\n'


def test_one_worker_two_and_dask_give_the_same_bytes_though_a_worker_is_killed(stranger, tmp_path):
    flag = tmp_path / "killed"
    file = experiment(HEAD + ARMS + unlucky("die once", flag))
    for jobs in 1, 2:
        cli("compare", file, "--out", jobs, "--jobs", jobs)
        flag.unlink()
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        cli("compare", file, "--out", "dask", "--scheduler", cluster.scheduler_address)
    assert flag.exists()
    assert results("1") == results("2") == results("dask")
    assert [row["instances"] for row in rows("dask/runs.csv")] == ["300", "300", "0", "0", "300", "300"]
    assert "hayek-stranger 1.0" in Path("dask/report.html").read_text()


def test_a_failed_run_is_reported_and_counts_as_nothing(stranger):
    printed = cli(
        "compare", experiment(HEAD + unlucky("raise") + unlucky("die")), "--out", "out", fails=True
    ).stdout
    assert "2 of 4 runs failed" in printed
    assert [(row["seed"], row["value"], row["error"][:16]) for row in rows("out/runs.csv")[1::2]] == [
        ("2", "0.0", "ValueError: out "),
        ("2", "0.0", "its process died"),
    ]
    assert "out of &lt;b&gt;luck" in Path("out/report.html").read_text()
    assert hayek.plan("experiment.toml", "out").missing == 2


def test_run_again_it_does_only_what_is_missing():
    hayek.compare(experiment(), "out", jobs=1)
    before = {path: path.stat().st_mtime_ns for path in Path("out/runs").iterdir()}
    wider = (
        HEAD.replace("seeds = 2", "seeds = 3")
        + ARMS.replace("chance", "luck")
        + '[[arms]]\nname = "taxed"\nsettings = { tax = 0.01 }\n'
    )
    assert (
        "5 runs of 300 instances: 1,500 instances"
        in cli("compare", experiment(wider), "--out", "out", "--dry-run").stdout
    )
    hayek.compare("experiment.toml", "out", jobs=1)
    assert all(path.stat().st_mtime_ns == time for path, time in before.items())
    assert len(rows("out/runs.csv")) == 9
    first = rows("out/runs.csv")[0]
    assert hayek.evaluate(Path("out", first["population"]), (1, 2), 10).score == pytest.approx(
        float(first["value"])
    )


def test_names_stay_text_in_every_format():
    names = ["=1+1", "<script>a</script>", r"50% & $\x_1$ | [y](z)", "_hidden"]
    arms = "".join(f"[[arms]]\nname = '{name}'\nlearner = 'random'\n" for name in names)
    printed = cli("compare", experiment(HEAD + arms), "--out", "out", "--jobs", 1).stdout
    page, curves = Path("out/report.html").read_text(), Path("out/figures/1-blocks-curves.svg").read_text()
    assert all(
        name in printed and html.escape(name) in page and html.escape(name) in curves for name in names
    )
    assert "<script>" not in page
    assert [row["arm"] for row in rows("out/runs.csv")[::2]] == ["'=1+1", *names[1:]]
    assert r"50\% \& \$\textbackslash{}x\_1\$ \textbar{} {[}y{]}(z)" in Path("out/tables.tex").read_text()
    assert r"\<script\>a" in Path("out/tables.md").read_text()
    assert Path("out/figures/1-blocks-sizes.pdf").read_bytes().startswith(b"%PDF")
    assert "too few seeds to tell" in printed


@pytest.mark.parametrize(
    ("measure", "amount", "file"), [("actions", 20_000, "runs"), ("cpu_seconds", 0.2, "timings")]
)
def test_the_other_budgets(measure, amount, file):
    text = (
        HEAD.replace("instances = 300", f"{measure} = {amount}")
        + '[[arms]]\nname = "a"\ngrid = { learner = ["economy", "gp"] }'
    )
    hayek.compare(experiment(text), "out", jobs=1)
    assert all(float(row[measure]) >= amount for row in rows(f"out/{file}.csv"))
    assert [row["arm"] for row in rows("out/runs.csv")[::2]] == ["a learner=economy", "a learner=gp"]


def test_a_folder_with_other_files_is_left_alone():
    assert "holds no experiment" in refusal("compare", experiment(), "--out", ".")
