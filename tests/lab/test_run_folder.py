"""Nothing that a user has is lost: not to a crash, a full disk, a second process or training itself."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
from reflex import ReflexLanguage
from samples import ROOT
from shell import HAYEK, contents, refusal, run, start, wait_for

import hayek
from hayek.lab.runs.folder import Folder
from hayek.lab.training import loop

CHOICES = {"language": "post", "instances": 6000}


def test_a_failure_at_any_write_leaves_a_run_that_resumes_to_the_same_bytes(monkeypatch):
    hayek.train(**CHOICES, out="whole")
    monkeypatch.setattr(loop, "LEG", 0.02)
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    monkeypatch.setattr(loop, "TRAINING_PER_SAVE", 0)
    for failing in range(1, 13):
        writes = iter(range(1000))

        def fsync(_, writes=writes, failing=failing):
            if next(writes) == failing:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch, pytest.raises(hayek.HayekError, match="No space left"):
            patch.setattr(os, "fsync", fsync)
            hayek.train(**CHOICES, out=f"run{failing}")
        assert contents(hayek.resume(f"run{failing}")) == contents("whole")
        assert not Path(f"run{failing}", "edits").exists()


def test_a_new_plugin_on_a_full_disk_leaves_nothing_in_the_way(monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert "No space left" in refusal("new", "language", "mine")
    assert (hayek.new("language", "mine") / "pyproject.toml").exists()


def test_kill_9_after_a_periodic_save_leaves_a_run_that_resumes_to_the_same_bytes():
    script = """
import hayek, time
from hayek.lab.training import loop
loop.LEG, loop.SAVE_EVERY, loop.TRAINING_PER_SAVE = 0.01, 0, 0

def watch(_):  # so that no machine is quick enough to finish
    time.sleep(600 * (hayek.Run("killed").spent.instances > 1000))

hayek.train(language="post", instances=20_000, out="killed", watch=watch)
"""
    hayek.train(language="post", instances=20_000, out="whole")
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            wait_for(
                lambda: Path("killed/state.json").exists() and hayek.Run("killed").spent.instances > 1000
            )
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL
    assert 1000 < hayek.Run("killed").spent.instances < 20_000
    assert contents(hayek.resume("killed")) == contents("whole")


def test_runs_started_at_once_take_different_folders(monkeypatch):
    chosen, create = Barrier(2, timeout=60), Folder.create
    monkeypatch.setattr(Folder, "create", lambda *arguments: (chosen.wait(), create(*arguments))[1])
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda _: hayek.train(instances=0, settings={"compiled": False}), range(2))
    assert sorted(run.path.name for run in runs) == ["blocks-sexpr-1", "blocks-sexpr-2"]


@pytest.mark.parametrize("misprint", [lambda text: f"{text} ??", lambda text: f"{text}, drop 1"])
def test_what_would_not_read_back_replaces_nothing(misprint, monkeypatch):
    Path("mine.hayek").write_text(mine := "agent reflex pinned\n do grab 1")
    hayek.train(start="mine.hayek", instances=10, out="run")
    before, write = contents("run"), ReflexLanguage.format
    monkeypatch.setattr(ReflexLanguage, "format", lambda self, program: misprint(write(self, program)))
    for words in ["fmt", "mine.hayek"], ["resume", "run", "--instances", 10]:
        assert "would not read back" in refusal(*words)
    with pytest.raises(hayek.HayekError, match="would not read back"):
        hayek.save(hayek.load("run"), "copy.hayek")
    assert (Path("mine.hayek").read_text(), contents("run"), Path("copy.hayek").exists()) == (
        mine,
        before,
        False,
    )


def test_a_count_that_outgrows_the_file_format_is_not_saved():
    Path("old.hayek").write_text("agent reflex pinned born=1e15\n do grab 1")
    assert "born must be" in refusal("train", "--from", "old.hayek", "--instances", 20, "--out", "run")
    assert hayek.check("run/population.hayek") == hayek.check("run") == []


def test_ctrl_c_saves_and_a_second_process_is_turned_away():
    process = start("train", "--seconds", 600, "--jobs", 2, "--out", "run")
    assert any("instances" in line for line in process.stderr)
    assert "another process is training in run" in refusal("resume", "run")
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert hayek.Run("run").spent.instances > 0


def test_out_never_overwrites():
    before = contents(hayek.train(instances=500, out="run"))
    Path("notes").mkdir()
    Path("notes/mine.txt").write_text("mine")
    assert "already holds a run" in refusal("train", "--out", "run")
    for taken in "notes", "notes/mine.txt":
        assert "not an empty folder" in refusal("train", "--out", taken)
    assert contents("run") == before
    assert [file.name for file in Path("notes").iterdir()] == ["mine.txt"]


def test_a_damaged_checkpoint_is_named():
    state = hayek.train(instances=500, out="run").path / "state.json"
    for damaged in state.read_text().replace('"last_id": ', '"last_id": 9'), "[]", "":
        state.write_text(damaged)
        assert "state.json is damaged" in refusal("resume", "run")


def test_a_run_of_format_1_opens_in_a_fresh_process_and_resumes():
    shutil.copytree(ROOT / "tests/fixtures/format-1/mixed", "run")
    header, _, agents = run(*HAYEK, "show", "run").stdout.partition("\n\n")
    old_header, _, old_agents = Path("run/best.hayek").read_text().partition("\n\n")
    assert agents == old_agents
    assert set(old_header.split()) <= set(header.split())  # it now spells out more settings
    before = hayek.Run("run").metrics
    resumed = hayek.resume("run", instances=2000)
    assert all(row in resumed.metrics for row in before)
    assert resumed.spent.instances == 5000
    # It was saved at 32%. The rest is luck: twelve random streams took 4,000 to 40,000 instances.
    assert any(hayek.evaluate(hayek.resume("run", instances=4000), size=1).share > 0.9 for _ in range(50))
    assert not Path("run/edits").exists()
