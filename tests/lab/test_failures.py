"""Failures: written out, summed up and traced."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from shell import as_json, cli, refusal

import hayek
from hayek.lab.populations.reading import read_population

INSTANCE = "(ab)(b)(a)()"
SHUTTLES = "learner economy revisits=true\n" + "".join(
    f"agent {number} sexpr\n (act (grab {source}) (drop {target})) (bid 1)\n"
    for number, source, target in [(1, 2, 3), (2, 3, 2)]
)
FAILING = {
    "blocks": "agent sexpr\n (act (done)) (bid 1)",
    "rubik": "world rubik\nagent sexpr\n (act (turn F') (done)) (bid 1)",
    "rushhour": "world rushhour\nagent sexpr\n (act (move 1)) (bid 1)",
    "corridor": "world corridor\nagent post bid=2\n (? *)(*) -> step left\nagent post bid=1\n (*)(*) -> done",
    "pddl": "world pddl\nagent relational\n (light ?lamp)",
    "gymnasium": "world gymnasium id=Taxi-v4\nagent production bid=1\n if row != 0 -> take north",
}


@pytest.mark.parametrize("world", FAILING)
def test_the_failures_that_eval_writes_fail_in_the_same_way_when_solved(world):
    Path("mine.hayek").write_text(FAILING[world])
    found = as_json("eval", "mine.hayek", "--count", 4, "--failures", "failed.txt")
    again = list(map(json.loads, cli("solve", "mine.hayek", "failed.txt", "--json").stdout.splitlines()))
    assert 0 < len(again) == found["count"] - found["solved"] == found["failures"]["count"]
    assert not any(each["solved"] for each in again)
    groups = found["failures"]["groups"]
    assert sorted(each["ending"] for each in again) == sorted(
        group["ending"] for group in groups for _ in range(group["count"])
    )


def test_the_file_of_failures_must_be_new_and_is_empty_if_none_fails(solver):
    cli("eval", solver, "--size", 2, "--count", 3, "--failures", "failed.txt")
    assert Path("failed.txt").read_text() == ""
    assert "already exists" in refusal("eval", solver, "--failures", solver)
    assert len(hayek.load(solver).agents) == 3


def test_failures_are_summed_up_by_ending_last_winner_and_progress(solver):
    rest = hayek.without(solver, 3)  # with no cleaner, only an instance with a sound stack 1 is solved
    found = hayek.failures(rest, 4, 60)
    (group,) = found.groups
    assert (group.ending, group.last_winner, group.sizes) == ("no agent bid", None, [4])
    assert group.count == sum(found.by_progress.values()) == 60 - found.evaluation.solved < 60
    assert (found.progress, {case.goal for case in found.cases}) == ("num-correct", {4})
    assert group.reached.startswith(f"num-correct at 0 to {max(case.progress for case in found.cases)}")
    assert {case.last_winner for case in hayek.failures(read_population(SHUTTLES), 4, 60).cases} == {
        None,
        1,
        2,
    }


@pytest.mark.parametrize(
    ("text", "ending", "said"),
    [
        (SHUTTLES, "it passed the limit on actions", "It passed the limit of 20 actions in auction 11"),
        (
            SHUTTLES.replace("true", "true overruns=false") + "agent 3 sexpr\n (act (done)) (bid 0)",
            "it ended unsolved at the limit on actions",
            "It had used up the limit of 20 actions when agent 3 ended it in auction 11",
        ),
        (FAILING["blocks"], "an action ended it unsolved", "Agent 1 ended it unsolved in auction 1"),
        ("agent sexpr\n (act (drop 1)) (bid 1)", "no agent bid", "Of the agents, 1 would do nothing."),
    ],
)
def test_a_failure_names_its_ending_and_its_limit(text, ending, said):
    trace = hayek.trace(read_population(text), INSTANCE)
    assert trace.end.ending == ending
    assert said in trace.diagnosis.lines[0]


def test_a_loop_is_found():
    lines = hayek.trace(read_population(SHUTTLES), INSTANCE).diagnosis.lines
    assert "After auction 2 it was back where it had been at the start." in lines


def test_a_failing_trace_opens_with_the_win_that_undid_the_work(solver):
    spoiler = "agent 4 post bid=9\n (a b c) (a b) (*) (*) -> grab 1, drop 3, done\n"
    solver.write_text(solver.read_text().replace("max_firings=0", "max_firings=1") + spoiler)
    opening = cli("trace", solver, "(abc)()(cba)()").stdout.partition("From the start")[0]
    assert opening.startswith("Where it went wrong: auction 3 of 3\nAgent 4 ended it unsolved")
    assert "In auction 3 agent 4 took that to 1" in opening
    assert "rule 1: (a b c) (a b) (*) (*) -> grab 1, drop 3, done" in opening
    assert "num-correct: 2 -> 1" in opening


def test_a_trace_has_the_rules_that_fired_in_their_order(solver):
    (auction, _) = hayek.trace(solver, "(abc)()(acb)()").auctions
    assert [(rule.number, rule.times) for rule in auction.rules] == [(3, 2), (2, 1), (4, 1), (1, 1), (2, 1)]
    assert auction.progress == (0, 3)


def test_a_failing_trace_names_who_was_too_poor(solver):
    rival = "agent 4 sexpr\n (act (done)) (bid 1.8)\n"
    poor = solver.read_text().replace("bid=2", "bid=2 wealth=1.5") + rival
    assert "agent 2 (wealth 1.5) in 1" in hayek.trace(read_population(poor), "(a)()(a)()").diagnosis.lines[-1]
    outbid = poor.replace("bid=2 ", "bid=1.7 ")
    assert "wealth" not in " ".join(hayek.trace(read_population(outbid), "(a)()(a)()").diagnosis.lines)


def test_around_prints_a_few_auctions():
    Path("mine.hayek").write_text(SHUTTLES)
    printed = cli("trace", "mine.hayek", INSTANCE, "--around", 2).stdout.partition("Each picture")[2]
    assert [number for number in range(1, 12) if f"auction {number}\n" in printed] == [1, 2, 3, 4, 5]
    assert "no auction 12" in refusal("trace", "mine.hayek", INSTANCE, "--around", 12)


def test_an_animation_has_a_frame_for_each_state_and_one_for_the_outcome(solver):
    cli("trace", solver, INSTANCE, "--animation", "replay.svg")
    frames = ElementTree.parse("replay.svg").findall("{*}g")
    captions = ["the start", *(f"after auction {n}: agent {4 - n}" for n in (1, 2, 3)), "solved"]
    assert [frame.find("{*}text").text for frame in frames] == captions
    times = [frame.find("{*}animate").get("keyTimes").split(";") for frame in frames]
    assert [own[1] for own in times[1:]] == [own[2] for own in times[:-1]]
    assert "already exists" in refusal("trace", solver, INSTANCE, "--animation", "replay.svg")
