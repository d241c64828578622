import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from shell import HAYEK, as_json, cli, refusal, run

import hayek
from hayek.cli import COMMANDS


def test_help_imports_nothing_heavy():
    imported = run(sys.executable, "-X", "importtime", *HAYEK[1:], "--help").stderr.split()
    assert "click" in imported
    assert not {"numpy", "numba", "lark", "rich", "matplotlib"} & set(imported)


def test_every_command_has_a_python_twin():
    twins = {"eval": "evaluate", "plugins": "list_plugins"}
    assert all(callable(getattr(hayek, twins.get(name, name))) for name in COMMANDS if name != "lsp")
    assert all(hasattr(hayek, name) for name in hayek.__all__)


def test_train_resume_and_eval():
    result = cli("train", "--preset", "paper", "--set", "colours=4", "--instances", 900, "--seed", 2)
    assert result.stdout.startswith("runs/blocks-sexpr-1: 900 instances")
    assert "1,000 instances" in cli("resume", "runs/blocks-sexpr-1", "--instances", 100).stdout
    assert "colours=4" in cli("show", "runs/blocks-sexpr-1").stdout
    assert "read runs/blocks-sexpr-1/best.hayek" in cli("eval", "runs/blocks-sexpr-1", "--count", 2).stderr


def test_eval_as_json(solver):
    report = as_json("eval", solver, "--size", 30, "--count", 40, "--untrained")
    assert (report["solved"], report["count"], report["size"], report["untrained"]["solved"]) == (
        40,
        40,
        30,
        0,
    )
    assert report["interval"] == pytest.approx([0.9124, 1], abs=1e-4)


def test_an_instance_that_is_dealt_again_does_not_narrow_the_interval(solver):
    report = as_json("eval", solver, "--size", 1, "--count", 2000)
    assert (report["count"], report["distinct"]) == (2000, 9)  # three colours, on three stacks
    assert report["interval"] == pytest.approx([9 / (9 + 1.96**2), 1], abs=0.005)
    assert (report["trained_on"], report["note"]) == (False, "")


def test_solve_prints_a_line_an_instance(solver):
    Path("instances.txt").write_bytes(b"\xef\xbb\xbf# two\r\n(A) () (a) ()\r\n\r\n(b)(b)()()  # done already")
    lines = cli("solve", solver, "instances.txt", "--json").stdout.splitlines()
    assert [(json.loads(line)["solved"], json.loads(line)["actions"]) for line in lines] == [
        (True, ["grab 2", "drop 1", "done"]),
        (True, ["done"]),
    ]
    assert cli("solve", solver, "-", stdin="(b)(b)()()\n").stdout == "(b)(b)()() solved: done\n"


def test_solve_names_every_bad_line_and_plays_none(solver):
    Path("instances.txt").write_text("(a)(a)()()\n(a)(b)()()\n\nnonsense\n")
    result = cli("solve", solver, "instances.txt", fails=True)
    assert "instances.txt:2:1: impossible" in result.stderr
    assert "instances.txt:4:1: expected 4 stacks" in result.stderr
    assert result.stdout == ""


def test_plugins_as_json():
    listing = as_json("plugins")
    assert {"sexpr", "post", "production"} <= {item["name"] for item in listing["languages"]}
    assert {"economy", "gp", "parenting"} <= {item["name"] for item in listing["learners"]}


def test_show_is_plain_in_a_pipe_and_coloured_in_a_terminal(solver):
    assert cli("show", solver).stdout == solver.read_text()
    solver.write_text("# \x1b]0;title\x07\nagent sexpr\n (act) (bid 1)")
    near, far = pty.openpty()
    subprocess.run([*HAYEK, "show", solver], stdout=far, check=True)
    shown = os.read(near, 10_000)
    assert b"\x1b[33magent 1" in shown
    assert b"\x1b]" not in shown


def test_fmt_rewrites_in_place_but_never_a_faulty_file():
    file = Path("mine.hayek")
    file.write_text("AGENT sexpr # mine\n(act(done))(bid 1.0)")
    cli("fmt", file, "--check", fails=True)
    cli("fmt", file)
    cli("fmt", file, "--check")
    assert file.read_text().endswith("agent 1 sexpr  # mine\n  (act (done))\n  (bid 1)\n")
    file.write_text("agent sexpr\n(act")
    assert "mine.hayek:2:1" in refusal("fmt", file)
    assert "mine.hayek:2:1" in refusal("check", file)
    assert file.read_text() == "agent sexpr\n(act"


def test_the_reading_commands_print_text_and_json(solver):
    assert "raise num-correct" in cli("explain", solver, "--count", 5).stdout
    assert "sells to     closing" in cli("explain", solver, "--agent", 2, "--count", 5).stdout
    assert "agent 1 wins, and pays 3 to agent 2" in cli("trace", solver, "(a)()(a)()").stdout
    assert len(as_json("explain", solver, "--count", 5)["roles"]) == 3
    assert as_json("trace", solver, "--size", 4)["solved"]
    cli("prune", solver, "--size", 4, "--count", 30, "--out", "pruned.hayek")
    assert "gained" in cli("diff", solver, "pruned.hayek", "--size", 4).stdout
    assert as_json("diff", solver, solver, "--size", 4)["changed"] == []
    assert "already exists" in refusal("simplify", solver, "--out", "pruned.hayek")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("trian", "did you mean 'train'"),
        ("train --world block", "did you mean 'blocks'"),
        ("train --language sexp", "did you mean 'sexpr'"),
        ("train --learner econmy", "did you mean 'economy'"),
        ("train --preset papr", "did you mean 'paper'"),
        ("train --set taxx=1", "did you mean 'tax'"),
        ("train --set tax", "expected KEY=VALUE"),
        ("train --seconds 1 --instances 1", "give one budget"),
        ("train --seconds nan", "from 0 up"),
        ("train --instances -5", "from 0 up"),
        ("train --jobs 0", "jobs must be 1 or more"),
        ("train --from nowhere", "no such run or file"),
        ("train --from solver.hayek --world corridor", "a population of the blocks world"),
        ("resume nowhere", "does not exist"),
        ("resume solver.hayek", "hayek train --from"),
        ("eval .", "not a run"),
        ("eval solver.hayek --size 0", "size must be from 1 to 10000"),
        ("eval solver.hayek --count 0", "count must be from 1"),
        ("eval solver.hayek --trained-on", "has no trained-on figure"),
        ("solve solver.hayek missing.txt", "missing.txt: No such file"),
        ("show solver.hayek --sort welth", "did you mean 'wealth'"),
        ("explain solver.hayek --agent 99", "has no agent 99"),
        ("trace solver.hayek (a)(b)()()", "impossible"),
        ("prune solver.hayek --tolerance 2", "such as 0.02"),
        ("check", "give either"),
        ("new langauge x", "did you mean 'language'"),
        ("new language ../up", "cannot name a plugin"),
        ("new language post", "already installed"),
    ],
)
def test_a_mistake_gets_one_clear_message_and_leaves_nothing_behind(solver, words, cause):
    assert cause in refusal(*words.split())
    assert list(Path().iterdir()) == [Path(solver.name)]
