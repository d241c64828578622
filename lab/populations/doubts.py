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
        if not language.fixed_bids:
            yield from (fault.below(1) for fault in self._computed_bid(agent, text, purse))
        elif agent.bid is None:
            cause = f"a {language.name} agent with no bid= bids 0 until training prices it; give it a bid"
            yield Fault(1, written.language.column or 1, cause)
        elif agent.bid > agent.wealth:
            yield Fault(1, columns["bid"], f"the bid of {agent.bid:g} is cut down to {purse}")

    def _computed_bid(self, agent: Agent, text: str, purse: str) -> Iterator[Fault]:
        """Only a program that holds a number above its wealth is run, since running it uncompiled is slow."""
        if large := next((each for each in _NUMBER.finditer(text) if float(each[0]) > agent.wealth), None):
            bench = self._bench(agent.language)
            for state in bench.states:
                if (bid := bench.run(agent.program, state).bid or 0) > agent.wealth:
                    yield Fault.at(text, large.start(), f"a bid of {bid:g} is cut down to {purse}")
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
        yield Fault.at(
            text, len(text) - len(text.lstrip()), "this program has no action, so it can never win"
        )
    if any(_odd_arguments(tree)):
        with suppress(HayekError):  # its own `parse` may take more than its grammar does
            tree = language.recogniser(text).placed(text)
        yield from (Fault.at(text, node.offset, cause) for node, cause in _odd_arguments(tree))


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
