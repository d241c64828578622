"""Creation agents: what they make, how they are written, and who is paid."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import bench, economy, faults, trained
from shell import cli

import hayek
from hayek.core.economy.audit import audit
from hayek.core.economy.create import create


def children(creator, model="(act) (bid 0)", count=1, world="blocks"):
    language, rng = bench("sexpr", world, simplify_births=False).language, Random(0)
    made = [
        language.create(language.parse(creator), rng, lambda: language.parse(model)) for _ in range(count)
    ]
    return [child and " ".join(language.format(child).split()) for child in made]


def test_figure_6():
    bottoms = "(= (look 0 0) (look 1 0))"
    model = f"(act (done)) (bid (if (and {bottoms} (= 'empty (look 3 0))) 0 -3))"
    made = children("(modify (and $1 $2) (or $1 *))", model, 30)
    assert all(child.startswith(f"(act (done)) (bid (if (or {bottoms} ") for child in made)
    assert all(child.endswith(") 0 -3))") and " *" not in child and "$" not in child for child in made)
    assert len(set(made)) > 10


@pytest.mark.parametrize(
    ("creator", "child"),
    [
        ("(create (act (grab 1)) (bid 2))", "(act (grab 1)) (bid 2)"),
        ("(create (modify (done) *))", "(modify (done) *)"),
        ("(modify (grab 1) (done))", None),
        ("(modify (+ $1 $1) $1)", None),
        ("(modify (+ * *) 7)", "(act (grab 2) (drop 3) (done)) (bid 7)"),
        ("(modify (+ $1 $2) (- $2 $1))", "(act (grab 2) (drop 3) (done)) (bid (- 4 1))"),
        (
            "(modify (do (grab $1) (drop $2)) (do (grab $2) (drop $1)))",
            "(act (grab 3) (drop 2) (done)) (bid (+ 1 4))",
        ),
        ("(modify (drop $1) (modify (grab *) (grab $1)))", "(modify (grab *) (grab 3))"),
        ("(modify (drop $1) (act (grab $1)) (bid $1))", "(act (grab 3)) (bid 3)"),
    ],
)
def test_a_child(creator, child):
    assert children(creator, "(act (grab 2) (drop 3) (done)) (bid (+ 1 4))") == [child]


def test_a_creator_can_be_modified_and_its_blanks_stay():
    assert children("(modify (done) (grab *))", "(create (act (done)) (bid $2))") == [
        "(create (act (grab *)) (bid $2))"
    ]


@given(st.integers(0, 10**6), st.sampled_from(["blocks", "rubik", "rushhour"]))
def test_creators_and_their_descendants_read_back(seed, world):
    language, rng = bench("sexpr", world).language, Random(seed)
    agents = [draw(rng) for draw in (language.random, language.random_creator) for _ in range(8)]
    for _ in range(40):
        creator = rng.choice(list(filter(language.creates, agents)))
        agents.append(
            language.create(creator, rng, lambda: rng.choice(agents)) or language.mutate(creator, rng, None)
        )
    for agent in agents:
        assert language.parse(language.format(agent)) == agent


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(act *) (bid 1)", "only inside (create"),
        ("(modify * $1)", "say what type"),
        ("(modify:color * *)", "did you mean 'modify:colour'"),
        ("(modify (done) 3)", "expected an action"),
        ("(modify (done))", "unexpected ')'; expected '(' or"),
        ("(create)", "unexpected ')'; expected '('"),
        ("(modify (grab $5) (done))", "expected a number, not '$5'"),
    ],
)
def test_a_mistake(text, cause):
    assert cause in faults("sexpr", text)[0][2]


CREATOR = "\n (modify (grab 1) (grab 3))\n"
FAMILY = (
    "progress endowment=50\n"
    f"agent 1 sexpr wealth=1{CREATOR}agent 2 sexpr wealth=1 parent=1{CREATOR}agent 3 sexpr wealth=1{CREATOR}"
    f"agent 4 sexpr wealth=1{CREATOR}agent 5 sexpr wealth=1 parent=3\n (act) (bid 0)\n"
    "agent 6 sexpr wealth=9 parent=2 holders=3/99\n (act (grab 2) (drop 1) (done)) (bid 0)\n"
)


def test_profit_is_shared_with_the_creator_its_creator_and_the_holders():
    market = economy(start=FAMILY, tax=0, fee=0).market
    market.open(market.world.read("(a)()(a)()"))
    market.trade(9)
    market.settle(0)
    wealth = {agent.id: agent.wealth for agent in market.agents()}
    assert wealth == pytest.approx({1: 1, 2: 1.05, 3: 1.025, 5: 1, 6: 9.9})  # 4 is poor and has no sons
    assert market.ledger.seed_wealth == pytest.approx(1 + 0.025)
    market.open(market.world.read("(a)()()(a)"))
    market.trade(9)
    market.settle(0)
    assert [agent.wealth for agent in market.agents()[:2]] == pytest.approx([1.005, 1.045])


@pytest.mark.parametrize(("rights", "holders"), [(True, (7, 8)), (False, ())])
def test_a_hand_written_creator_has_children_who_name_the_holders(rights, holders):
    start = (
        f"progress endowment=5\nagent 1 sexpr wealth=500{CREATOR}"
        "agent 12 sexpr wealth=1 parent=7 holders=8 pinned\n (act (grab 1) (done)) (bid 0)\n"
    )
    learner = economy(start=start, property_rights=rights)
    for _ in range(12):
        create(learner.market.books)
    child = next(agent for agent in learner.population().agents if agent.source == 12)
    assert (child.parent, child.holders, child.wealth) == (1, holders, 5)
    assert learner.market.languages[0].format(child.program) == "(act (grab 3) (done))\n(bid 0)"


def test_an_economy_of_creators_conserves_money_and_resumes_exactly():
    settings = {"breeding": "creators", "stakes": "credit"}
    learner = trained(3000, **settings)
    for _ in range(3000):  # such children come and go
        if not any(agent.holders for agent in learner.population().agents):
            learner.train()
    assert any(agent.holders for agent in learner.population().agents)
    assert abs(audit(learner.market)) < 1e-6
    straight = hayek.train(settings=settings, instances=3000)
    resumed = hayek.resume(hayek.train(settings=settings, instances=1700), instances=1300)
    assert (straight.path / "population.hayek").read_text() == (resumed.path / "population.hayek").read_text()


def test_every_command_takes_creators(tmp_path):
    (tmp_path / "p.hayek").write_text(FAMILY)
    for command in "check", "fmt", "simplify", "show", "explain", "report":
        cli(command, "p.hayek")
    assert "a creator never bids" in cli("trace", "p.hayek", "--agent", 1).stdout


def test_a_language_with_no_creators_says_so():
    with pytest.raises(hayek.HayekError, match="the reflex language has no creation agents"):
        hayek.train(language="reflex", settings={"breeding": "creators"}, instances=1)
