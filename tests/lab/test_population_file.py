import re
from pathlib import Path
from random import Random

import pytest
from samples import EXAMPLES, empty, trained

import hayek
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.writing import write_population

COMMENTED = """\
# über alles
world blocks colours=4   # beside the header

# above one
agent sexpr   # beside one
\t(act (grab 2)   # inside one
\t     (drop 1))
\t# still inside
\t(bid 1)
\t# under one
# above two

agent 7 post pinned bid=0.1
(*)(*)(*)(*)->done
# at the end
"""


def formatted(text):
    return write_population(read_population(text))


def test_a_trained_population_reads_back_exactly():
    learner, snapshot = trained(4000, "sexpr", "post"), empty("sexpr", "post")
    text = write_population(snapshot.holding(learner.population()))
    assert len(learner.population().agents) > 3
    assert read_population(text).population == learner.population()


def test_formatting_keeps_every_comment_in_order_and_is_idempotent():
    once = formatted(COMMENTED)
    assert re.findall("#.*", once) == re.findall("#.*", COMMENTED)
    assert formatted(once) == once
    first, second = read_population(once).agents
    assert (first.notes.above, first.notes.beside, second.notes.above) == (
        ("# above one",),
        "# beside one",
        ("# above two",),
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: text.replace("=", " = "),
        lambda text: text.replace("\n", "\n    "),
        lambda text: text.rstrip("\n"),
        str.upper,
    ],
)
def test_a_file_as_people_save_it_reads_the_same(save):
    clean = formatted(
        "agent 1 sexpr wealth=2.5e-07 pinned\n (act (grab 2)) (bid (if (= (look 0 h) 'a) (num-correct) 1))\n"
        "agent 2 post bid=1\n (x0 a)(x0)(y0 *)(y0) -> grab 2, done\n"
        "agent 3 production bid=2\n if look ?s 0 = empty -> drop ?s\n"
    )
    Path("saved.hayek").write_bytes(save(clean).encode())
    assert hayek.show("saved.hayek") == clean


def test_another_encoding_is_refused_with_the_line():
    Path("old.hayek").write_bytes("format 1\n# é\n".encode("latin-1"))
    with pytest.raises(hayek.HayekError, match=r"old\.hayek:2: this is not UTF-8"):
        hayek.load("old.hayek")


def test_omitted_wealth_is_the_endowment_and_omitted_or_taken_ids_are_new():
    body = "\n (act) (bid 1)\n"
    agents = read_population(
        f"progress endowment=12\nagent sexpr{body}agent 4 sexpr{body}agent 4 sexpr{body}"
    ).agents
    assert [(agent.id, agent.wealth) for agent in agents] == [(5, 12), (4, 12), (6, 12)]


def test_two_files_can_be_joined_unless_their_worlds_differ(solver):
    text, other = solver.read_text(), (EXAMPLES / "sexpr.hayek").read_text()
    assert len(read_population(text + other).agents) == 3 + len(read_population(other).agents)
    with pytest.raises(hayek.TextError, match="already gives colours another value"):
        read_population(text + text.replace("colours=3", "colours=4"))


def test_every_mistake_is_reported_at_once_with_a_caret():
    Path("bad.hayek").write_text(
        "world blocks colors=3\n"
        "agent 1 sexpr welth=3 wins=-1\n  (act (grap 1))\n  (bid)\n"
        "agent 2 pots\n  x\n"
        "agent 3 sexpr bid=2\n  (act) (bid 1)\n"
        "agent 4 post\n"
        "agent 5 post wealth=inf\n  (*)(*)(*)(q) -> dun\n"
    )
    places = [(fault.line, fault.column) for fault in hayek.check("bad.hayek")]
    assert places == [
        (1, 14),
        (2, 15),
        (2, 23),
        (3, 9),
        (4, 7),
        (5, 9),
        (7, 9),
        (9, 9),
        (10, 14),
        (11, 13),
        (11, 19),
    ]
    with pytest.raises(hayek.TextError) as caught:
        hayek.load("bad.hayek")
    assert (
        "bad.hayek:5:9: unknown language 'pots'; did you mean 'post'?\n    agent 2 pots\n            ^"
        in str(caught.value)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no population"),
        ("format 2", "reads format 1, not 2"),
        ("(act) (bid 1)", "needs a line such as `agent sexpr`"),
        ("agnet 1 sexpr", "did you mean 'agent'"),
        ("agent sexpr\n" + "(" * 300_000, "longer than the limit"),
        ("agent sexpr\n" * 100_001, "the limit is 100000"),
        ("agent sexpr " + "pinned " * 80_000, "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal(text, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        read_population(text)


def test_garbled_files_are_refused_or_play_within_bounds():
    rng, read = Random(0), 0
    like = empty("sexpr", "post", "production", compiled=False)
    words = re.findall(
        r"\w+|.|\n",
        write_population(like.with_agents(like.settings.learner.untrained(like.setup, 3, "x").agents)),
    )
    strays = ["-1", "1e400", "9" * 30, '"', "=", "#", "\0", "\x1b", "\u0663", "agent", "\n", "nan", ""]
    for _ in range(500):
        garbled = list(words)
        for _ in range(rng.randint(1, 2)):
            garbled[rng.randrange(len(garbled))] = rng.choice(rng.choice([words, strays]))
        try:
            hayek.evaluate(read_population("".join(garbled), like=like if rng.random() < 0.9 else None), 3, 2)
            read += 1
        except hayek.HayekError as error:
            assert str(error).replace("\n", "").isprintable()
    assert 20 < read < 480
