"""Warnings: what reads without a mistake, but does nothing, or something other than it seems to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from attrs import evolve

from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.syntax import CONSTANT, MOVE, Node, Rule
from hayek.core.errors import Fault, HayekError
from hayek.core.language import Language
from hayek.core.population import SEED, Agent
from hayek.core.vocabulary import Action, Number
from hayek.lab.populations.lines import split_setting
from hayek.lab.populations.reading import Reading, Written
from hayek.lab.populations.snapshot import Snapshot
lazy from hayek.plugins.checks.bench import Bench

DRAINED = 0.5  # of a stake. Training lets an agent live a little below it
POOR = 10  # above this, a bid that is made of senses is seldom higher on a small state

_NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*(?:e[-+]?\d+)?", re.IGNORECASE)
_known: WeakKeyDictionary[Written, list[Fault]] = WeakKeyDictionary()


def doubts(reading: Reading) -> list[Fault]:
    """It compiles nothing."""
    if not reading.empty:
        return []
    found, inspector = list(_repeated_settings(reading)), _Inspector(reading.empty)
    for entry, written, agent in reading.agents:
        if written not in _known:
            _known[written] = list(inspector.doubts(written, agent, entry.program()))
        found += [fault.below(entry.number - 1) for fault in _known[written]]
        if written.wish is not None and written.wish != agent.id:
            owner = "Seed" if written.wish == SEED else "an agent above"
            cause = f"{owner} has the id {written.wish}, so this is agent {agent.id}"
            found.append(Fault(entry.number, written.tokens[0].column or 1, cause))
    return [evolve(fault, warning=True) for fault in found]


def _repeated_settings(reading: Reading) -> Iterator[Fault]:
    """Joined files may repeat a header. Its world must then agree; of other settings, the first holds."""
    first: dict[tuple[str, ...], tuple[int, str]] = {}
    for line in reading.header:
        named = line.keyword != "progress"
        for token in line.tokens[named:] if line.keyword != "world" else ():
            with suppress(HayekError):
                key, value = split_setting(token)
                place = line.keyword, line.tokens[0].lower() * named, key
                number, earlier = first.setdefault(place, (line.number, value))
                if earlier.lower() != value.lower():
                    cause = f"this has no effect: line {number} has already given {key}={earlier}"
                    yield Fault(line.number, token.column or 1, cause)


class _Inspector:
    def __init__(self, empty: Snapshot) -> None:
        self._empty, self._bench = empty, cache(self._new_bench)

    def doubts(self, written: Written, agent: Agent, text: str) -> Iterator[Fault]:
        """Lines count from the agent's own."""
        language = self._empty.setup.language(agent.language)
        columns = {split_setting(token)[0]: token.column or 1 for token in written.settings}
        if agent.newborn and not (agent.born or agent.stake):
            yield Fault(1, columns["newborn"], "a newborn bids only in training; remove this for it to play")
        if agent.newborn or not isinstance(language, Language) or language.creates(agent.program):
            return
        if isinstance(language, DerivedLanguage):
            yield from (fault.below(1) for fault in _idle_code(language, agent.program, text))
        if not self._empty.is_economy:
            return
        purse = f"its wealth, {agent.wealth:g}" + ("" if "wealth" in columns else " unless you give wealth=")
        if agent.wealth < DRAINED * agent.stake and not agent.pinned:
            cause = f"its wealth is far below its stake, {agent.stake:g}, so training will remove it"
            yield Fault(1, columns.get("wealth") or columns["stake"], cause)
        if not language.fixed_bids:
            yield from (fault.below(1) for fault in self._computed_bid(agent, text, purse))
        elif agent.bid is None:
            cause = f"a {language.name} agent with no bid= bids 0 until training prices it; give it a bid"
            yield Fault(1, written.language.column or 1, cause)
        elif agent.bid > agent.wealth:
            yield Fault(1, columns["bid"], f"the bid of {agent.bid:g} is cut down to {purse}")

    def _computed_bid(self, agent: Agent, text: str, purse: str) -> Iterator[Fault]:
        """Running it uncompiled is slow, so it must be poor, or hold a number above its wealth."""
        large = next((each for each in _NUMBER.finditer(text) if float(each[0]) > agent.wealth), None)
        if large or agent.wealth < (DRAINED * agent.stake or min(self._empty.default_wealth, POOR)):
            bench, offset = self._bench(agent.language), large.start() if large else _indent(text)
            for state in bench.states:
                if (bid := bench.run(agent.program, state).bid or 0) > agent.wealth:
                    yield Fault.at(text, offset, f"a bid of {bid:g} is cut down to {purse}")
                    return

    def _new_bench(self, name: str) -> Bench:
        setup = self._empty.setup
        own = setup.language(name)
        language = type(own)(own.vocabulary, own.options)
        language.compiled = False
        return Bench(setup.world, language)


def _idle_code(language: DerivedLanguage, program: Any, text: str) -> Iterator[Fault]:
    tree = language.tree(program)
    if _has_moves(language.syntax.rules) and not _has_moves(tree.rules()):
        yield Fault.at(text, _indent(text), "this program has no action, so it can never win")
    variables = language.syntax.variables
    written = sum(len(re.findall(rf"(?<!\w)(?:{own})", text, re.IGNORECASE)) for own in variables.values())
    lost = written and written > sum(node.name in variables for node in tree.walk())
    if lost or any(_odd_arguments(tree)):
        with suppress(HayekError):  # its own `parse` may take more than its grammar does
            placed = language.recogniser(text).placed(text)
            yield from _lone_variables(language, placed, tree, text)
            tree = placed
        yield from (Fault.at(text, node.offset, cause) for node, cause in _odd_arguments(tree))


def _lone_variables(language: DerivedLanguage, placed: Node, tree: Node, text: str) -> Iterator[Fault]:
    """A language may read a variable that stands alone as a wildcard, which hides a slip in its name."""
    if placed.size != tree.size:
        return
    for written, read in zip(placed.walk(), tree.walk(), strict=True):
        if written.name in language.syntax.variables and read.name != written.name:
            name = language.lexicon.write(written)
            yield Fault.at(text, written.offset, f"{name} comes only once here, so it stands for anything")


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _has_moves(rules: list[Rule]) -> bool:
    """A language whose grammar has none acts in some way of its own."""
    return any(rule.name == MOVE for rule in rules)


def _odd_arguments(tree: Node) -> Iterator[tuple[Node, str]]:
    """A sense may well be asked past its usual range, as for a high block."""
    for node in tree.walk():
        if word := node.rule.word:
            for kind, argument in zip(word.takes, node.children, strict=False):
                if argument.name != CONSTANT or not isinstance(kind, Number):
                    continue
                if isinstance(word, Action) and int(argument.value) not in kind.values:
                    cause = f"{word.name} takes {kind.low} to {kind.high}, so with {argument.value:g}"
                    yield argument, f"{cause} it may do nothing"
                elif argument.value % 1:
                    yield (
                        argument,
                        f"{word.name} takes whole numbers, so this counts as {int(argument.value)}",
                    )
