import re

import pytest
from samples import BUILT_IN, EXAMPLES

import hayek
from hayek.lab.evaluation import interval
from hayek.lab.populations.reading import read_population

INSTANCE = "(ab)(b)(a)()"


@pytest.mark.parametrize(
    ("solved", "low", "high"), [(0, 0, 0.0370), (50, 0.4038, 0.5962), (97, 0.9155, 0.9897), (100, 0.9630, 1)]
)
def test_the_interval_is_wilsons(solved, low, high):
    assert interval(solved, 100) == pytest.approx((low, high), abs=1e-4)


def test_show_sorts_and_filters():
    body = "\n (act) (bid 1)\n"
    snapshot = read_population(
        f"agent 3 sexpr wealth=1 wins=9{body}agent 1 sexpr wealth=5{body}"
        "agent 2 post wealth=3\n ()()()() -> done"
    )

    def ids(**choices):
        return [agent.id for agent in read_population(hayek.show(snapshot, **choices)).agents]

    assert [ids(), ids(sort="id"), ids(sort="wins", top=1), ids(top=2)] == [[3, 1, 2], [1, 2, 3], [3], [1, 2]]
    assert [ids(language="post"), ids(ids=[1]), ids(min_wealth=2), ids(min_wins=1)] == [[2], [1], [1, 2], [3]]


@pytest.mark.parametrize("language", BUILT_IN)
def test_a_simplified_economy_plays_the_same(language):
    snapshot = hayek.load(EXAMPLES / f"{language}.hayek")
    plain = read_population(hayek.show(hayek.simplify(snapshot)))
    for seed in range(10):
        assert hayek.trace(plain, size=8, seed=seed) == hayek.trace(snapshot, size=8, seed=seed)


def test_simplify_keeps_the_comments_inside_a_program():
    text = hayek.show(hayek.simplify(read_population("agent sexpr\n (act (done)) # why\n (bid (+ 1 1))")))
    assert text.endswith("# why\nagent 1 sexpr\n  (act (done))\n  (bid 2)\n")


@pytest.mark.parametrize("name", ["hand-written", "sexpr", "post"])
def test_explain_finds_clearing_building_and_closing_in_that_order(name):
    roles = hayek.explain(EXAMPLES / f"{name}.hayek", count=30, effort=0.01).roles
    names = " and ".join(role.name for role in roles if role.name != "rearranging")
    assert names == "clearing and building and closing"
    assert sum(role.win_share for role in roles) == pytest.approx(1)


def test_explain_reads_a_bid_as_a_line():
    text = "agent sexpr\n (act (done)) (bid (/ (+ (num-correct) 3) 2))"
    (role,) = hayek.explain(read_population(text), size=3).roles
    assert role.conduct.bid == "0.5 * num-correct + 1.5"


def test_the_idle_can_go_at_every_size():
    """Some agents of this economy win only in large instances."""
    snapshot = hayek.load(EXAMPLES / "sexpr.hayek")
    found = hayek.explain(snapshot, count=20, effort=0.01)
    assert found.sizes == list(snapshot.setup.world.sizes)
    assert found.followed < found.wins
    assert len(found.idle) + sum(len(role.members) for role in found.roles) == len(snapshot.agents)
    busy = snapshot.with_agents(agent for agent in snapshot.agents if agent.id not in found.idle)
    assert hayek.evaluate(busy, count=20).sizes == hayek.evaluate(snapshot, count=20).sizes


def test_a_role_that_loses_has_no_share_of_the_profit(solver):
    solver.write_text(solver.read_text().replace("bid=3", "bid=100"))
    roles = {role.name: role for role in hayek.explain(solver, size=5, count=10).roles}
    assert (roles["closing"].profit_share, roles["closing"].profit) == (0, "a loss")
    assert roles["closing"].conduct.profit == -950
    assert sum(role.profit_share for role in roles.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("line", "bid", "size", "rule"),
    [
        ("", "(- (* 1.25 (num-correct)) (/ (for true) 3))", [5, 10, 20], "1.25 * num-correct - 0.333 * n"),
        ("", "(- (* 1.25 (num-correct)) (/ (for true) 3))", 9, "8.25 in these wins"),
        ("wealth=4", "(num-correct)", 5, "all of the bidder's wealth"),
        ("wealth=12", "(num-correct)", [5, 10, 20], "num-correct, up to the bidder's wealth"),
        (
            "",
            "(* (for true) (for true))",
            [17, 18, 19, 20],
            "about 37 * num-correct - 341 (R2 0.99) in these wins (n moves in step with num-correct here)",
        ),
    ],
)
def test_a_closers_bid_is_read_truly_though_it_wins_only_when_all_is_correct(solver, line, bid, size, rule):
    closer = f"agent 1 sexpr {line}\n (act (if (= (num-correct) (for true)) (done))) (bid {bid})"
    found = hayek.explain(read_population(hayek.show(solver, ids=[2, 3]) + closer), 1, size=size, count=10)
    assert found.agent.conduct.bid == rule


def test_a_long_life_is_sampled_and_its_measure_is_named():
    snapshot = read_population("world forage\nagent sexpr\n (act (go 'east)) (bid 1)")
    found = hayek.explain(snapshot, count=2)
    assert found.wins == 2 * sum(found.sizes) > 5 * found.followed
    assert "a mean eating_rate of" in found.basis[0]
    assert hayek.trace(snapshot, size=10).outcome.startswith("the instance is over; 0 meals; eating_rate 0")
    page = hayek.report(snapshot, "life.html", size=100, count=2).read_text()
    assert ">eating_rate</text>" in page
    assert "<th>meals" in page
    assert "solve" not in re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", "", page)


@pytest.mark.parametrize(("hold_out", "kinds"), [(0, ["trained-on"]), (0.25, ["held-out", "trained-on"])])
def test_each_tool_says_whether_its_cards_were_trained_on(hold_out, kinds):
    snapshot = read_population(f"world rushhour hold_out={hold_out}\nagent sexpr\n (act (move 1)) (bid 1)")
    found = hayek.explain(snapshot, size=3, count=10)
    assert [line.split()[2] for line in found.basis[: len(kinds)]] == kinds
    assert [result["trained_on"] for result in found.results] == [kind == "trained-on" for kind in kinds]
    assert hayek.trace(snapshot).as_dict()["origin"] == kinds[0]
    page = hayek.report(snapshot, "cards.html", count=5).read_text()
    assert re.findall("on <b>(.*)</b> instances", page) == kinds


def test_explain_works_in_a_world_it_has_never_seen():
    rules = ["(? *)(*) -> step left", "(*)(? *) -> step right", "()() -> done"]
    text = "world corridor\n" + "".join(f"agent post bid=1\n {rule}\n" for rule in rules)
    found = hayek.explain(read_population(text))
    assert [role.members for role in found.roles if role.name == "closing"] == [[3]]
    assert found.solved == found.instances


def test_one_agents_lineage_and_accounts(solver):
    solver.write_text(
        solver.read_text().replace("bid=2", "bid=2 source=3").replace("bid=1", "bid=1 parent=40")
    )
    profile = hayek.explain(solver, 2, size=9, count=10).agent
    assert (profile.role, profile.lineage, profile.sells_to) == (
        "building",
        ["3", "40 (gone)"],
        {"closing": 10},
    )
    assert profile.trade == {"paid": 20, "received": 30, "rewards": 0, "profit": 10}


def test_a_trace_has_the_winners_actions_and_payments(solver):
    trace = hayek.trace(solver, INSTANCE)
    assert [(repr(a.state), a.winner, a.bid, a.seller, a.profit) for a in trace.auctions] == [
        (INSTANCE, 3, 1, None, 1),
        ("(ab)()(a)(b)", 2, 2, 3, 1),
        ("(ab)(ab)()()", 1, 3, 2, -1),
    ]
    assert trace.auctions[2].runners_up == [(3, 1)]
    assert [move for a in trace.auctions for move in a.actions] == hayek.solve(solver, [INSTANCE])[0].actions


@pytest.mark.parametrize(
    ("line", "program", "why"),
    [
        ("", "(act (done)) (bid 1)", "outbid: it bid 1 against 5"),
        ("wealth=2", "(act (done)) (bid 9)", "it bid 2 (all its wealth)"),
        ("", "(act (done)) (bid 5)", "ties go to the lower id"),
        ("record=0.1/1", "(act (done)) (bid 5)", "lost on its record: 0.1 against 0.7"),
        ("", "(act (drop 1)) (bid 9)", "its plan does nothing"),
        ("", "(act (grab 1) (drop 1)) (bid 9)", "a state that this instance has been in"),
        ("newborn", "(act (done)) (bid 9)", "newborn"),
        ("", "(act (done)) (bid 9)", "it won"),
    ],
)
def test_a_trace_says_why_an_agent_did_not_win(line, program, why):
    snapshot = read_population(f"agent 1 sexpr\n (act (done)) (bid 5)\nagent 2 sexpr {line}\n {program}")
    assert why in hayek.trace(snapshot, INSTANCE, agent=2).auctions[0].verdict


def test_a_trace_seeks_out_a_failure(solver):
    with pytest.raises(hayek.HayekError, match="found no failing instance"):
        hayek.trace(solver, size=4, failing=True)
    without_cleaner = read_population(hayek.show(solver, ids=[1, 2]))
    assert hayek.trace(without_cleaner, failing=True).end.ending == "no agent bid"
    solver.with_name("mine.txt").write_text(f"(a)(a)()()\n{INSTANCE}\n")
    assert repr(hayek.trace(without_cleaner, file="mine.txt", failing=True).end) == INSTANCE


def test_diff_names_each_change_and_plays_the_same_instances(solver):
    text = solver.read_text().partition("# The cleaner")[0].replace("bid=3", "bid=3 wealth=5")
    text = text.replace("-> grab 3, drop 2", "-> grab 3, drop 2, grab 3") + "agent 9 sexpr\n (act) (bid 0)"
    found = hayek.diff(solver, read_population(text), size=6)
    assert [
        [change.id for change in kind] for kind in (found.removed, found.added, found.changed, found.rebooked)
    ] == [
        [3],
        [9],
        [2],
        [1],
    ]
    (success,) = found.success
    assert (success.old, success.gained, success.lost) == (100, 0, 100 - success.new)
    assert success.lost > 50
