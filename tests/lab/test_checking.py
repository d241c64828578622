"""`check`, its messages and warnings; `resume --set`; and how `diff` lays a change out."""

import re
import shutil
from pathlib import Path

import pytest
from samples import EXAMPLES, faults
from shell import cli, contents, refusal

import hayek
from hayek.lab.populations.reading import read_population
from hayek.lab.runs.checkpoint import read_checkpoint

CLOSER = "\n  (x0) (x0) (*) (*) -> done\n"


def found(text):
    Path("mine.hayek").write_text(text)
    return [(f.line, f.column, f.warning, f.cause) for f in hayek.check("mine.hayek", warnings=True)]


def replace(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return hayek.train(instances=300, out=tmp_path_factory.mktemp("checking") / "run").path


@pytest.fixture
def run(trained):
    return Path(shutil.copytree(trained, "run"))


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        (f"agent post{CLOSER}", 1, 7, "no bid= bids 0"),
        (f"agent post bid=9 wealth=5{CLOSER}", 1, 12, "bid of 9 is cut down to its wealth, 5"),
        (f"progress endowment=8\nagent post bid=9{CLOSER}", 2, 12, "8 unless you give wealth="),
        ("agent sexpr wealth=5\n (act (grab 2))\n (bid (+ 1 1000))", 3, 12, "bid of 1001 is cut down"),
        ("agent sexpr wealth=0\n (act (done)) (bid (num-correct))", 2, 2, "cut down to its wealth, 0"),
        ("agent sexpr wealth=20 stake=50\n (act (done)) (bid 1)", 1, 13, "far below its stake, 50"),
        ("world pddl\nagent relational\n (walk ?a ?to) if (lit ?too)", 3, 24, "?too comes only once"),
        ("agent reflex bid=9 wealth=5\n do done", 1, 14, "cut down"),
        ("agent sexpr\n (act (grab 2)\n  (drop 4)) (bid 1)", 3, 9, "drop takes 1 to 3"),
        ("agent sexpr\n (act (grab 1.5)) (bid 1)", 2, 13, "counts as 1"),
        ("agent sexpr\n (act) (bid 1)", 2, 2, "no action"),
        (f"agent post bid=1 newborn{CLOSER}", 1, 18, "only in training"),
        (f"agent 4 post bid=1{CLOSER}agent 4 post bid=1{CLOSER}", 3, 7, "so this is agent 5"),
        ("learner economy ties=oldest\nlearner economy ties=record", 2, 17, "already given ties=oldest"),
    ],
)
def test_a_warning_has_a_place_and_does_not_stop_the_file(text, line, column, cause):
    ((*place, message),) = found(text)
    assert place == [line, column, True]
    assert cause in message
    assert hayek.check("mine.hayek") == []
    assert "warning: " in cli("check", "mine.hayek").stderr
    cli("check", "--strict", "mine.hayek", fails=True)


@pytest.mark.parametrize(
    "text",
    [
        "agent sexpr wealth=5\n (act (grab 2)) (bid (/ (num-correct) 1000))",
        "agent sexpr\n (act (if (= (look 0 30) 'a) (drop (+ 3 1)))) (bid 1)",
        "world pddl\nagent relational\n (walk ?a ?b) if (beside ?b ?c), (lit ?c), (at *)\n (light ?d)",
        "agent sexpr wealth=20 stake=50 pinned\n (act (done)) (bid 1)",
        "agent sexpr\n (modify (drop 4) (do))",
        f"agent post newborn born=7 stake=1{CLOSER}",
        f"learner gp\nagent post wealth=0{CLOSER}",
        *(path.read_text() for path in sorted(EXAMPLES.glob("*.hayek"))),
    ],
    ids=lambda text: text[:30],
)
def test_no_warning_for_what_works_as_written(text):
    assert found(text) == []


def test_mistakes_and_warnings_come_together():
    assert [fault[2] for fault in found(f"agent post{CLOSER}agent post bid=x{CLOSER}")] == [True, False]


@pytest.mark.parametrize(
    ("language", "text", "place", "cause"),
    [
        ("sexpr", "(act (grab 2) (drop 1)\n(bid 1)", (1, 1), "never closed; add ')' before '(bid 1)'"),
        ("sexpr", "(act (grab 2 (drop 1))\n(bid 1)", (1, 6), "never closed"),
        ("sexpr", "(act (do (grab 2\n(bid 1)", (1, 10), "add ')))'"),
        ("sexpr", "(act (done))\n(bid (+ 1 2)", (2, 1), "add ')' at the end"),
        ("sexpr", "(act (grab 2)) (drop 1)) (bid 1)", (1, 14), "one too many"),
        ("sexpr", "(act (if (!= 1 2) (done)) (bid 1)", (1, 11), "no '!='; negate '=' with 'not'"),
        ("sexpr", "(act (if (<= 1 2) (done))) (bid 1)", (1, 11), "negate '>' with 'not'"),
        ("sexpr", "(act (done)) (bid (top 1))", (1, 20), "choose from R, for, h, if, num-correct"),
        ("sexpr", "(act (done))", (1, 13), "expected '(bid'"),
        ("sexpr", "(act (done)) ; closes\n(bid 1)", (1, 14), "a comment begins with #"),
        ("sexpr", "(act (grap)) (bid 1)", (1, 7), "did you mean 'grab'"),
        ("relational", "(grab ?stack)", (1, 2), "grab takes 2 arguments, not 1"),
        ("relational", "(done) if (holding ?a ?b)", (1, 23), "holding takes 1 argument"),
        ("relational", "(grab ?a ?b if (holding ?b)", (1, 1), "never closed"),
        ("post", "(x0) (x0 (*) (*) -> done", (1, 6), "never closed"),
        ("production", "if look 0 1 <> a -> done", (1, 13), "did you mean '!='"),
        ("production", "if look 0 1 == a -> done", (1, 13), "did you mean '='"),
        ("reflex", "when look 0 0 is", (1, 17), "ends too soon; expected a word"),
    ],
)
def test_a_message_points_at_the_cause(language, text, place, cause):
    ((*where, message),) = faults(language, text)
    assert tuple(where) == place
    assert cause in message


def test_a_constant_in_a_words_place_is_no_slip_for_a_keyword():
    assert faults("sexpr", "(act (F)) (bid 1)", world="rubik") == [
        (1, 7, "'F' cannot stand here; it is an argument of 'turn'")
    ]


@pytest.mark.parametrize("text", ["; mine", "world blocks // mine", f"agent post ; mine{CLOSER}"])
def test_another_languages_comment_is_named(text):
    assert [fault[3] for fault in found(text)] == ["a comment begins with #"]


def test_equality_is_never_offered_for_inequality():
    assert faults("guards", "if look 0 1 != a (done) bid 1") == [(1, 13, "this language has no '!='")]
    assert "did you mean" not in hayek.unknown("operator", "!=", ["=", "<"])


@pytest.mark.parametrize("line", ["agent 1", "agent 1 post bid 3", "world blocks colours", "format x"])
def test_a_line_that_cannot_be_read_gets_an_example_and_no_token_names(line):
    ((*_, message),) = found(line)
    assert f"is written like `{line.split()[0]} " in message
    assert not re.search("integer|name|setting", message, re.IGNORECASE)


def test_check_covers_a_runs_settings_and_both_populations(run):
    assert len(cli("check", run).stdout.splitlines()) == 3
    lines = [
        replace(run / "settings.toml", "colours = 3", "colours = 1"),
        replace(run / "settings.toml", "\ntax =", "\ntaxx =") + 1,
    ]
    agent = replace(run / "population.hayek", "format 1", "format 9")
    places = [(Path(fault.source).name, fault.line) for fault in hayek.check(run)]
    assert places == [("population.hayek", agent), *(("settings.toml", line) for line in lines)]
    assert "did you mean 'tax'" in refusal("check", run / "settings.toml")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("settings.toml", "attempts = 1", "attempts = 2", "keeps its number of attempts"),
        ("settings.toml", "colours = 3", "colours = three", "words need quotes"),
        ("settings.toml", "[world.blocks]", "[world.blocs]", "did you mean 'blocks'"),
        ("best.hayek", "colours=3", "colours=4", "disagree on the world blocks (colours)"),
    ],
)
def test_check_refuses_what_resume_would_and_writes_nothing(run, name, old, new, cause):
    line, before = replace(run / name, old, new), contents(run)
    for command in "check", "resume":
        assert re.search(rf"{name}:{line}:\d+: .*{re.escape(cause)}", refusal(command, run))
    assert contents(run) == before
    assert not (run / "edits").exists()


def test_resume_with_set_is_an_edit_of_the_settings_that_keeps_comments(run):
    shutil.copytree(run, "by-hand")
    replace("by-hand/settings.toml", "colours = 3", "colours = 4")
    replace(run / "settings.toml", "[training]", "# mine\n[training]")
    cli("resume", run, "--set", "colours=4", "--instances", 200)
    cli("resume", "by-hand", "--instances", 200)
    text = (run / "settings.toml").read_text()
    assert "# mine" in text
    assert "colours = 4  # given by you" in text
    assert (contents(run)[0], hayek.show(run)) == (contents("by-hand")[0], hayek.show("by-hand"))
    assert "colours = 3" in (run / "edits/1/settings.before.toml").read_text()


def test_a_setting_given_to_resume_holds_against_recipes_and_beside_an_edited_agent(run):
    with (run / "best.hayek").open("a") as file:
        file.write("\nagent sexpr pinned\n (act (drop 4)) (bid 1)")
    result = cli("resume", run, "--set", "colours=4", "--set", "sexpr.tax=0.5", "--instances", 0)
    assert "warning: drop takes 1 to 3" in result.stderr
    assert "colours=4" in hayek.show(run)
    assert "learner.economy.sexpr.tax" in read_checkpoint(run / "state.json")[0].leader.race.recipes.firm


@pytest.mark.parametrize("change", ["taxx=1", "colours=1", "attempts=3", "race=stedy", "extra_rules=nope"])
def test_a_bad_setting_for_resume_changes_nothing(run, change):
    before = contents(run)
    assert refusal("resume", run, "--set", change, "--instances", 10)
    assert contents(run) == before
    assert not (run / "edits").exists()


def test_diff_puts_a_change_under_its_agents_line(solver):
    rules = [
        "(x0 y0 *) (x0) (*) (* y0) -> grab 3, drop 1",
        "(*) (*) (*) (* ?) -> grab 3",
        "(*) (*) (*) (*) -> done",
    ]

    def lines(bid, *own):
        old, new = (
            read_population(f"# note\nagent 1 post bid={price}\n" + "\n".join(program))
            for price, program in ((1, rules), (bid, own))
        )
        return [" ".join(line.split()) for line in hayek.diff(old, new, size=1, count=1).changed[0].lines]

    assert lines(1, *rules[1:]) == ["# note", "agent 1 post bid=1", f"- {rules[0]}", *rules[1:]]
    assert lines(2, *rules[:2])[1:4] == ["- agent 1 post bid=1", "+ agent 1 post bid=2", rules[0]]
    assert [line[0] for line in lines(1, *rules[1:], rules[0])[2:]] == ["-", "(", "(", "+"]
