"""Opens any world as a Gymnasium environment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hayek.core.errors import HayekError
from hayek.lab.settings import DEFAULT_WORLD, Named

if TYPE_CHECKING:
    from gymnasium import Env


def environment(
    world: Named = DEFAULT_WORLD,
    size: int | None = None,
    settings: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "Env[Any, Any]":
    """Instances are of `size`: by default, the world's second smallest usual one."""
    try:
        from gymnasium.envs.registration import EnvSpec, make
    except ImportError:
        raise HayekError("hayek.environment needs Gymnasium: pip install 'hayek[gym]'") from None
    spec = EnvSpec("hayek/World-v0", "hayek.lab.environment:Environment")
    return make(spec, world=world, size=size, settings=settings, render_mode=render_mode)
