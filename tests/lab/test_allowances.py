"""With no count, a reading tool plays what fits, says so, and shows what it is doing."""

from threading import Event

import click
import pytest
from click.testing import CliRunner

import hayek
from hayek.cli import waiting
from hayek.lab import allowance
from hayek.lab.study.trials import FEWEST, affordable


@pytest.fixture
def dear_steps(monkeypatch):
    """A thousand times as dear. The clock is given no say."""
    monkeypatch.setattr(allowance, "STEPS_A_SECOND", allowance.STEPS_A_SECOND / 1000)
    monkeypatch.setattr(allowance, "OVERTIME", 1000)


@pytest.mark.usefixtures("dear_steps")
def test_eval_plays_the_first_of_the_same_instances_unless_it_has_a_count(solver):
    rest = hayek.without(solver, 3)
    some, whole = hayek.evaluate(rest, [2, 20], None), hayek.evaluate(rest, [2, 20])
    assert [result.count for result in whole.sizes] == [100, 100]
    assert whole.shortfall == ""
    for few, many in zip(some.sizes, whole.sizes, strict=True):
        assert 1 < few.count < 100
        assert few.identities == many.identities[: few.count]
        assert f"{few.count} of size {few.size}" in some.shortfall


@pytest.mark.usefixtures("dear_steps")
def test_diff_keeps_its_pairs_when_one_population_is_dearer(solver):
    idle = hayek.without(solver, 2, 3)
    for old, new in (idle, solver), (solver, idle):
        found = hayek.diff(old, new, size=10, count=None)
        (success,) = found.success
        assert success == hayek.diff(old, new, size=10, count=success.count).success[0]
        assert f"{success.count} of size 10" in found.note


def test_prune_tries_fewer_instances_only_where_they_are_dear(solver, request):
    assert affordable(hayek.load(solver), [2, 5], 1000)[0] == 1000
    request.getfixturevalue("dear_steps")
    assert FEWEST / 2 <= affordable(hayek.load(solver), [2, 5], 1000)[0] <= 125


@pytest.mark.parametrize(("quiet", "shown"), [(0, True), (1000, False)])
def test_a_command_says_what_it_is_doing_once_it_has_taken_a_while(monkeypatch, quiet, shown):
    monkeypatch.setattr(waiting, "QUIET", quiet)
    said, echo = Event(), click.echo
    monkeypatch.setattr(click, "echo", lambda *words, **how: (echo(*words, **how), said.set()))

    @click.command
    def slow():
        with waiting.waiting("thinking"):
            said.wait(60 if shown else 3 * waiting.LOOK_EVERY)

    result = CliRunner().invoke(slow)
    assert ("s  thinking" in result.stderr, result.stdout) == (shown, "")
