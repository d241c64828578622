"""Opens any world as a Gymnasium environment."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

lazy from gymnasium import Env
lazy from gymnasium.envs.registration import EnvSpec, make

from hayek.core.errors import HayekError
from hayek.lab.settings import DEFAULT_WORLD, Named


def environment(
    world: Named = DEFAULT_WORLD,
    size: int | None = None,
    settings: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> Env[Any, Any]:
    """Instances are of `size`: by default, the world's second smallest usual one."""
    if not find_spec("gymnasium"):
        raise HayekError("hayek.environment needs Gymnasium: pip install 'hayek[gym]'")
    spec = EnvSpec("hayek/World-v0", "hayek.lab.environment:Environment")
    return make(spec, world=world, size=size, settings=settings, render_mode=render_mode)
