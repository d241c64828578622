"""PDDL as people write it is read alike, and what is wrong or unsupported is refused at its line."""

import re

import pytest
from planning import GARDEN, GARDENER, ODD, ODD_TASK, planner, saved
from shell import refusal

import hayek
from hayek.worlds.pddl.domains import read_domain
from hayek.worlds.pddl.model import write_task
from hayek.worlds.pddl.tasks import read_tasks

DOMAIN = GARDEN.read_text()
TASK = """(define (problem one) (:domain garden)
  (:objects bed - place rose - plant)
  (:init (at shed) (tap shed) (path shed bed) (path bed shed)
    (grows rose bed) (dry rose))
  (:goal (stored rose)))
"""
PLAN = [
    "(fill shed)",
    "(walk shed bed)",
    "(water rose bed)",
    "(pick rose bed)",
    "(walk bed shed)",
    "(store rose)",
]

HABITS = {
    "plain": str,
    "capitals": str.upper,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "comments": lambda text: text.replace("\n", " ; (a note, with a stray bracket: é\n") + "; the end",
    "no requirements": lambda text: re.sub(r"\(:requirements.*?\)", "", text),
    "tabs and gaps": lambda text: text.replace("(", "(\t").replace(")", "\n)"),
    "tight": lambda text: text.replace(" (", "(").replace(" - ", " -"),
    "untyped": lambda text: re.sub(r"\(:types.*?\)| - (place|plant)", "", text),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_file_as_people_write_it_gives_the_same_plan(habit):
    domain, task = saved("d.pddl", HABITS[habit](DOMAIN)), saved("t.pddl", HABITS[habit](TASK))
    (solution,) = hayek.solve(planner(domain, GARDENER), task)
    assert (solution.solved, solution.actions) == (True, PLAN)


def complaint(read, text, old, new):
    """The cause, once it is seen to name the file and the line that was changed."""
    assert old in text
    with pytest.raises(hayek.TextError) as caught:
        read(text.replace(old, new, 1))
    line = text[: text.index(old)].count("\n") + 1
    assert f"mine.pddl:{line}:" in str(caught.value)
    return caught.value.faults[0].cause


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(and (can-full) (inc", "(and (when (tap ?place) (can-full)) (inc", "conditional effects are not"),
        ("(at shed)", "(forall (?p - place) (at ?p))", "quantifiers are not"),
        ("(at shed)", "(exists (?p - place) (at ?p))", "quantifiers are not"),
        ("(at shed)", "(or (at shed) (can-full))", "disjunctions are not"),
        ("(at shed)", "(not (and (at shed) (can-full)))", "negations of more than a fact are not"),
        ("(at shed)", "(>= (total-cost) 1)", "numbers other than action costs are not"),
        ("(increase (total-cost) 2)", "(decrease (fuel) 2)", "numbers other than action costs are not"),
        ("(increase (total-cost) 2)", "(increase (total-cost) -2)", "a number from 0 up"),
        ("(:action fill", "(:durative-action fill :duration (= ?duration 1)", "durative actions are not"),
        (
            "(:action fill",
            "(:durative-action a :parameters (?p - place) :condition (at start (at ?p))) (:action fill",
            "durative",
        ),
        ("(:action fill", "(:derived (can-full) (at shed)) (:action fill", "derived predicates are not"),
        ("(at shed)", "(at barn)", "barn"),
        ("(at shed)", "(at ?where)", "?where"),
        ("(at shed)", "(att shed)", "att"),
        ("(at shed)", "(at shed shed)", "at takes 1 argument, not 2"),
        ("(?from ?to - place)", "(?from ?to - plaice)", "plaice"),
        ("(:action fill", "(:action walk", "walk is defined twice"),
    ],
)
def test_a_domain_is_refused_by_name_with_file_and_line(old, new, cause):
    assert cause in complaint(lambda text: read_domain(text, "mine.pddl"), DOMAIN, old, new)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(:domain garden)", "(:domain ferry)", "a task of 'ferry', but the domain is 'garden'"),
        ("(dry rose)", "(dry roze)", "roze"),
        ("bed - place", "bed \N{EN DASH} place", "cannot be an object's name"),
        ("(dry rose)", "(wet rose)", "wet"),
        ("(dry rose)", "(dry rose bed)", "dry takes 1 argument, not 2"),
        ("(dry rose)", "(at 10 (dry rose))", "timed literals are not"),
        ("(stored rose)", "(forall (?p - plant) (stored ?p))", "quantifiers are not"),
        ("(stored rose))", "(stored rose)) (:metric maximize (total-cost))", "numbers other than"),
        ("(stored rose)))", "(stored rose))))", "closes nothing"),
    ],
)
def test_a_task_is_refused_by_name_with_file_and_line(old, new, cause):
    domain = read_domain(DOMAIN, "domain")
    assert cause in complaint(lambda text: read_tasks(domain, text, "mine.pddl"), TASK, old, new)


def test_a_task_reads_back_as_it_is_written():
    domain = read_domain(ODD, "odd")
    (task,) = read_tasks(domain, ODD_TASK, "small")
    assert read_tasks(domain, write_task(domain, task), "again") == [task]


def test_deep_brackets_overflow_nothing():
    text = TASK.replace("(stored rose)", "(and " * 5000 + "(stored rose)" + ")" * 5000)
    assert len(read_tasks(read_domain(DOMAIN, "domain"), text, "deep")[0].goals) == 1


def test_training_names_a_bad_task_before_it_makes_a_folder(tmp_path):
    saved("tasks/good.pddl", TASK)
    saved("tasks/bad.pddl", TASK.replace("(dry rose)", "(dry tulip)"))
    train = ["train", "--world", "pddl", "--out", "run", "--set", f"domain={GARDEN}"]
    assert "bad.pddl:4:" in refusal(*train, "--set", "tasks=tasks")
    assert "give their folder" in refusal(*train)
    assert "there is no folder 'none'" in refusal(*train, "--set", "tasks=none")
    assert not (tmp_path / "run").exists()
