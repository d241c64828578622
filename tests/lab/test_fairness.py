"""Controls, testing again without training, given populations, and what a report says of its arms."""

import re
from pathlib import Path

import attrs
import pytest
from experiments import ARMS, HEAD, experiment, rows, stored, without_workers
from samples import EXAMPLES
from shell import cli, refusal

import hayek
from hayek.lab.experiments.differences import differences
from hayek.lab.experiments.search_alone import with_random_plans

CONTROLS = 'controls = ["shared-edits", "revisits", "search"]\n'


@pytest.fixture
def performed(monkeypatch):
    return without_workers(monkeypatch)


def design(text):
    return hayek.plan(experiment(text)).design


def told(cells, arm):
    return {own.name: (own.value, own.source) for own in differences(cells) if own.arm == arm}


def test_a_control_changes_its_aid_and_nothing_else():
    post, *controls = design(CONTROLS + HEAD + '[[arms]]\nname = "Post"\nlanguage = "post"').cells
    changes = [
        {name: value for _, name, value in {*own.settings.values()} - {*post.settings.values()}}
        for own in controls
    ]
    assert changes == [{"mirror": 0, "split": 0}, {"revisits": True}, {}]
    assert told([post, *controls], "Post, revisits allowed")["revisits"] == (
        "true",
        "the control revisits allowed",
    )


def test_a_control_is_tuned_without_its_aid_and_search_alone_is_not_tuned_again():
    text = "tuning.trials = 20\n" + CONTROLS + HEAD + '[[arms]]\nname = "Post"\nlanguage = "post"'
    post, edits, revisits, search = (cell.search for cell in design(text).cells)
    assert post.ranges.keys() - edits.ranges.keys() == {"language.post.mirror", "language.post.split"}
    assert not any("revisits" in key for values in revisits.starts.values() for key in values)
    assert search.key == post.key


def test_a_control_that_would_change_nothing_is_left_out_and_the_report_says_why():
    found = design(CONTROLS + HEAD + '[[arms]]\nname = ""\ngrid.language = ["post", "tierra"]')
    assert [cell.arm for cell in found.cells[4:]] == ["language=tierra", "language=tierra, revisits allowed"]
    assert "no control 'shared edits only': it uses only the shared edits" in " ".join(found.cautions())


def test_search_alone_shares_its_arms_training_and_is_tested_against_that_arm_alone(performed):
    found = hayek.compare(experiment('controls = ["search"]\n' + HEAD + ARMS), "out")
    assert [bool(job.trained) for job in performed] == [False] * 4 + [True] * 2
    assert [(v.arm, v.other) for v in found.verdicts] == [
        ("economy", "economy, search alone"),
        ("economy", "chance"),
    ]
    assert [row["control"] for row in rows("out/runs.csv")[::2]] == ["", "search alone", ""]


def test_random_plans_keep_the_learned_bid_and_search_far_with_it():
    trained = hayek.load(EXAMPLES / "sexpr.hayek")
    control = with_random_plans(trained)
    texts = [trained.setup.languages[0].format(agent.program) for agent in control.agents]
    assert all(text.endswith("(bid (/ (num-correct) 2))") for text in texts)
    assert len({agent.program for agent in control.agents} & {agent.program for agent in trained.agents}) < 10
    assert hayek.evaluate(control, 5, 20).share > 0.7 > 0.1 > hayek.evaluate(trained.untrained(), 5, 20).share


@pytest.mark.parametrize("name", ["linear", "guards", "post"])
def test_random_plans_can_be_written_in_other_languages(name):
    (cell,) = design(HEAD + f'[[arms]]\nname = "a"\nlanguage = "{name}"\nsettings.compiled = false').cells
    empty = hayek.Snapshot.empty(cell.settings)
    novices = cell.settings.learner.untrained(empty.setup, 3, "novices").agents
    trained = empty.with_agents(attrs.evolve(agent, wins=agent.id == 2) for agent in novices)
    hayek.save(with_random_plans(trained), "control.hayek")
    control, write = hayek.load("control.hayek"), empty.setup.languages[0].format

    def bid(agent):
        return agent.bid or write(agent.program).rpartition("bid")[2]

    assert len(control.agents) > 90
    assert set(map(bid, control.agents)) == {bid(novices[1])}


def test_other_sizes_or_another_count_train_nothing_and_give_what_a_new_folder_would(performed):
    text = 'controls = ["search"]\n' + HEAD.replace("validation_sizes = [2, 1]", "") + ARMS
    hayek.compare(experiment(text), "out")
    before, file = (
        stored("out"),
        experiment(text.replace("count = 10", "count = 7").replace("[1, 2]", "[1, 3]")),
    )
    printed = cli("compare", file, "--out", "out", "--dry-run").stdout
    assert "with no training: sizes changed from 1, 2 to 1, 3; count changed from 10 to 7" in printed
    assert "0 runs of 300 instances" in printed
    performed.clear()
    hayek.compare(file, "out")
    assert [bool(job.trained) for job in performed] == [True] * 6
    assert before.items() < stored("out").items()
    hayek.compare(file, "new")
    assert all(rows(f"out/{name}.csv") == rows(f"new/{name}.csv") for name in ("runs", "scores", "curves"))


def test_a_stored_population_that_was_edited_is_not_passed_off_as_the_runs(performed):
    hayek.compare(experiment(), "out")
    Path("out", rows("out/runs.csv")[0]["population"]).write_text((EXAMPLES / "sexpr.hayek").read_text())
    plan = hayek.plan(experiment(HEAD.replace("count = 10", "count = 7") + ARMS), "out")
    assert (plan.missing, plan.trainings) == (4, 1)
    assert "its population's file was changed or removed" in next(plan.reasons())


def test_an_arm_starts_from_a_population_and_is_run_again_if_that_changes(performed, solver):
    text = HEAD.replace("300", "5") + '[[arms]]\nname = "given"\nstart = "solver.hayek"\n'
    found = hayek.compare(experiment(text + '[[arms]]\nname = "new"\nlanguage = "post"'), "out")
    assert min(found.runs[0].scores) == 1 > max(found.runs[1].scores)
    assert (
        told(found.design.cells, "given")["starts from"][0]
        == rows("out/runs.csv")[0]["start"]
        == "solver.hayek"
    )
    solver.write_text(solver.read_text() + "\nagent post\n  (*)(*)(*)(*) -> done\n")
    assert "2 runs of given: the population to start from changed" in next(
        hayek.plan("experiment.toml", "out").reasons()
    )
    assert "of the blocks world" in refusal(
        "compare", experiment(text.replace("blocks", "rubik")), "--dry-run"
    )


def test_every_difference_is_told_with_its_source():
    arms = '[[arms]]\nname = "post"\nlanguage = "post"\nsettings.tax = 0.5\n[[arms]]\nname = "sexpr"'
    post, sexpr = cells = design(HEAD.replace("blocks", "rubik") + arms).cells
    said = told(cells, "post")
    others = {name: value for _, name, value in sexpr.settings.values()}
    assert {name for _, name, value in post.settings.values() if others.get(name) != value} < said.keys()
    assert said["tax"] == ("0.5", "given by you")
    assert said["grace"] == ("20", "what suits post")
    assert said["max_moves"] == ("24", "what suits rubik with post")
    assert (said["own edits"][0], said["bids"][0]) == ("mirror and split", "kept by the learner")
    assert [told(cells, arm)["reads"][0] for arm in ("post", "sexpr")] == ["text", "senses"]
    assert told(cells, "sexpr")["own edits"][0] == "none"
    assert not {"learner", "breeding", "seed", "model"} & said.keys()


def test_the_sheet_has_the_language_and_what_varies_and_the_page_links_to_everything(monkeypatch):
    without_workers(monkeypatch, figures=True)
    arm = '[[arms]]\nname = "a"\ngrid = { tax = [0, 0.5] }\ncontrols = ["search"]'
    hayek.compare(experiment(HEAD + arm), "out")
    sheet = rows("out/runs.csv")
    assert [(row["language"], row["tax"]) for row in sheet[::4]] == [("sexpr", "0.0"), ("sexpr", "0.5")]
    assert "births" not in sheet[0]
    page = Path("out/report.html").read_text()
    assert "the share solved of 10 held-out instances of each of the sizes 1 and 2" in page
    links = set(re.findall(r'<a href="([^"]+)"', page))
    assert all(f'id="{link[1:]}"' in page for link in links if link.startswith("#"))
    files = [*Path("out").glob("*.csv"), *Path("out").glob("tables.*"), *Path("out").glob("figures/*")]
    assert {link for link in links if not link.startswith("#")} == {
        f.relative_to("out").as_posix() for f in files
    }
    assert "2 seeds an arm (1, 2), each with 300 instances" in Path("out/tables.tex").read_text()
