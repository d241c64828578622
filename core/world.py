"""The World contract."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, wraps
from itertools import islice
from random import Random
from typing import Any, Self

from hayek.core.chance import LUCK_BITS, actions_throw, throws
from hayek.core.course import Course
from hayek.core.drawing import label, picture, tile
from hayek.core.errors import Faults, HayekError, TextError
from hayek.core.plugin import Plugin
from hayek.core.state import DICE, HEADER, SOLVED, STATUS, State
from hayek.core.vocabulary import Primitive, Use, Vocabulary

SAMPLED_SIZE = 100  # the sizes in one sample add up to about this
LUCK = re.compile(r"# luck ([0-9]{1,10})\s*$")
COMPARED = 2000  # held-out instances, to tell whether two settings hold out the same


class World(Plugin, ABC):
    """A family of problems. Only `name`, `vocabulary` and `deal` have no default."""

    vocabulary: Vocabulary
    #: The sizes, ascending, on which populations are validated and evaluated.
    sizes: tuple[int, ...] = (1, 2, 3, 5, 8)
    #: The largest instance that may be dealt or read.
    max_size: int = 1000
    #: Whether evaluation plays the very instances that training does, as when too few exist to hold any out.
    trained_on: bool = False
    #: What a reader of `eval` must know about its instances.
    caveat: str = ""
    #: The language to use when none is named, if not the usual one.
    language: str = ""
    #: The CPU seconds after which `solve` gives an instance up, where its own limits may be far off.
    seconds: float | None = None
    #: How many times as long a step of validation takes as one of training. It spaces validations out.
    validation_cost: int = 1
    #: For readers: what the marks in `svg` mean, and what its points are.
    key: str = ""
    points: str = "points"
    #: For a world that is solved step by step: what is to be done at each `stage`.
    stages: tuple[str, ...] = ()

    #: The world's own move, a kernel set in `__init__`. It follows each real plan, never a simulated one.
    tick: Primitive | None = None
    #: A kernel set in `__init__`, which makes an instance a fresh one of the same size. It speeds training.
    redeal: Primitive | None = None

    def __init__(self, options: Any = None) -> None:
        self.options = self.Options() if options is None else options

    def __init_subclass__(cls) -> None:
        """No author need remember to deal luck. With the same each time, a learner could memorise it."""
        super().__init_subclass__()
        for name, adding in ("deal", _one_lucky), ("deal_held_out", _all_lucky), ("sample", _listed_lucky):
            if callable(own := vars(cls).get(name)):
                setattr(cls, name, wraps(own)(adding(own)))

    @cached_property
    def has_chance(self) -> bool:
        """Whether an action or the world's own move throws dice."""
        return actions_throw(self.vocabulary) or throws(self.tick)

    @cached_property
    def revisits(self) -> bool:
        """Whether coming back to a state is ordinary play, so that no rule may forbid it."""
        return self.has_chance

    def with_luck(self, instance: State, rng: Random) -> State:
        """The instance with fresh dice, if the world throws any."""
        if self.has_chance:
            instance = instance[:]
            instance[DICE] = rng.getrandbits(LUCK_BITS)
        return instance

    @abstractmethod
    def deal(self, size: int, rng: Random) -> State:
        """A random instance, built with `new_state`. Size 1 should fall to luck: learning starts there."""

    def deal_held_out(self, size: int, rng: Random) -> Iterator[State]:
        """Evaluation's instances, without end. A world with a fixed stock keeps these out of `deal`."""
        while True:
            yield self.deal(size, rng)

    @property
    def has_stock(self) -> bool:
        """Whether `deal` draws on a fixed stock, so that a figure on its instances is a trained-on one."""
        return self.trained_on or type(self).deal_held_out is not World.deal_held_out

    def is_unseen_after(self, earlier: Self) -> bool:
        """Whether its held-out instances are new to a population that was trained under `earlier` options.

        That one may have had others before, so by default they must all have been held out there too.
        """

        def held_out(world: World) -> set[Hashable]:
            instances = world.deal_held_out(min(self.sizes[-1], earlier.sizes[-1]), Random(0))
            return set(map(world.identify, islice(instances, COMPARED)))

        return not earlier.trained_on and held_out(self) <= held_out(earlier)

    def identify(self, instance: State) -> Hashable:
        """Equal for two deals of the same instance."""
        return instance.tobytes()

    def course(self, level: int) -> Course | None:
        """How training deals instances, from `level` on. None means by size."""
        return None

    def sample(self, size: int, rng: Random) -> list[State]:
        """The instances of one size in one round of validation."""
        return [self.deal(size, rng) for _ in range(min(10, max(1, SAMPLED_SIZE // size)))]

    def scene(self, end: State) -> tuple[int, ...]:
        """What lasts from this finished instance into the next, as whole numbers from 0 up."""
        return ()

    def staged(self, instance: State, scene: tuple[int, ...]) -> State:
        """A copy of `instance` that goes on from `scene`."""
        return instance

    def worth(self, state: State) -> float:
        """The money that one of this instance's points is worth."""
        return 1.0

    def top_reward(self, size: int) -> float:
        """The most that an instance of this size can pay."""
        return float(size)

    def measure(self, state: State) -> dict[str, float]:
        """Named figures for a finished instance. Validation ranks by the first, which runs from 0 to 1."""
        return {"solved": float(state[STATUS] == SOLVED)}

    def score(self, state: State) -> float:
        return next(iter(self.measure(state).values()))

    def read(self, line: str) -> State:
        """An instance as users write it. Raises HayekError if it is malformed or impossible."""
        raise HayekError(f"the {self.name} world cannot read instances: it has no `read` method")

    def read_all(self, text: str, source: str) -> list[State]:
        """A file's instances, one a line. Blank lines and lines that begin with # are skipped."""
        instances, faults, rng = [], Faults(), Random("luck")
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                with faults.at(number):
                    luck = LUCK.search(line) if self.has_chance else None
                    instances.append(self.with_luck(self.read(line[: luck and luck.start()].strip()), rng))
                    if luck:
                        instances[-1][DICE] = int(luck[1]) % 2**LUCK_BITS
        if faults:
            raise TextError(faults, text, source)
        return instances

    def write_instances(self, instances: Sequence[State]) -> str:
        """A file that `read_all` reads back, with the same dice."""
        lucks = (f"  # luck {instance[DICE]}" * self.has_chance for instance in instances)
        return "".join(f"{self.write(each)}{luck}\n" for each, luck in zip(instances, lucks, strict=True))

    def needs_no_moves(self, instance: State) -> bool:
        """Whether a user's instance is solved as it stands, so that `solve` leaves it alone."""
        return False

    def write(self, state: State) -> str:
        """A state on one line."""
        if self.vocabulary.text is None:
            return " ".join(map(str, state[HEADER:]))
        gap = " " if any(len(symbol) > 1 for symbol in self.vocabulary.text.alphabet) else ""
        return "".join(f"({gap.join(group)})" for group in self.groups(state))

    def title(self, state: State) -> str:
        """What `solve` calls an instance."""
        return self.write(state)

    def open_goals(self, state: State) -> list[str]:
        """What is yet to be done, if the world can list it."""
        return []

    def write_plan(self, start: State, actions: Sequence[str]) -> str:
        """A solution as a file. A world that can check it by other means raises HayekError for a bad one."""
        return "".join(f"{action}\n" for action in actions)

    def write_move(self, move: Use) -> str:
        return str(move)

    def write_moves(self, start: State, moves: Sequence[Use]) -> list[str]:
        """For a world in which what a move is called depends on the state."""
        return [self.write_move(move) for move in moves]

    def stage(self, state: State) -> int:
        """A place in `stages`."""
        return 0

    def write_change(self, before: State, after: State) -> str:
        """What a plan changed, in a few words, where its moves do not show that."""
        return ""

    def draw(self, state: State) -> str:
        """A state for the terminal."""
        return self.write(state)

    def svg(self, state: State) -> str:
        """A state for reports and notebooks: by default, a row of tiles for each group of the text."""
        groups, text = self.groups(state), self.vocabulary.text
        if text is None:
            line = self.write(state)
            return picture(1 + len(line) / 3, 1, [label(0.5 + len(line) / 6, 0, line)])
        shapes = [label(0.5, row, str(row)) for row in range(len(groups))]
        for row, group in enumerate(groups):
            shapes += [tile(1 + at, row, name, text.alphabet.index(name)) for at, name in enumerate(group)]
        return picture(1 + max(map(len, groups)), len(groups), shapes)

    def legend(self) -> str:
        """What the marks in `svg` mean."""
        if self.key or type(self).svg is not World.svg:
            return self.key or "The state, as the world draws it."
        if self.vocabulary.text is None:
            return "The state, as the world writes it."
        return "Each row is one group of the world's text, and each tile is one symbol."

    def groups(self, state: State) -> list[list[str]]:
        """The text view of a state; empty if the world has none."""
        text = self.vocabulary.text
        if text is None:
            return []
        return [
            [text.alphabet[text.symbol(state, group, place)] for place in range(text.length(state, group))]
            for group in range(text.groups)
        ]


Dealing = Callable[[World, int, Random], Any]


def _one_lucky(deal: Dealing) -> Dealing:
    return lambda self, size, rng: self.with_luck(deal(self, size, rng), rng)


def _all_lucky(deal: Dealing) -> Dealing:
    return lambda self, size, rng: (self.with_luck(instance, rng) for instance in deal(self, size, rng))


def _listed_lucky(deal: Dealing) -> Dealing:
    return lambda self, size, rng: [self.with_luck(instance, rng) for instance in deal(self, size, rng)]
