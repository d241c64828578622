"""What a person writes is what the next command uses."""

import re
from pathlib import Path

import pytest
from samples import EXAMPLES
from shell import contents, refusal

import hayek
from hayek.lab.runs.checkpoint import read_checkpoint
from hayek.lab.training import loop

MINE = "\n# my own\nagent sexpr pinned wealth=1000  # never wins\n  (act (drop 1))  # inside\n  (bid 0)\n"


def append(path, text):
    Path(path).write_text(Path(path).read_text() + text)


def live(run):
    return hayek.load(Path(run, "population.hayek"))


def test_after_an_edit_only_the_edit_differs_and_the_ledger_has_the_money():
    run = hayek.train(language="post", instances=5000, out="run")
    before = live(run).agents
    append("run/population.hayek", MINE)
    hayek.resume(run, instances=0)
    *old, new = live(run).agents
    assert [hayek.show(live(run).with_agents(old)).partition("agent")[2]] == [
        hayek.show(hayek.load("run/edits/1/population.before.hayek")).partition("agent")[2]
    ]
    assert (len(old), new.language, new.wealth, new.pinned) == (len(before), "sexpr", 1000, True)
    assert hayek.resume(run, instances=2000).metrics[-1]["by_hand"] == pytest.approx(1000)


def test_comments_and_a_pinned_agent_outlive_training_and_restarts():
    run = hayek.train(instances=2000, out="run", settings={"patience": 1e6, "idle": 10})
    append("run/best.hayek", MINE)
    edited = Path("run/best.hayek").read_text()
    assert hayek.resume(run, instances=30_000).metrics[-1]["restarts"] > 0
    for comment in "# my own", "# never wins", "# inside":
        assert comment in Path("run/population.hayek").read_text()
    assert Path("run/edits/1/best.hayek").read_text() == edited


def test_resume_goes_on_from_an_edited_best(solver):
    run = hayek.train(language="post", instances=500, out="run")
    Path("run/best.hayek").write_text(solver.read_text())
    hayek.resume(run, instances=200)
    assert {1, 2, 3} <= {agent.id for agent in live(run).agents}
    assert hayek.evaluate(run, size=20).share == 1


def test_from_starts_with_exactly_that_population_at_its_level(solver):
    run = hayek.train(start=solver, instances=0)
    assert hayek.diff(solver, run, count=1).changed == []
    assert live(run).population.level == 60
    assert hayek.resume(run, instances=300).metrics[-1]["by_hand"] == sum(
        a.wealth for a in hayek.load(solver).agents
    )


def test_from_a_run_inherits_its_settings_under_any_flags():
    first = hayek.train(instances=500, settings={"colours": 4, "tax": 1e-5, "graft": 0})
    second = hayek.train(start=first, language="post", instances=0, settings={"graft": 0.5})
    text = (second.path / "settings.toml").read_text()
    assert all(line in text for line in ("colours = 4", "tax = 1e-05", "graft = 0.5", "[language.post]"))


def test_deleting_an_agent_is_felt_at_once(solver):
    solver.write_text(solver.read_text().replace("agent 1 post bid=3\n  (x0) (x0) (*) (*) -> done\n", ""))
    assert hayek.evaluate(solver, size=3).solved == 0


def test_a_faulty_edit_stops_resume_and_changes_nothing():
    hayek.train(instances=500, out="run")
    append("run/best.hayek", "agent sexpr\n (act (grap 1)) (bid 1)")
    before = contents("run")
    assert "best.hayek:" in refusal("resume", "run", "--instances", 100)
    assert contents("run") == before


def test_a_header_that_contradicts_the_settings_is_refused():
    hayek.train(instances=500, out="run")
    best = Path("run/best.hayek")
    best.write_text(best.read_text().replace("colours=3", "colours=5"))
    assert "disagree on the world blocks" in refusal("resume", "run", "--instances", 100)


def test_resume_follows_edited_settings():
    settings = hayek.train(instances=500, out="run").path / "settings.toml"
    settings.write_text(settings.read_text().replace("colours = 3", "colours = 5  # more of a challenge"))
    assert "colours=5" in hayek.show(hayek.resume("run", instances=100))
    assert "# more of a challenge" in settings.read_text()


def test_an_edit_made_during_training_is_not_overwritten(monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    mine = (EXAMPLES / "hand-written.hayek").read_text()
    hayek.train(
        language="post", instances=8000, out="run", watch=lambda _: Path("run/best.hayek").write_text(mine)
    )
    assert Path("run/best.hayek").read_text() == mine
    assert hayek.load("run/best.trained.hayek").agents


def attempts(run):
    return read_checkpoint(Path(run, "state.json"))[0].attempts


def test_trimming_the_living_leaves_the_best_alone(solver):
    run = hayek.train(start=solver, instances=100, attempts=2)
    best, score = Path("runs", run.path.name, "best.hayek").read_text(), run.score
    (run.path / "population.hayek").write_text(hayek.show(live(run), ids=[2]))
    hayek.resume(run, instances=0)
    assert [agent.id for agent in live(run).agents] == [2]
    assert ((run.path / "best.hayek").read_text(), run.score, score.mean) == (best, score, 1)


@pytest.mark.parametrize("name", ["best.hayek", "population.hayek", "settings.toml"])
def test_a_comment_changes_nothing_but_the_comment(name):
    for out in "plain", "run":
        hayek.train(language="post", instances=6000, attempts=3, out=out)
    Path("run", name).write_text("# mine\n\n" + Path("run", name).read_text())
    assert len({history.population for history in attempts("run")}) > 1
    plain, noted = (hayek.resume(out, instances=3000) for out in ("plain", "run"))
    assert Path("run", name).read_text().startswith("# mine")
    assert contents(noted)[0] == contents(plain)[0]
    for one, other in zip(attempts(plain), attempts(noted), strict=True):
        assert (other.population + other.best).replace("# mine\n", "") == one.population + one.best


def test_a_comment_on_an_agent_of_the_best_reaches_its_living_self(solver):
    run = hayek.train(start=solver, instances=10, out="run")
    best = Path("run/best.hayek")
    best.write_text(re.sub("(agent 1 .*)", r"\1  # closes", best.read_text()))
    assert live(hayek.resume(run, instances=10)).agents[0].notes.beside == "# closes"


def test_every_attempt_can_be_had_back_after_an_edit():
    before = attempts(hayek.train(language="post", instances=6000, attempts=3, out="run"))
    append("run/best.hayek", MINE)
    hayek.resume("run", instances=0)
    back = hayek.resume("run/edits/1/before", instances=0)
    assert [(h.population, h.best) for h in attempts(back)] == [(h.population, h.best) for h in before]
    assert Path(back, "best.hayek").read_text() == Path("run/edits/1/best.before.hayek").read_text()


def test_new_settings_keep_the_best_but_not_its_score(solver):
    run = hayek.train(start=solver, instances=10, out="run")
    settings = Path("run/settings.toml")
    settings.write_text(settings.read_text().replace("colours = 3", "colours = 4"))
    assert hayek.resume(run, seconds=0).score is None
    assert hayek.resume(run, instances=0).score.mean > 0.5


@pytest.mark.parametrize("by_editing", [False, True])
def test_with_no_progress_line_a_trained_population_finds_about_its_old_footing(by_editing):
    whole = hayek.load(EXAMPLES / "sexpr.hayek").population
    text = re.sub("progress .*", "", (EXAMPLES / "sexpr.hayek").read_text())
    if by_editing:
        hayek.train(instances=300, out="run")
        Path("run/population.hayek").write_text(text)
        hayek.resume("run", instances=1)
    else:
        Path("mine.hayek").write_text(text)
        hayek.train(start="mine.hayek", instances=1, out="run")
    found = live("run").population
    assert (found.level, found.endowment) == pytest.approx((whole.level, whole.endowment), rel=0.25)


def test_a_hand_written_population_is_endowed_with_what_it_can_earn(solver):
    assert live(hayek.train(start=solver, instances=1)).population.endowment > 50
