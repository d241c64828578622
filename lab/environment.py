"""A world as Gymnasium sees it. Only `gym` imports this, since Gymnasium is optional."""

from collections.abc import Mapping
from random import Random
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from hayek.core.errors import HayekError
from hayek.core.kernels.linking import link_world
from hayek.core.state import EXHAUSTED, HEADER, LIMIT, MOVES, POINTS, RUNNING, STATUS
from hayek.core.vocabulary import Choice
from hayek.lab.evaluation import checked_sizes, deal
from hayek.lab.settings import DEFAULT_WORLD, Named, Settings

Observation = NDArray[np.int64]

STEPS_PER_ACTION = 10  # an impossible action is free, so the limit on actions alone would not end an episode
LARGEST = 2**31


class Environment(gymnasium.Env[Observation, Any]):
    """An action is a place in `moves`. An observation is every reading, then the text, group by group."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self,
        world: Named = DEFAULT_WORLD,
        size: int | None = None,
        settings: Mapping[str, object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        chosen = Settings.of(world)
        self.world = chosen.world(
            chosen.changing(("world", chosen.world.name), settings or {}).sections["world", chosen.world.name]
        )
        self.size, self.render_mode = checked_sizes(self.world, size)[:2][-1], render_mode
        vocabulary, samples = self.world.vocabulary, list(deal(self.world, self.size, 20, 0, "shape"))
        self.moves, self._call = vocabulary.moves, link_world(vocabulary)
        self._width = max((len(group) for state in samples for group in self.world.groups(state)), default=0)
        self._cells = 0 if vocabulary.senses or vocabulary.text else max(map(len, samples)) - HEADER

        kinds = [reading.gives for reading in vocabulary.readings]
        bounds = [(0, len(kind.names)) if isinstance(kind, Choice) else (-LARGEST, LARGEST) for kind in kinds]
        if text := vocabulary.text:
            bounds += [(0, len(text.alphabet))] * text.groups * self._width
        low, high = np.transpose(bounds + [(-LARGEST, LARGEST)] * self._cells)
        self.observation_space = gymnasium.spaces.Box(low, high, dtype=np.int64)
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options` may give an `instance`, as for `solve`."""
        super().reset(seed=seed)
        line, rng = (options or {}).get("instance"), Random(int(self.np_random.integers(2**62)))
        self.state, self._steps = self.world.read(line) if line else self.world.deal(self.size, rng), 0
        return self._observe(), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise HayekError(f"an action is a whole number from 0 to {len(self.moves) - 1}, not {action!r}")
        state, points = self.state, self.state[POINTS]
        number, *arguments = self.moves[action].encoded
        possible = self._call(number, state, *arguments)
        if self.world.tick and state[STATUS] == RUNNING:
            self.world.tick(state)
        state[MOVES], self._steps = 0, self._steps + 1
        ended = state[STATUS] not in (RUNNING, EXHAUSTED)
        cut = not ended and (state[STATUS] == EXHAUSTED or self._steps > STEPS_PER_ACTION * state[LIMIT])
        reward = 0.0 if state[STATUS] == EXHAUSTED else self.world.worth(state) * (state[POINTS] - points)
        return self._observe(), reward, ended, cut, {"possible": bool(possible), **self.world.measure(state)}

    def render(self) -> Any:
        return self.world.draw(self.state) if self.render_mode else None

    def _observe(self) -> Observation:
        """Symbols count from 1, and 0 fills a short group. A world with neither view shows its cells."""
        state, vocabulary = self.state, self.world.vocabulary
        values = [reading.word.kernel(state, *reading.arguments) for reading in vocabulary.readings]
        if text := vocabulary.text:
            for group in self.world.groups(state):
                values += _padded([1 + text.alphabet.index(name) for name in group], self._width)
        return np.array(values + _padded(state[HEADER:].tolist(), self._cells), np.int64)


def _padded(values: list[int], length: int) -> list[int]:
    return (values + [0] * length)[:length]
