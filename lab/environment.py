"""A world as Gymnasium sees it. Only `gym` imports this, since Gymnasium is optional."""

import logging
from collections.abc import Mapping
from random import Random
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from hayek.core.errors import HayekError
from hayek.core.state import EXHAUSTED, LIMIT, POINTS, RUNNING, STATUS
from hayek.core.vocabulary import Choice
from hayek.lab.evaluation import checked_sizes, deal
from hayek.lab.settings import DEFAULT_WORLD, Named, Settings
from hayek.lab.stepping import Stepper

Observation = NDArray[np.int64]

STEPS_PER_ACTION = 10  # an impossible action is free, so the limit on actions alone would not end an episode
LARGEST = 2**31
SAMPLES = 500

log = logging.getLogger(__name__)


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
        section = "world", chosen.world.name
        self._kind, self._options = chosen.world, chosen.changing(section, settings or {}).sections[section]
        self._link()
        self.size, self.render_mode = checked_sizes(self.world, size)[:2][-1], render_mode
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))
        self._scene: tuple[int, ...] = ()
        self._make_room(self._stepper.room(deal(self.world, self.size, SAMPLES, 0, "shape")))

    def __getstate__(self) -> dict[str, Any]:
        """Kernels may be closures, which cannot be pickled."""
        return {name: own for name, own in vars(self).items() if name not in ("world", "moves", "_stepper")}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        vars(self).update(kept)
        self._link()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options` may give an `instance`, as for `solve`. Only a `seed` puts the scene back."""
        super().reset(seed=seed)
        line, rng = (options or {}).get("instance"), Random(int(self.np_random.integers(2**62)))
        self.state, self._steps = (
            self.world.with_luck(self.world.read(line), rng) if line else self.world.deal(self.size, rng),
            0,
        )
        self._scene = self._scene if seed is None else ()
        if self._scene:
            self.state = self.world.staged(self.state, self._scene)
        if not self._fits():  # cut short, two instances would look the same
            self._make_room(self._stepper.room([self.state]))
            shape = self.observation_space.shape
            log.warning("To hold so large an instance, observations now have the shape %s.", shape)
        return self._observe(), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise HayekError(f"an action is a whole number from 0 to {len(self.moves) - 1}, not {action!r}")
        state, points = self.state, self.state[POINTS]
        possible, world_ended_it = self._stepper.step(state, self.moves[action])
        self._steps, self._scene = self._steps + 1, self.world.scene(state) if self.world.tick else ()
        timed_out = state[STATUS] == EXHAUSTED or (world_ended_it and self._steps >= state[LIMIT])
        ended = state[STATUS] != RUNNING and not timed_out
        cut = not ended and (timed_out or self._steps > STEPS_PER_ACTION * state[LIMIT] or not self._fits())
        reward = round(self.world.worth(state) * (state[POINTS] - points), 12)
        reward = min(reward, 0.0) if state[STATUS] == EXHAUSTED else reward
        return self._observe(), reward, ended, cut, {"possible": possible, **self.world.measure(state)}

    def render(self) -> Any:
        return self.world.draw(self.state) if self.render_mode else None

    def _link(self) -> None:
        self.world = self._kind(self._options)
        self.moves, self._stepper = self.world.vocabulary.moves, Stepper(self.world)

    def _fits(self) -> bool:
        return max(self._stepper.lengths(self.state), default=0) <= self._width

    def _make_room(self, width: int) -> None:
        vocabulary, self._width = self.world.vocabulary, width
        kinds = [reading.gives for reading in vocabulary.readings]
        bounds = [(0, len(kind.names)) if isinstance(kind, Choice) else (-LARGEST, LARGEST) for kind in kinds]
        if text := vocabulary.text:
            bounds += [(0, len(text.alphabet))] * text.groups * width
        else:
            bounds += [(-LARGEST, LARGEST)] * width
        low, high = np.transpose(bounds)
        self.observation_space = gymnasium.spaces.Box(low, high, dtype=np.int64)

    def _observe(self) -> Observation:
        """0 fills a short row."""
        state, readings = self.state, self.world.vocabulary.readings
        values = [reading.word.kernel(state, *reading.arguments) for reading in readings]
        for row in self._stepper.rows(state):
            values += (row + [0] * self._width)[: self._width]
        return np.array(values, np.int64)
