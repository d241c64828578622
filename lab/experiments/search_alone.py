"""A trained population without its plans: what the auction finds by search, given the bid."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.syntax import CONSTANT, MOVE, Node
from hayek.core.language import Language
from hayek.core.population import Agent
from hayek.core.state import RUNNING, STATUS
from hayek.core.vocabulary import Use
from hayek.core.world import World
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.stepping import Stepper

FEWEST_PLANS = 100
LONGEST_WALK = 16
TRIES = 20  # for each step of a walk


def has_bid_apart(language: Language[Any]) -> bool:
    """As for the shared edits, a program's bid is the last of its parts."""
    return language.fixed_bids or (
        isinstance(language, DerivedLanguage) and all(len(rule.slots) > 1 for rule in language.start.rules)
    )


def with_random_plans(trained: Snapshot) -> Snapshot:
    """Each plan gets the bid that won the most auctions in its language, and money for any instance."""
    rng, world = Random(f"search alone {trained.settings.training.seed}"), trained.setup.world
    wealth = max([world.top_reward(world.max_size), *(agent.wealth for agent in trained.agents)])
    agents: list[Agent] = []
    for language in trained.setup.languages:
        own = [a for a in trained.agents if a.language == language.name and not language.creates(a.program)]
        if own:
            for program, bid in _bidders(language, own, world, rng):
                agents.append(Agent(len(agents) + 1, language.name, program, wealth, bid))
    return trained.with_agents(agents)


def _bidders(
    language: Any, own: list[Agent], world: World, rng: Random
) -> Iterator[tuple[Any, float | None]]:
    """Programs, with their fixed bids. Random code seldom acts well, so walks are preferred."""
    count, wins, models = max(FEWEST_PLANS, len(own)), Counter[Any](), {}
    for agent in own:
        bid = agent.bid if language.fixed_bids else language.tree(agent.program).children[-1]
        wins[bid], models[bid] = wins[bid] + agent.wins, agent.program
    ((bid, _),) = wins.most_common(1)
    if language.fixed_bids:
        yield from ((language.random(rng), bid) for _ in range(count))
        return
    model = language.tree(models[bid])
    plans = dict.fromkeys(_plans(world, count, rng))
    trees = [tree for plan in plans if (tree := _with_plan(model, plan))]
    if not trees:
        grown = (language.tree(language.random(rng)) for _ in range(count))
        trees = [
            tree.rebuilt(*tree.children[:-1], bid) for tree in grown if tree.children[-1].kind is bid.kind
        ]
    yield from ((language.breeder.named(tree.code), None) for tree in trees)


def _plans(world: World, count: int, rng: Random) -> Iterator[tuple[Use, ...]]:
    """Each single move, and `count` walks of moves that were possible in an instance that training deals."""
    moves, stepper = world.vocabulary.moves, Stepper(world)
    yield from ((move,) for move in rng.sample(moves, min(count, len(moves))))
    for _ in range(count):
        state = world.deal(world.sizes[len(world.sizes) // 2], rng)
        walk, length = list[Use](), rng.randint(2, LONGEST_WALK)
        for move in rng.choices(moves, k=TRIES * length):
            after = state[:]
            if len(walk) < length and stepper.step(after, move)[0] and after[STATUS] == RUNNING:
                state, walk = after, [*walk, move]
        yield tuple(walk)


def _with_plan(model: Node, plan: Sequence[Use]) -> Node | None:
    """None unless the program is a list of steps and a bid, and these moves can be its steps."""
    steps = model.children[0].rule
    if (
        len(model.children) != 2
        or not steps.repeat
        or not max(1, steps.repeat.fewest) <= len(plan) <= steps.repeat.most
    ):
        return None
    rules, nodes = {rule.word: rule for rule in steps.slots[0].kind.rules if rule.name == MOVE}, []
    for move in plan:
        rule = rules.get(move.word)
        constants = [own for slot in rule.slots if (own := slot.kind.rule(CONSTANT))] if rule else []
        if not rule or len(constants) != len(move.arguments):
            return None
        nodes.append(rule(*(own(value=value) for own, value in zip(constants, move.arguments, strict=True))))
    return model.spliced(0, 1, steps(*nodes))
