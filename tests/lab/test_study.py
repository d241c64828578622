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


def test_prune_keeps_what_matters_and_what_is_pinned(solver):
    spare = "\n (c c c c c c c)(*)(*)() -> grab 3\n"
    solver.write_text(solver.read_text() + f"agent 8 post bid=0{spare}agent 9 post bid=0 pinned{spare}")
    result = hayek.prune(solver, size=[5, 20], count=100)
    assert [agent.id for agent in result.pruned.agents] == [1, 2, 3, 9]
    assert result.after.share == 1


def test_a_learned_post_solver_prunes_to_a_few_rules_with_no_loss():
    result = hayek.prune(EXAMPLES / "post.hayek", size=[2, 5, 20, 50], count=200)
    assert sum(len(agent.program) for agent in result.pruned.agents) <= 8
    assert result.after.solved >= result.before.solved


def test_prune_shrinks_a_learned_sexpr_economy():
    original = hayek.load(EXAMPLES / "sexpr.hayek")
    result = hayek.prune(original, size=[10, 20, 50], count=600)
    assert len(hayek.show(result.pruned)) < len(hayek.show(original)) / 3
    assert result.after.share >= result.before.share - 0.02


@pytest.mark.parametrize("name", ["hand-written", "sexpr", "post"])
def test_explain_finds_clearing_building_and_closing_in_that_order(name):
    roles = hayek.explain(EXAMPLES / f"{name}.hayek", count=30).roles
    names = " and ".join(role.name for role in roles if role.name != "rearranging")
    assert names == "clearing and building and closing"
    assert sum(role.win_share for role in roles) == pytest.approx(1)


def test_explain_reads_a_bid_as_a_line():
    text = "agent sexpr\n (act (done)) (bid (/ (+ (num-correct) 3) 2))"
    (role,) = hayek.explain(read_population(text), size=3).roles
    assert role.conduct.bid == "0.5 * num-correct + 1.5"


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
