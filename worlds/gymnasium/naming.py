"""An environment's actions and observations as words."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
lazy from gymnasium import spaces
lazy from minigrid.core import constants

from hayek.core.errors import HayekError
from hayek.core.vocabulary import BOOL, MAX_ARGUMENTS, Choice, Number, Type

MOST_ACTIONS, MOST_READINGS, MOST_CHOICES = 256, 1000, 64
SCALE, FAR = 100, 10**6  # a fraction is read in hundredths
PLACE = Choice("place", ("red", "green", "yellow", "blue", "taxi"))
#: By class, what Gymnasium's documentation calls the actions.
ACTIONS = {
    "BlackjackEnv": "stick hit",
    "CartPoleEnv": "left right",
    "CliffWalkingEnv": "up right down left",
    "FrozenLakeEnv": "left down right up",
    "MountainCarEnv": "left coast right",
    "TaxiEnv": "south north east west pickup dropoff",
}


class Feature(NamedTuple):
    name: str
    gives: Type
    #: `read(observation, *arguments)`, for arguments within their ranges.
    read: Callable[..., Any]
    takes: tuple[Number, ...] = ()

    @property
    def places(self) -> list[tuple[int, ...]]:
        return list(product(*(axis.values for axis in self.takes)))


def actions_of(env: Any) -> Choice:
    space, core = env.action_space, env.unwrapped
    if not isinstance(space, spaces.Discrete):
        raise HayekError(f"its actions are {_brief(space)}, and only Discrete ones can be programs' moves")
    if space.n > MOST_ACTIONS:
        raise HayekError(f"it has {space.n} actions, and the limit is {MOST_ACTIONS}")
    names = ACTIONS.get(type(core).__name__, "").split()
    names = [action.name for action in core.actions] if is_minigrid(env) else names
    if space != core.action_space or len(names) < space.n:
        names = [f"a{number}".replace("-", "_") for number in range(space.start, space.start + space.n)]
    return Choice("choice", names[: space.n])


def features_of(env: Any) -> list[Feature]:
    space, core = env.observation_space, env.unwrapped
    known = list(_known(core)) if space is core.observation_space else []
    features = known or list(_of_space("", space, lambda observation: observation))
    readings = sum(prod(len(kind.values) for kind in feature.takes) for feature in features)
    if readings > MOST_READINGS:
        raise HayekError(f"its observation has {readings} numbers, and the limit is {MOST_READINGS}")
    if not features:
        raise HayekError(f"its observation is {_brief(space)}, which holds no numbers")
    if len(names := [feature.name for feature in features]) > len({"take", *names}) - 1:
        raise HayekError(f"the parts of its observation need names that differ, and not `take`: {names}")
    return features


def countable(features: list[Feature]) -> list[Feature]:
    """Those that the text view shows, each as a group of that many marks."""
    return [own for own in features if not own.takes and len(own.gives.values) <= MOST_CHOICES][:8]


def is_minigrid(env: Any) -> bool:
    return any(kind.__name__ == "MiniGridEnv" for kind in type(env.unwrapped).__mro__)


def _known(core: Any) -> Iterator[Feature]:
    """Observations that pack several things into one number or array, as their documentation says."""
    match type(core).__name__:
        case "TaxiEnv":
            kinds: dict[str, Type] = {"row": Number(0, 4), "column": Number(0, 4)}
            kinds |= {"passenger": PLACE, "destination": PLACE}
            for at, (name, kind) in enumerate(kinds.items()):
                yield Feature(name, kind, lambda seen, at=at: list(core.decode(seen))[at])
        case "FrozenLakeEnv" | "CliffWalkingEnv":
            rows, columns = getattr(core, "shape", None) or (core.nrow, core.ncol)
            yield Feature("row", Number(0, rows - 1), lambda seen: seen // columns)
            yield Feature("column", Number(0, columns - 1), lambda seen: seen % columns)
        case _ if is_minigrid(core):
            yield from _minigrid(core.agent_view_size)


def _minigrid(side: int) -> Iterator[Feature]:
    """The agent stands in the middle of the bottom row of its view, and that square shows what it carries."""
    thing = Choice("thing", constants.OBJECT_TO_IDX)
    colour, door = Choice("hue", [*constants.COLOR_TO_IDX, "none"]), Choice("lock", constants.STATE_TO_IDX)
    x, y, anywhere = side // 2, side - 1, (Number(0, side - 1),) * 2
    yield Feature(
        "direction", Choice("way", ("east", "south", "west", "north")), lambda seen: seen["direction"]
    )
    near = {"ahead": (x, y - 1), "on-left": (x - 1, y), "on-right": (x + 1, y), "carrying": (x, y)}
    for name, square in near.items():
        yield Feature(name, thing, lambda seen, square=square: seen["image"][*square, 0])
    for layer, (name, kind) in enumerate({"object": thing, "colour": colour, "door": door}.items()):
        yield Feature(name, kind, lambda seen, x, y, layer=layer: seen["image"][x, y, layer], anywhere)
    for name, kind in ("mission-object", thing), ("mission-colour", colour):
        yield Feature(name, kind, lambda seen, kind=kind: _first_named(kind, seen["mission"]))


def _first_named(kind: Choice, mission: str) -> int:
    missing = kind.names.index("none" if "none" in kind.names else "unseen")
    return next((kind.names.index(word) for word in mission.split() if word in kind.names), missing)


def _of_space(path: str, space: Any, part: Callable[[Any], Any]) -> Iterator[Feature]:
    name = path or "observation"
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, inner in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            word = re.sub(r"[^a-z0-9]+", "-", str(key).lower()).strip("-")
            word = word if word[:1].isalpha() and not path else f"{name}-{word}"
            yield from _of_space(word, inner, lambda seen, key=key: part(seen)[key])  # type: ignore[misc]
    elif isinstance(space, spaces.Discrete):
        yield Feature(name, Number(int(space.start), int(space.start + space.n - 1)), part)
    elif isinstance(space, spaces.Box | spaces.MultiDiscrete | spaces.MultiBinary):
        yield _of_array(name, space, part)
    elif not (path and (isinstance(space, spaces.Text) or type(space).__name__ == "MissionSpace")):
        raise HayekError(
            f"its {name} is {_brief(space)}; senses can be made of Discrete, MultiDiscrete, MultiBinary and "
            "Box, alone or in a Tuple or Dict"
        )


def _of_array(name: str, space: Any, part: Callable[[Any], Any]) -> Feature:
    if len(space.shape) > MAX_ARGUMENTS:
        raise HayekError(f"its {name} has {len(space.shape)} axes, and a sense takes {MAX_ARGUMENTS} at most")
    scale = SCALE if np.issubdtype(space.dtype, np.floating) else 1

    def whole(number: Any) -> int:
        return round(max(-FAR, min(FAR, float(number) * scale)))

    gives: Type = BOOL
    if isinstance(space, spaces.Box):
        gives = Number(max(-10 * SCALE, whole(space.low.min())), min(10 * SCALE, whole(space.high.max())))
    elif isinstance(space, spaces.MultiDiscrete):
        gives = Number(int(space.start.min()), int((space.start + space.nvec).max()) - 1)
    axes = tuple(Number(0, length - 1) for length in space.shape)
    return Feature(name, gives, lambda seen, *at: whole(np.asarray(part(seen))[at]), axes)


def _brief(space: Any) -> str:
    return f"a {type(space).__name__}"
