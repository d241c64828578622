"""Nothing that a user has is lost: not to a crash, a full disk, a second process or training itself."""

import errno
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from samples import ROOT
from shell import HAYEK, contents, refusal, run, start, wait_for

import hayek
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


def test_kill_9_leaves_a_run_that_resumes_to_the_same_bytes():
    hayek.train(language="post", instances=40_000, out="whole")
    process = start("train", "--language", "post", "--instances", 40_000, "--out", "killed")
    wait_for(Path("killed/state.json").exists)
    time.sleep(1.5)
    process.kill()
    process.communicate()
    assert contents(hayek.resume("killed")) == contents("whole")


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
    resumed = hayek.resume("run", instances=300)
    assert all(row in resumed.metrics for row in before)
    assert resumed.spent.instances == 3300
    assert hayek.evaluate(resumed, size=1).solved > 0
    assert not Path("run/edits").exists()
