"""`hayek lsp`, through the protocol."""

from pathlib import Path
from random import Random

import pytest
import reflex
from editor import CURSOR, started
from lsprotocol import types as lsp
from samples import EXAMPLES, LANGUAGES, WORLDS, empty
from shell import fake_package

import hayek
from hayek.lab.editor.completing import complete
from hayek.lab.editor.describing import hover
from hayek.lab.editor.document import Document
from hayek.lab.editor.glossary import Role
from hayek.lab.editor.highlighting import spans

AT = CURSOR
TAXI = "dropoff east north pickup south west"


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    """Its process has a plugin that is no derived language and that prints. It cannot import numba."""
    folder = tmp_path_factory.mktemp("site")
    fake_package(folder, "hayek-reflex", f"{Path(reflex.__file__).read_text()}\nprint('hello', flush=True)")
    (folder / "numba.py").write_text("raise ImportError('an editor must not wait for the compiler')")
    with started(PYTHONPATH=folder) as own:
        yield own


def test_mistakes_and_warnings_follow_the_typing(editor):
    good = "agent 1 sexpr\n  (act (grab 2) (drop 1))\n  (bid 1)\n"
    assert editor.open(good).diagnostics() == []
    editor.change(good.replace("grab", "gra"))
    assert editor.change(good.replace("grab", "grap")).diagnostics() == [
        (2, "grap", "Error", "unknown word 'grap'; did you mean 'grab'?")
    ]
    moved = "agent post\n (*)(*)(*)(* -> done\n\n" + good.replace("drop 1", "drop 4")
    assert [own[:3] for own in editor.change(moved).diagnostics()] == [(2, "(", "Error"), (5, "4", "Warning")]
    assert editor.change(f"world rubik\n{good}").diagnostics()[0][:3] == (3, "grab", "Error")
    assert editor.change(good).diagnostics() == []


def test_a_bid_is_tried_in_a_planning_world_without_compiling(editor):
    ((line, word, severity, message),) = editor.open(
        "world pddl\nagent relational\n (walk ?a ?b)\n bid 500 flat"
    ).diagnostics()
    assert (line, word, severity) == (4, "500", "Warning")
    assert "cut down" in message


def test_a_world_that_cannot_be_made_is_marked_on_its_own_line(editor):
    ((line, *_, message),) = editor.open("# mine\n\nworld gymnasium id=Taxxi-v4").diagnostics()
    assert (line, message) == (3, "unknown Gymnasium id 'Taxxi-v4'; did you mean 'Taxi-v4'?")


def test_closing_a_file_clears_its_diagnostics(editor):
    assert editor.open("agent sexpr\n").diagnostics()
    editor.tell("text_document_did_close", lsp.DidCloseTextDocumentParams(editor.file))
    assert not editor.wait(editor.published.get).diagnostics


def test_places_hold_with_windows_line_ends_a_byte_order_mark_and_wide_characters(editor):
    editor.open(
        '\ufeffworld blocks a="\U0001f600" colors=3\r\n'
        "agent sexpr # \U0001f600\r\n (act (grap 1)) (bid 1)\r\n"
    )
    assert [own[:2] for own in editor.diagnostics()][1:] == [(1, "colors=3"), (3, "grap")]
    assert editor.colours().items() >= {"colors": "parameter", "# \U0001f600": "comment"}.items()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"agent sexpr\n (act ({AT}))\n (bid 1)", "R do done drop grab if"),
        (f"agent sexpr\n (act (grab 1)) # note\n (bid ({AT}", "* + - / R for h if num-correct"),
        (f"agent sexpr\n (act (grab {AT}", "1 2 3 h n num-correct"),
        (f"agent sexpr\n (act (if (= (look 0 0) '{AT}", "'a 'b 'c 'empty look"),
        (f"world blocks colours=2\nagent post\n (x7 {AT}", "* ? a b x0 x1 x7 y0 y1"),
        (f"agent post\n (*)(*)(*)(*) -> gr{AT}", "done drop grab"),
        (f"world blocks top_senses=true\nagent production\n if {AT}", "* hand look num-correct top"),
        (f"world rubik model=A\nagent production\n if * -> {AT}", "done front x y"),
        (f"agent sexpr\n (act ) ) ({AT}", "done drop grab look num-correct"),
        (f"agent reflex\n {AT}", "do when"),
        (f"agent reflex\n do grab {AT}", "1 2 3"),
        (f"agent reflex\n do grab 1, {AT}", "done drop grab look num-correct"),
        (f"world pddl\nagent relational\n ({AT}", "light walk"),
        (f"world pddl\nagent relational\n (walk ?from {AT}", "?to"),
        (f"world pddl\nagent relational\n (walk ?a ?b) if not ({AT}", "= at beside lit object"),
        (f"world gymnasium id=Taxi-v4\nagent post\n (*)(*)(*)(*) -> take {AT}", TAXI),
        (f"agent sexpr # ({AT}", ""),
        (f"ag{AT}", "agent format language learner progress world"),
        (f"learner economy ties=oldest revisits={AT}", "false true"),
        (f"progress level=3 {AT}", "endowment= scene="),
    ],
)
def test_completion_offers_what_fits_there(editor, text, expected):
    assert sorted(editor.open(text).completions()) == expected.split()


def test_completion_knows_plugins_and_settings_and_replaces_the_word_begun(editor):
    assert {"reflex", "sexpr"} <= editor.open(f"agent 7 {AT}").completions().keys()
    assert {"blocks", "rubik"} <= editor.open(f"world {AT}").completions().keys()
    assert "colours" in editor.open(f"world blocks {AT}").completions()["colours="].documentation.value
    assert "bid=" in editor.open(f"agent post {AT}\n x").completions()
    assert editor.open(f"agent sexpr {AT}\n x").completions().keys() & {"bid=", "pinned"} == {"pinned"}
    item = editor.open(f"agent sexpr\n (act) (bid (num-c{AT}))").completions()["num-correct"]
    assert editor.covered(item.text_edit.range) == "num-c"


FAMILY = """\
agent 1 post bid=3
 (* *)(*)(*)(*) -> done, grab 1
agent 2 post bid=5 born=9 parent=1
 (*)(*)(*)(*) -> grab 2
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"agent sexpr\n (act (gr{AT}ab 1)", ["grab <1 to 3>", "An action"]),
        (f"agent sexpr\n (act) (bid (if (= ({AT}look", ["look <0 to 3> <0 to 7>: colour", "empty, a, b, c"]),
        (f"agent sexpr\n (act) (bid ({AT}for true))", ["number: (for bool)"]),
        (f"agent reflex\n do {AT}done", ["It ends the instance"]),
        (f"agent reflex\n {AT}when", ['"when"i test']),
        (f"world pddl\nagent relational\n ({AT}walk", ["(walk ?from - object", "needs (at ?from), (beside"]),
        (f"world pddl\nagent relational\n (light ?a) if ({AT}beside", ["A fact that never changes"]),
        (f"agent relational\n ({AT}grab", ["(grab ?stack - stack ?colour - colour)"]),
        (f"agent relational\n (done) if (at {AT}stack1", ["An object of the type stack"]),
        (f"world rubik\nagent sexpr\n (act (turn {AT}'R) (turn R", ["R', "]),
        (f"world blocks {AT}colours=4", ["How many colours"]),
        (f"agent post {AT}wealth=1", ["No bid can be higher"]),
        (
            AT + FAMILY,
            ["bid 3 (rank 2 of 2)", "offspring here: 2", "Simplified", "(*) (*) (*) (*) -> done\n"],
        ),
        (FAMILY.replace("parent=", f"parent={AT}"), ["**agent 1**", "-> done, grab 1"]),
    ],
)
def test_hover(editor, text, expected):
    found = editor.open(text).hover()
    assert all(part in found for part in expected), found


def test_an_id_leads_to_its_agent_and_the_outline_lists_all(editor):
    editor.open("# closes\n" + FAMILY.replace("parent=", f"parent={AT}"))
    place = editor.ask("text_document_definition", lsp.DefinitionParams(editor.file, editor.cursor))
    outline = editor.ask("text_document_document_symbol", lsp.DocumentSymbolParams(editor.file))
    assert place.range.start.line == 1
    assert [(own.name, own.detail) for own in outline] == [("agent 1", "closes"), ("agent 2", "post")]


def test_highlighting_comes_from_each_grammar_and_survives_a_mistake(editor):
    editor.open(
        "agent 1 sexpr wealth=2.5  # mine\n (act (grab 2) (( (if (< h (num-correct)) 'a\n"
        "agent post\n (x0 b) ->drop\nagent reflex\n when look 0 0 is c"
    )
    assert editor.colours() == {
        **dict.fromkeys(["agent", "act", "if", "h", "when", "is"], "keyword"),
        **dict.fromkeys(["sexpr", "post", "reflex"], "type"),
        **dict.fromkeys(["0", "1", "2", "2.5"], "number"),
        **dict.fromkeys(["grab", "drop"], "function"),
        **dict.fromkeys(["num-correct", "look"], "property"),
        **dict.fromkeys(["'a", "b", "c"], "enumMember"),
        **dict.fromkeys(["<", "->"], "operator"),
        "wealth": "parameter",
        "# mine": "comment",
        "x0": "variable",
    }


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text,
        lambda text: text.replace("\n  (*) (* ?)", " (*)\n(* ?)").replace("bid=1 ", "bid=1\n"),
        lambda text: text.rstrip(),
        lambda text: text + "\n\n",
        lambda text: text + "agent reflex\ndo   done # mine",
        lambda text: text[text.index("# The closer") :],
    ],
)
def test_formatting_is_that_of_fmt(editor, spoil):
    text = spoil(hayek.show(EXAMPLES / "hand-written.hayek"))
    Path("mine.hayek").write_text(text)
    hayek.fmt("mine.hayek")
    assert editor.open(text).formatted() == Path("mine.hayek").read_text()


def test_a_file_with_a_mistake_is_not_formatted(editor):
    assert editor.open("agent   sexpr\n (act").formatted() is None


def sample(world, language):
    """A file of random agents."""
    snapshot = empty(language, world=world, compiled=False)
    own, rng = snapshot.setup.languages[0], Random(0)
    bid = 1.0 if own.fixed_bids else None
    return hayek.show(
        snapshot.with_agents(hayek.Agent(n, language, own.random(rng), 1e9, bid) for n in (1, 2, 3))
    )


PAIRS = [(world, "relational" if world == "pddl" else "sexpr") for world in WORLDS]
PAIRS += [("blocks", own) for own in LANGUAGES if own != "sexpr"]
PAIRS += [(world, own) for world in ("ant", "gymnasium", "hanoi") for own in ("post", "production")]


@pytest.mark.parametrize(("world", "language"), PAIRS)
def test_every_word_of_a_random_program_is_coloured_described_and_offered(world, language):
    document, words = Document(sample(world, language)), 0
    assert [fault for fault in document.faults() if not fault.warning] == []
    for line in (number for number, own in enumerate(document.lines) if own.startswith(" ")):
        rest = document.lines[line]
        for start, stop, role in spans(document, line):
            word, rest = rest[start:stop], rest[:start] + " " * (stop - start) + rest[stop:]
            if role not in (Role.NUMBER, Role.VARIABLE) and word[0].isalpha():
                assert word in [offer.text for offer in complete(document, line, start)[1]], document.lines[
                    line
                ]
                assert hover(document, line, start), word
                words += 1
        assert not any(map(str.isalnum, rest)), rest
    assert words


def test_garbled_files_get_answers_and_the_same_faults_as_when_read_afresh():
    rng, document = Random(0), None
    text = "world blocks colours=3\nprogress level=2\n" + "".join(
        sample("blocks", language).partition("\n\n")[2] for language in ("sexpr", "post", "reflex")
    )
    for _ in range(150):
        at = rng.randrange(len(text))
        garbled = (
            text[:at]
            + rng.choice(["", "(", ")", "\n", "#", "=", '"', " agent ", "\nworld", "\0"])
            + text[at + rng.randrange(4) :]
        )
        document = Document(garbled, earlier=document)
        line = garbled.count("\n", 0, at)
        for column in range(0, len(document.lines[line]) + 1, 3):
            complete(document, line, column)
            hover(document, line, column)
        if rng.random() < 0.1:
            assert document.faults() == Document(garbled).faults()
