"""Figures come from instances that training never saw, or say that they do not."""

import shutil
from itertools import cycle
from pathlib import Path
from random import Random

import attrs
import pytest
from samples import ROOT, empty
from shell import as_json, cli, contents, refusal

import hayek
from hayek.lab.evaluation import deal
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Settings
from hayek.worlds.rushhour.deck import OWN, deck, split
from hayek.worlds.rushhour.lot import board_of

DECK = deck(OWN)
STORED = ROOT / "tests/fixtures/format-1/runs/rushhour"


def users_deck(cards):
    Path("deck.txt").write_text("\n".join(map(str, cards)))
    return "deck.txt"


@pytest.mark.parametrize("cards", [None, 4, 12])
def test_only_evaluation_gets_the_held_out_cards(cards):
    world = empty(world="rushhour", puzzles=users_deck(DECK[:cards]) if cards else OWN).setup.world
    size, course, rng = world.max_size, world.course(100), Random(0)
    held = set(map(board_of, deal(world, size, 100, 0)))
    training = [course.draw(rng).instance for _ in range(500)]
    for seen in training, world.sample(size, rng), deal(world, size, 500, 0, "pruning"):
        assert set(map(board_of, seen)) == {card.board for card in DECK[:cards]} - held
    assert 0 < len(held) <= len(DECK[:cards]) / 2


def test_a_card_keeps_its_side_when_the_deck_changes():
    _, held = split(DECK, 0.25)
    assert split(DECK[10:][::-1], 0.25)[1] == [card for card in DECK[10:][::-1] if card in held]
    board = held[0].board
    renamed = board._replace(cars=tuple(car._replace(name=car.name * 2) for car in board.cars))
    assert len(split((*DECK, held[0]._replace(board=renamed)), 0.25)[1]) == len(held) + 1


def test_each_figure_says_which_cards_it_is_on():
    assert "trained-on" in cli("train", "--world", "rushhour", "--instances", 50, "--out", "run").stdout
    held, seen = (
        as_json("eval", "run", "--size", 14, "--count", 700, *more) for more in ([], ["--trained-on"])
    )
    assert (held["trained_on"], held["distinct"], seen["trained_on"], seen["distinct"]) == (
        False,
        7,
        True,
        32,
    )
    assert "held-out" in cli("eval", "run").stdout
    assert "trained-on" in cli("eval", "run", "--trained-on").stdout
    assert not any(row["trained_on"] for row in as_json("diff", "run", "run")["success"])

    mixed = as_json("diff", STORED, "run", "--size", 14)
    assert (mixed["success"][0]["trained_on"], mixed["success"][0]["distinct"]) == (True, 7)
    assert "the old one's are trained-on" in mixed["note"]


def test_a_deck_of_one_card_is_labelled_and_counts_once():
    result = hayek.evaluate(empty(world="rushhour", puzzles=users_deck(DECK[:1])), len(DECK[0].board.cars))
    assert result.trained_on
    assert "too small" in result.note
    assert (result.sizes[0].distinct, result.sizes[0].interval) == (1, pytest.approx((0, 0.793), abs=1e-3))


def test_a_run_that_trained_on_every_card_stays_labelled():
    shutil.copytree(STORED, "run")
    cli("resume", "run", "--instances", 10)
    cli("train", "--from", "run", "--instances", 10, "--out", "next")
    for run in STORED, "run", "next":
        report = as_json("eval", run, "--count", 2, "--untrained")
        assert all(part["trained_on"] for part in (report, report["untrained"], *report["sizes"]))
        assert len(hayek.load(run).setup.world.cards) == len(DECK)


def test_a_plugins_repeats_count_once_even_across_sizes():
    class Monotonous(Settings.of("blocks").world):
        def deal(self, size, rng):
            return super().deal(3, Random(0))

    report = hayek.evaluate(Snapshot.empty(Settings.of(Monotonous)), (1, 2)).as_dict()
    assert (report["count"], report["distinct"]) == (200, 1)
    assert report["interval"] == pytest.approx((0, 0.793), abs=1e-3)


def trained(world, **changes):
    """A run that is sure to have agents."""
    start = empty(world=world, compiled=False, **changes)
    return hayek.train(start=start.holding(start.settings.learner.untrained(start.setup, 2, "")), instances=0)


def test_cards_that_were_trained_on_never_become_held_out():
    trained("rushhour").path.rename("run")
    onwards = "train", "--instances", 0, "--out", "next", "--from"
    for start, share in ("run", 0.5), (STORED, 0.25):
        message = refusal(*onwards, start, "--set", f"hold_out={share}")
        assert "change of `hold_out`, instances that the population may have been trained on" in message
    only_seen = users_deck(split(DECK, 0.25)[0])  # each side always gets a card
    assert "`puzzles`" in refusal(*onwards, "run", "--set", f"puzzles={only_seen}")
    assert not Path("next").exists()

    file = Path("run/settings.toml")
    file.write_text(file.read_text().replace("hold_out = 0.25", "hold_out = 0.5"))
    before = contents("run")
    assert "would count as held out" in refusal("resume", "run", "--instances", 1)
    assert contents("run") == before


def test_a_population_may_go_on_to_settings_that_hold_out_nothing_that_it_has_seen():
    run = trained("rushhour", puzzles=users_deck(DECK[:20]))
    seen = set(run.best.setup.world.cards)
    for change in {"puzzles": users_deck(DECK[15:])}, {"hold_out": 0.15}, {"whole_share": 0}:
        held = hayek.train(start=run, instances=0, settings=change).best.setup.world.held_out
        assert held
        assert not seen & set(held)
    assert hayek.train(start=run, instances=0, settings={"hold_out": 0}).best.setup.world.trained_on


def test_any_world_with_a_stock_is_held_to_the_same():
    @attrs.frozen
    class Options(Settings.of("blocks").world.Options):
        kept: int = hayek.setting(3, "How many instances are held out.")

    class Stocked(Settings.of("blocks").world):
        name = "stocked"

        def deal_held_out(self, size, rng):
            return cycle([self.deal(size, Random(number)) for number in range(self.options.kept)])

    Stocked.Options = Options
    run = trained(Stocked)
    hayek.train(start=run, instances=0, settings={"kept": 2})
    with pytest.raises(hayek.HayekError, match="change of `kept`"):
        hayek.train(start=run, instances=0, settings={"kept": 4})
