"""Experiments, end to end."""

import html
import os
import signal
import sys
import threading
from pathlib import Path

import dask
import psutil
import pytest
from experiments import (
    ARMS,
    HEAD,
    experiment,
    install_stranger,
    local_cluster,
    mortal_cluster,
    results,
    rows,
    unlucky,
    without_figures,
    without_workers,
)
from shell import cli, refusal, start, wait_for

import hayek
from hayek.plugins.registry import installed


@pytest.fixture
def stranger(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_stranger(tmp_path / "site"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    sys.modules.pop("hayek_stranger", None)  # an earlier test loaded its own copy
    installed.cache_clear()


@pytest.fixture
def undrawn(monkeypatch):
    without_figures(monkeypatch)


def test_one_worker_two_and_dask_give_the_same_bytes_though_a_worker_is_killed(stranger, tmp_path):
    flag = tmp_path / "killed"
    file = experiment(
        "tuning = { trials = 2, seeds = 1, final_seeds = 0 }\n" + HEAD + ARMS + unlucky("die once", flag)
    )
    for jobs in 1, 2:
        cli("compare", file, "--out", jobs, "--jobs", jobs)
        flag.unlink()
    with local_cluster(2) as cluster:
        cli("compare", file, "--out", "dask", "--scheduler", cluster.scheduler_address)
    assert flag.exists()
    assert results("1") == results("2") == results("dask")
    assert rows("1/trials.csv") == rows("2/trials.csv") == rows("dask/trials.csv")
    assert [row["instances"] for row in rows("dask/runs.csv")] == ["300", "300", "0", "0", "300", "300"]
    assert "hayek-stranger 1.0" in Path("dask/report.html").read_text()


def test_a_failed_run_is_reported_and_has_no_score(stranger, undrawn):
    printed = cli(
        "compare", experiment(HEAD + unlucky("raise") + unlucky("die")), "--out", "out", fails=True
    ).stdout
    assert "2 of 4 runs failed" in printed
    assert [(row["seed"], row["value"], row["error"][:16]) for row in rows("out/runs.csv")[1::2]] == [
        ("2", "", "ValueError: out "),
        ("2", "", "its process died"),
    ]
    assert "no verdict" in printed
    assert {row["seed"] for name in ("scores", "curves") for row in rows(f"out/{name}.csv")} == {"1"}
    assert "out of &lt;b&gt;luck" in Path("out/report.html").read_text()
    assert hayek.plan("experiment.toml", "out").missing == 2


def test_an_arm_whose_runs_fail_alike_is_stopped_and_the_cause_is_said_once(stranger, monkeypatch):
    without_workers(monkeypatch, figures=True)
    text = HEAD.replace("seeds = 2", "seeds = 8") + ARMS + unlucky("always", "tries")
    printed = cli("compare", experiment(text), "--out", "out", "--jobs", 1, fails=True).output
    assert Path("tries").read_text().count("tried") == 3
    assert printed.count("no luck") == Path("out/report.html").read_text().count("no luck") == 1
    assert len(printed) < 4000
    assert "| blocks | always | - | - | - | - | - | 8 |" in Path("out/tables.md").read_text()
    assert "always" not in Path("out/figures/1-blocks-curves.svg").read_text()
    assert printed.count("no verdict: runs failed") == 2


def test_a_cluster_drops_the_runs_of_a_stopped_arm(stranger, undrawn, tmp_path):
    text = HEAD.replace("seeds = 2", "seeds = 200") + unlucky("always", tmp_path / "tries")
    with local_cluster(1) as cluster:
        found = hayek.compare(experiment(text), "out", scheduler=cluster)
    assert [len(failure.seeds["always"]) for failure in sorted(found.failures)] == [3, 197]
    assert Path("tries").read_text().count("tried") < 200


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_busy_worker_heeds_sigterm_and_dies_with_its_parent(stranger, tmp_path):
    def busy_worker():
        wait_for(lambda: flag.exists() and flag.read_text())
        process = psutil.Process(int(flag.read_text()))
        flag.unlink()
        return process

    flag = tmp_path / "busy"
    with start("compare", experiment(HEAD + unlucky("dawdle", flag)), "--out", "out", "--jobs", 1) as parent:
        try:
            first = busy_worker()
            first.send_signal(signal.SIGTERM)
            second = busy_worker()  # which tries the run again
            assert is_gone(first)
        finally:
            parent.kill()
    psutil.wait_procs([second], timeout=3)
    assert is_gone(second)


def test_by_default_it_takes_the_cores_that_it_may_use(monkeypatch):
    def note(processes):
        raise hayek.HayekError(f"{processes} processes")

    monkeypatch.setattr(os, "process_cpu_count", lambda: 7)
    monkeypatch.setattr("hayek.lab.experiments.comparing.local_runner", note)
    assert "7 processes" in refusal("compare", experiment(), "--out", "out")


@pytest.mark.parametrize(("loss", "cause"), [("worker", "had no workers for 1 s"), ("scheduler", "has gone")])
def test_runs_lost_with_a_cluster_are_reported_and_not_waited_for(
    stranger, undrawn, tmp_path, caplog, loss, cause
):
    def break_down():
        wait_for(flag.exists)
        processes[loss].kill()

    flag = tmp_path / "busy"
    file = experiment(HEAD + unlucky("dawdle", flag))
    with (
        mortal_cluster() as (address, processes),
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
    ):
        threading.Thread(target=break_down, daemon=True).start()
        found = hayek.compare(file, "out", scheduler=address, wait=1)
    (runs,) = found.runs
    assert cause in runs.outcomes[2].error
    assert len(runs.scores) == 2 - found.failed == len(hayek.plan(file, "out").done)
    assert ("The cluster has no workers" in caplog.text) == (loss == "worker")


def test_a_worker_that_holds_older_code_is_refused(stranger, undrawn, tmp_path):
    file = experiment(HEAD + unlucky("none"))
    with local_cluster(1) as cluster:
        assert not hayek.compare(file, "out", scheduler=cluster).failed
        with (tmp_path / "site/hayek_stranger.py").open("a") as source:
            source.write("Stranger.learns = False\n")
        (failure,) = hayek.compare(file, "out", scheduler=cluster).failures
    assert "the worker has other code in hayek_stranger.py" in failure.error


def test_run_again_it_does_only_what_is_missing(monkeypatch):
    without_workers(monkeypatch)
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


def test_names_stay_text_in_every_format(monkeypatch):
    without_workers(monkeypatch, figures=True)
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
    assert printed.count("no verdict: the same runs") == 6
    assert printed.count("are one configuration") == 3


@pytest.mark.parametrize(
    ("measure", "amount", "file"), [("actions", 20_000, "runs"), ("cpu_seconds", 0.2, "timings")]
)
def test_the_other_budgets(monkeypatch, measure, amount, file):
    without_workers(monkeypatch)
    text = (
        HEAD.replace("instances = 300", f"{measure} = {amount}")
        + '[[arms]]\nname = "a"\ngrid = { learner = ["economy", "gp"] }'
    )
    hayek.compare(experiment(text), "out", jobs=1)
    assert all(float(row[measure]) >= amount for row in rows(f"out/{file}.csv"))
    assert [row["arm"] for row in rows("out/runs.csv")[::2]] == ["a learner=economy", "a learner=gp"]


def test_a_folder_with_other_files_is_left_alone():
    assert "holds no experiment" in refusal("compare", experiment(), "--out", ".")
