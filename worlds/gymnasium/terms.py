"""What an environment does not declare: how long an episode lasts, and which endings count as solved."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from random import Random
from statistics import mode
from typing import Any, NamedTuple

from attrs import frozen

from hayek.core.errors import HayekError

PROBES = 400
USUAL_LIMIT, LONGEST = 200, 10_000
#: Wrappers that change no step.
HARMLESS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics")
RULES = ("auto", "paid", "ending", "lasting")


class Step(NamedTuple):
    before: Any
    action: int
    after: Any
    reward: float
    terminated: bool


@frozen
class Terms:
    limit: int
    #: The reward of an ordinary step.
    wage: float
    #: One of RULES.
    rule: str

    @classmethod
    def of(cls, env: Any, steps: list[Step], limit: int, rule: str) -> Terms:
        limits = [_own_limit(layer) for layer in layers(env)]
        limit = limit or min(filter(None, limits), default=USUAL_LIMIT)
        if limit > LONGEST:
            raise HayekError(f"an episode may have {LONGEST} steps, not {limit}; set `limit`")
        wage = mode([step.reward for step in steps if not step.terminated] or [0.0])
        return cls(limit, wage, "lasting" if rule == "auto" and wage > 0 else rule)

    @property
    def prize(self) -> float:
        """An economy can stop playing at no cost. So solving repays what idling to the limit would cost."""
        return max(0.0, -self.wage) * self.limit

    def is_solved(self, reward: float, verdict: object = None) -> bool:
        """For a step that terminates. `verdict` is the environment's `is_success`, if it gives one."""
        if self.rule != "auto":
            return self.rule == "ending" or (self.rule == "paid" and reward > 0)
        return reward > self.wage or reward == self.wage < 0 if verdict is None else bool(verdict)


def probe(env: Any) -> list[Step]:
    """Steps at random."""
    with hushed(env):
        return _wander(env)


def hushed(env: Any) -> AbstractContextManager[Any]:
    """BabyAI prints as it deals, which would spoil a command's own output."""
    return redirect_stdout(None) if "babyai" in type(env.unwrapped).__module__ else nullcontext()


def _wander(env: Any) -> list[Step]:
    rng, steps, before = Random(0), [], env.reset(seed=0)[0]
    for _ in range(PROBES):
        action = rng.randrange(env.action_space.n)
        after, reward, terminated, truncated, _ = env.step(int(env.action_space.start) + action)
        steps.append(Step(before, action, after, float(reward), bool(terminated)))
        before = env.reset()[0] if terminated or truncated else after
    return steps


def layers(env: Any) -> Iterator[Any]:
    """Each wrapper, and last the environment itself."""
    yield env
    if env is not env.unwrapped:
        yield from layers(env.env)


def _own_limit(layer: Any) -> int | None:
    """That of the TimeLimit wrapper, or MiniGrid's."""
    limit = vars(layer).get("_max_episode_steps") or vars(layer).get("max_steps")
    return limit if isinstance(limit, int) else None
