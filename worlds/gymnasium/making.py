"""Makes an environment from its id, or says why it cannot."""

import ast
import operator
import warnings
from contextlib import suppress
from copy import deepcopy
from importlib import import_module
from importlib.util import find_spec
from typing import Any

lazy import gymnasium

from hayek.core.errors import HayekError, quoted, unknown
from hayek.worlds.gymnasium.terms import HARMLESS, layers, probe

MINIGRID = ("minigrid-", "babyai-")


def make(name: str, arguments: str, limit: int | None = None) -> Any:
    """`module:Name-v0` first imports the module that registers it, as in Gymnasium."""
    if not find_spec("gymnasium"):
        raise HayekError("the gymnasium world needs Gymnasium: pip install 'hayek[gym]'")
    if name.lower().startswith(MINIGRID):
        if not find_spec("minigrid"):
            raise HayekError(f"{name} needs MiniGrid: pip install minigrid")
        import_module("minigrid")
    keywords = read_arguments(arguments)
    name = next((known for known in gymnasium.registry if known.lower() == name.lower()), name)
    try:
        with warnings.catch_warnings(action="ignore"):  # that a newer version exists
            return gymnasium.make(
                name, **{"disable_env_checker": True, "max_episode_steps": limit, **keywords}
            )
    except gymnasium.error.NameNotFound:
        raise HayekError(unknown("Gymnasium id", name, gymnasium.registry)) from None
    except Exception as error:
        cause = str(error).partition(" was raised from the environment creator")[0]
        raise HayekError(f"Gymnasium cannot make {quoted(name)}: {cause}") from error


def recipe(env: Any) -> dict[str, object]:
    """The settings from which `make` gives this very environment; empty if there are none."""
    spec = env.spec
    *wrappers, _ = layers(env)
    if (
        not spec
        or spec.id not in gymnasium.registry
        or any(type(w).__name__ not in HARMLESS for w in wrappers)
    ):
        return {}
    usual, home = gymnasium.registry[spec.id], type(env.unwrapped).__module__.partition(".")[0]
    if home not in ("gymnasium", "minigrid"):  # another process would not know the id
        return {}
    changed = {
        key: own for key, own in spec.kwargs.items() if key != "render_mode" and own != usual.kwargs.get(key)
    }
    arguments = ", ".join(f"{key}={own!r}" for key, own in changed.items())
    with suppress(HayekError):
        if _plays_alike(deepcopy(env), make(spec.id, arguments, spec.max_episode_steps)):
            limit = spec.max_episode_steps if spec.max_episode_steps != usual.max_episode_steps else 0
            return {"id": spec.id, "arguments": arguments, "limit": limit or 0}
    return {}


def _plays_alike(one: Any, other: Any) -> bool:
    """Its user may have changed it since it was made."""
    if not isinstance(one.action_space, gymnasium.spaces.Discrete):
        return True  # either is refused
    tables = (getattr(env.unwrapped, "P", None) for env in (one, other))
    return operator.eq(*tables) and repr(probe(one)) == repr(probe(other))


def read_arguments(text: str) -> dict[str, Any]:
    """Keywords as in Python. A bare word is text, and `true` and `false` may be in lower case."""

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Name):
            return {"true": True, "false": False, "none": None}.get(node.id, node.id)
        return ast.literal_eval(node)

    try:
        match ast.parse(f"make({text})", mode="eval").body:
            case ast.Call(ast.Name(), [], keywords) if all(keyword.arg for keyword in keywords):
                return {str(keyword.arg): value(keyword.value) for keyword in keywords}
    except SyntaxError, ValueError, TypeError, MemoryError, RecursionError:
        pass
    raise HayekError(f"arguments must be like `is_slippery=False, map_name='8x8'`, not {quoted(text)}")
