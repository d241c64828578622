"""Puts a set of bids into words: as a formula over the world's senses, where one fits."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle
from math import floor, inf
from operator import itemgetter
from random import Random
from typing import NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from hayek.core.kernels.linking import link_world
from hayek.core.learner import Setup
from hayek.core.market.engine import plain_kernel
from hayek.core.market.frozen import Sale
from hayek.core.population import Agent
from hayek.core.state import MOVES, SIZE, State
from hayek.lab.study.anatomy import bid_of, text_of
from hayek.lab.study.gauges import Gauge

SIZE_NAME = "n"
LISTED, BUSIEST = 6, 12  # bids that are put into words; agents that are asked where no bid can be read off
CLOSE_FIT = 0.5  # of the variance
ROUNDING = 2e-6  # a language may round its bids to a millionth
FITTED, ASKED = 200, 60  # wins, and further states
ASKING_STEPS = 20_000  # programs are asked uncompiled

#: A bid, and the state that its plan reached.
Bid = tuple[float, State]
Column = NDArray[np.float64]


@frozen
class SharedBid:
    """Agents that compute the same bid."""

    #: As a line in the world's senses and the size n, or else as the programs write it.
    formula: str
    #: Their ids, and how many agents were looked at: all, or in a language with no separate bid the busiest.
    agents: list[int]
    among: int
    #: Of all the auctions.
    win_share: float


class Fit(NamedTuple):
    #: The share of the variance that it leaves unexplained; 0 if it is exact.
    miss: float
    names: tuple[str, ...]
    #: One for each name, and then the constant.
    factors: list[float]

    def __str__(self) -> str:
        terms = [
            f"{factor:.3g} * ".removeprefix("1 * ") + name
            for factor, name in zip(self.factors, self.names, strict=False)
        ]
        constant = round(self.factors[-1], 5)
        return " + ".join(terms + [f"{constant:.3g}"] * bool(constant)).replace("+ -", "- ")


class BidReader:
    def __init__(self, setup: Setup, senses: dict[str, Gauge], states: Sequence[State]) -> None:
        self._setup, self._gauges = setup, senses | {SIZE_NAME: itemgetter(SIZE)}
        self._call = link_world(setup.world.vocabulary)
        self._states = Random(0).sample(states, min(ASKED, len(states)))

    def rule(self, wins: Sequence[tuple[Agent, Sale]]) -> str:
        """Wins alone can mislead: a closer wins only where all is done, so its progress equals the size."""
        free = [(agent, sale) for agent, sale in wins if sale.bid < agent.wealth]
        if not free:
            return "all of the bidder's wealth"
        capped = ", up to the bidder's wealth" * (len(free) < len(wins))
        agents = list({agent.id: agent for agent, _ in free}.values())
        low, high = min(sale.bid for _, sale in free), max(sale.bid for _, sale in free)
        span = f"{low:.3g} to {high:.3g}"
        if all(agent.bid is not None or self._setup.language(agent.language).fixed_bids for agent in agents):
            return (f"always {low:.4g}" if low == high else f"fixed for each agent, from {span}") + capped

        won = [(sale.bid, sale.after) for _, sale in Random(0).sample(free, min(FITTED, len(free)))]
        asked = list(self._ask(agents))
        if asked and (whole := self._fit(won + asked)) and not whole[0].miss:
            return f"{whole[0]}{whole[1]}{capped}"
        if low == high:
            always = {bid for bid, _ in asked} == {low}
            return (f"always {low:.4g}" if always else f"{low:.4g} in these wins") + capped
        if not (found := self._fit(won)):
            return f"{span}, following no simple formula{capped}"
        fit, doubt = found
        # Rounded down, so that only an exact fit looks like one.
        text = (
            str(fit) if not fit.miss else f"about {fit} (R2 {min(99, floor(100 - 100 * fit.miss)) / 100:.2f})"
        )
        return f"{text} in these wins{doubt}{capped}"

    def shared(self, agents: Sequence[Agent], wins: Counter[int]) -> list[SharedBid]:
        """The commonest first."""
        written: defaultdict[tuple[str, bytes], list[Agent]] = defaultdict(list)
        unread = []
        for agent in agents:
            language = self._setup.language(agent.language)
            if bid := bid_of(language, agent.program):
                written[agent.language, bid.code].append(agent)
            elif wins[agent.id] and not language.fixed_bids:
                unread.append(agent)
        alike: defaultdict[str, list[Agent]] = defaultdict(list)
        for first, *rest in written.values():
            language = self._setup.language(first.language)
            if bid := bid_of(language, language.simplify(first.program)):
                alike[text_of(language, bid)] += first, *rest

        formulas: defaultdict[str, list[int]] = defaultdict(list)
        weighty = sorted(
            alike, key=lambda text: (-len(alike[text]), -sum(wins[each.id] for each in alike[text]))
        )
        for text in weighty[:LISTED]:
            formulas[self._formula(alike[text][0]) or text] += [agent.id for agent in alike[text]]
        busiest = [] if written else sorted(unread, key=lambda agent: -wins[agent.id])[:BUSIEST]
        for agent in busiest:
            formulas[self._formula(agent) or ""].append(agent.id)
        among, total = len(busiest or agents), wins.total() or 1
        found = (
            SharedBid(text, sorted(ids), among, sum(wins[each] for each in ids) / total)
            for text, ids in formulas.items()
            if text
        )
        return sorted(found, key=lambda shared: -len(shared.agents))

    def _formula(self, agent: Agent) -> str | None:
        """Only one that is exact in all the states asked, and that no other senses would give as well."""
        found = self._fit(asked) if (asked := list(self._ask([agent]))) else None
        return str(found[0]) if found and not found[0].miss and not found[1] else None

    def _ask(self, agents: list[Agent]) -> Iterator[Bid]:
        """What the programs would bid in other states, even where their plans do nothing."""
        steps = 0
        for agent, start in zip(cycle(agents), self._states):
            language, state = self._setup.language(agent.language), start[:]
            if agent.bid is None and not language.fixed_bids and steps < ASKING_STEPS:
                code = array("i", language.encode(agent.program) if language.kernel else bytes(4))
                run = language.kernel or plain_kernel(language, [agent.program])
                state[MOVES] = 1  # a language may skip the bid of a plan that has made no move
                bid, taken = run(self._call, code, 0, state)
                steps += taken
                if 0 < bid < inf:
                    yield bid, state

    def _fit(self, bids: list[Bid]) -> tuple[Fit, str] | None:
        """The best line in one gauge or two, and what to add if other gauges would serve as well."""
        values = np.array([bid for bid, _ in bids])
        columns = {
            name: np.array([gauge(state) for _, state in bids], float) for name, gauge in self._gauges.items()
        }
        columns = {name: column for name, column in columns.items() if np.ptp(column)}
        if not (columns and np.ptp(values)):
            return None
        best = _closest([_line(values, columns, (name,)) for name in columns])
        firsts = dict.fromkeys([*best.names, *columns.keys() & {SIZE_NAME}])
        pairs = [tuple(sorted((one, other), key=list(columns).index)) for one in firsts for other in columns]
        pair = _closest([_line(values, columns, names) for names in pairs])
        # A gauge that adds nothing would only lend its points to a line through too few.
        if pair.miss < best.miss / 2 and min(map(abs, pair.factors[:-1])) > ROUNDING**2:
            best = pair
        if best.miss > 1 - CLOSE_FIT:
            return None
        others = (name for name in columns if name not in best.names)
        twins = [name for name in others if _line(columns[name], columns, best.names).miss == 0]
        return best, f" ({twins[0]} moves in step with {' and '.join(best.names)} here)" if twins else ""


def _closest(fits: list[Fit]) -> Fit:
    """The first of equals."""
    return min(fits, key=lambda fit: round(fit.miss, 9))


def _line(values: Column, columns: dict[str, Column], names: tuple[str, ...]) -> Fit:
    table = np.column_stack([*(columns[name] for name in names), np.ones(len(values))])
    # A line passes through any two points, which therefore show nothing.
    if len(set(zip(*(columns[name].tolist() for name in names), strict=True))) <= len(names) + 1:
        return Fit(1.0, names, [])
    factors = np.linalg.lstsq(table, values)[0]
    errors = values - table @ factors
    exact = np.abs(errors).max() < min(ROUNDING, np.ptp(values) / 1000)
    return Fit(0.0 if exact else float(np.var(errors) / np.var(values)), names, factors.tolist())
