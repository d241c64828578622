"""Makes an environment from its id, or says why it cannot."""

import ast
import warnings
from importlib import import_module
from importlib.util import find_spec
from typing import Any

lazy import gymnasium

from hayek.core.errors import HayekError, quoted, unknown

MINIGRID = ("minigrid-", "babyai-")


def make(name: str, arguments: str) -> Any:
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
            return gymnasium.make(name, **{"disable_env_checker": True, **keywords})
    except gymnasium.error.NameNotFound:
        raise HayekError(unknown("Gymnasium id", name, gymnasium.registry)) from None
    except Exception as error:
        cause = str(error).partition(" was raised from the environment creator")[0]
        raise HayekError(f"Gymnasium cannot make {quoted(name)}: {cause}") from error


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
