"""What a grammar and its meanings give, and how their mistakes are told."""

import importlib
import sys
from itertools import count
from pathlib import Path
from random import Random
from textwrap import dedent

import attrs
import pytest
from samples import bench, evolved, faults, outcome

import hayek
from hayek.core.derived.mutation import LIBRARY

NUMBERS = count()
INSTANCE = "(abca)(ab)(ca)()"
ADD = "def add(left, right):\n    return left() + right()\n"


def written(grammar, meanings="", members=""):
    """A language in a file of its own, as an author has it. The grammar's first line is the file's fourth."""
    name = f"tongue{next(NUMBERS)}"
    Path(f"{name}.py").write_text(
        f"import hayek\nclass Mine(hayek.DerivedLanguage):\n"
        f'    grammar = r"""\n{dedent(grammar).strip()}\n"""\n'
        f'    name = "mine"\n    {members}\n{dedent(meanings)}'
    )
    sys.path.insert(0, str(Path.cwd()))
    importlib.invalidate_caches()
    language = hayek.register(importlib.import_module(name).Mine)
    sys.path.pop(0)
    return language


@pytest.mark.parametrize(
    ("grammar", "meanings", "line", "cause"),
    [
        ('start: MOVE value\nvalue: "(" value "+" value ")" -> add', ADD, 5, "a value can never end"),
        ("start: step\nstep: MOVE | vaule\nvalue: CONSTANT", "", 5, "did you mean 'value'"),
        ("start: MOVE\n  | NAME\nNAME: /[a-z]+/", "", 6, "cannot be generated from"),
        ("start: MOVE\n  | /[0-9]+/", "", 5, "cannot be generated from"),
        ("start: MOVE\n  | NUMBER\n%import common.NUMBER", "", 5, "unknown rule or terminal 'NUMBER'"),
        ('start: MOVE\n  | "twice" MOVE MOVE -> twice', "", 5, "write `def twice(move, move)`"),
        ('start: value\nvalue: CONSTANT\n  | value "+" value -> add', ADD, 6, "could be read in two ways"),
        ("start: MOVE\n  | ) (", "", 5, "not Lark's syntax"),
        ('start: "(" MOVE "+" MOVE ")" -> add', "def add(left):\n    return 0", 8, "2 parts"),
        (
            "start: MOVE MOVE",
            "def start(a, b):\n    return {'no': a()}['no'].real.imag.x",
            9,
            "cannot compile",
        ),
        ("start: MOVE MOVE", "def start(a, b):\n    return a", 8, "must return a number"),
        ("start: MOVE MOVE", "def start(a, b):\n    return a + b", 9, "cannot compile"),
    ],
)
def test_an_authors_mistake_has_its_file_and_line(grammar, meanings, line, cause):
    language = written(grammar, meanings)
    with pytest.raises(hayek.HayekError) as caught:
        hayek.train(language=language, instances=1)
    assert f"{language.__module__}.py:{line}:" in str(caught.value)
    assert cause in str(caught.value)


def test_a_misspelt_weight_is_refused():
    with pytest.raises(hayek.HayekError, match="did you mean 'step'"):
        hayek.train(language=written("start: step\nstep: MOVE", members='weights = {"stpe": 2}'), instances=1)


FEATURES = """
    start: "[" [step ("," step)*] "]" "bid" sum ("or" sum)?
    step: MOVE{sum}
        | "let" NAME "=" sum          -> bind
        | "repeat" sum "times"? step  -> repeat
        | "when" TEST step            -> when
    sum: atom | sum "+" atom -> add
    atom: CONSTANT | READING | NAME -> recall | "(" sum "/" atom ")" -> divide | "<" SYMBOL ">"
    NAME: /v[0-9]+|@\\w+/
"""
MEANINGS = f"""
def start(steps, bid, otherwise):
    steps()
    return bid() or otherwise()
def bind(run, name, value):
    run.set(name(), value())
def recall(run, name):
    return run.get(name())
def repeat(times, step):
    for _ in range(int(min(times(), 1e9))):
        step()
def when(test, step):
    return step() if test() else 0
def divide(top, bottom):
    return top() / bottom()
{ADD}"""


@pytest.mark.parametrize(
    ("text", "bid", "end"),
    [
        ("[grab 1 + 1, drop 3] bid num-correct + 1", 3, "(abca)(ab)(c)(a)"),
        ("[let @far = 3, let v7 = 2, grab v7, drop @far] bid v7 + @far + v1", 5, "(abca)(ab)(c)(a)"),
        ("[REPEAT 2 grab 2, when look 2 0 = c drop 1] bid 0 or <c>", 2, "(abca)(aba)(c)()"),
        ("[grab 2] bid (1 / 0)", None, None),
        ("[grab 2, repeat 1e9 times repeat 1e9 times grab 2] bid 1", None, None),
        ("[] bid 1", None, None),
    ],
)
def test_lists_options_variables_and_limits(text, bid, end):
    written(FEATURES, MEANINGS, 'variables = {"NAME": "v{}"}')
    found = outcome("mine", text, INSTANCE)
    assert found[0] == bid
    assert bid is None or found[1] == end
    language = bench("mine").language
    assert language.format(language.parse(text)) == text.replace("REPEAT 2", "repeat 2 times").replace(
        "1e9", "1000000000"
    ).replace("<c>", "< c >")


def test_a_language_with_every_feature_conforms_and_has_creators():
    language = written(FEATURES, MEANINGS, 'variables = {"NAME": "v{}"}')
    hayek.check_language(language, "blocks").require()
    own = bench("mine").language
    creator, model = (
        own.parse("(modify:step grab $1:sum => drop $1:sum)"),
        own.parse("[done, grab 1 + v0] bid 1"),
    )
    assert own.format(own.create(creator, Random(0), lambda: model)) == "[done, drop 1 + v0] bid 1"


def children(edit, parent, donor=None, language="guards", world="blocks", count=1500):
    usual = bench(language).language
    weights = {name: float(name == edit) for name in usual.edits if hasattr(usual.options, name)}
    own, rng = bench(language, world, **weights, mutate_again=0).language, Random(0)
    first, second = own.parse(parent), own.parse(donor or parent)
    made = {own.mutate(first, rng, lambda: second) for _ in range(count)}
    assert own.last_edits in (0, 1 << LIBRARY.index(edit))
    return {" ".join(own.format(child).split()) for child in made}


@pytest.mark.parametrize(
    ("edit", "parent", "wanted"),
    [
        ("regrow", "grab 1 bid 1", {"grab 3 bid 1", "done bid 1", "grab 1 bid num-correct"}),
        ("wrap", "done bid 7", {"done bid (7 + num-correct)", "done bid (2 * 7)"}),
        ("hoist", "done bid (1 + (2 * 3))", {"done bid 1", "done bid (2 * 3)", "done bid (1 + 3)"}),
        ("graft", "done bid 1", {"drop 2 bid 1", "done bid 9"}),
        ("swap_tree", "done bid 1", {"grab 1 drop 2 bid 1", "done bid (9 + 8)"}),
        ("nudge", "done bid 1", {"done bid 1.25", "done bid 0.5"}),
        ("insert", "done bid 1", {"grab 1 done bid 1", "done drop 3 bid 1"}),
        ("delete", "grab 3 done bid 1", {"grab 3 bid 1", "done bid 1"}),
        (
            "splice",
            "grab 3 done bid 1",
            {"grab 3 grab 3 done bid 1", "done grab 3 bid 1", "grab 3 drop 2 bid 1"},
        ),
    ],
)
def test_an_edit(edit, parent, wanted):
    assert wanted <= children(edit, parent, "grab 1 drop 2 bid (9 + 8)")


def test_inverses_make_conjugates_and_commutators():
    made = children("invert", "turn R turn U bid 1", "turn F bid 1", world="rubik")
    wanted = ["U' R'", "R U F", "F R U F'", "R U F U' R' F'"]
    assert {" ".join(f"turn {twist}" for twist in each.split()) + " bid 1" for each in wanted} <= made


def test_a_link_puts_one_variable_in_two_places():
    made = children("link", "(a) (*) (?) () -> done", language="post")
    assert {"(x0) (x0) (?) () -> done", "(y0) (*) (y0) () -> done"} <= made


def test_a_languages_own_edit_has_a_weight_and_is_counted():
    @attrs.frozen
    class Options(hayek.TreeOptions):
        backwards: float = hayek.edit(1, "reverses a plan")

    class Reversing(type(bench("guards").language)):
        name = "reversing"

        def backwards(self, part, rng, donor):
            return part.rebuilt(*part.children[::-1]) if part.rule.repeat else None

    Reversing.Options = Options
    edits = {row["edit"]: row for row in hayek.train(language=Reversing, instances=4000).edits}
    assert edits["backwards"]["children"] > edits["backwards"]["survivors"] > 0
    without = hayek.train(language=Reversing, instances=4000, settings={"backwards": 0}).edits
    assert {row["edit"] for row in without} == set(edits) - {"backwards"}


def test_joining_and_pruning_come_ready():
    language = bench("guards").language
    one, other = language.parse("grab 1 bid 1"), language.parse("if num-correct = 0 (drop 2) bid (2 + 3)")
    joined = language.join([one, other])
    assert language.format(joined) == "grab 1 if num-correct = 0 (drop 2) bid (2 + 3)"
    assert {"grab 1 bid (2 + 3)", "grab 1 if num-correct = 0 (drop 2) bid 3"} <= set(
        map(language.format, language.parts(joined))
    )


def test_every_mistake_in_a_program_has_its_place():
    found = faults("guards", "grap 1\ndrop 7 if look 0 0 = d (done) bid (1 +")
    wanted = [
        (1, 1, "did you mean 'grab'"),
        (2, 6, "from 1 to 3"),
        (2, 22, "unknown colour"),
        (2, 39, "ends too soon"),
    ]
    assert [fault[:2] for fault in found] == [fault[:2] for fault in wanted]
    assert all(cause in fault[2] for fault, (*_, cause) in zip(found, wanted, strict=True))


@pytest.mark.parametrize("language", ["sexpr", "post", "production", "guards"])
def test_edits_are_the_same_compiled_or_not(language):
    compiled, plain = (bench(language, "rushhour", compiled=flag) for flag in (True, False))
    assert evolved(compiled, 200) == evolved(plain, 200)
