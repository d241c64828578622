"""Named groups of settings, kept as TOML files in this folder or anywhere else."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from hayek.core.errors import HayekError
from hayek.core.files import read_text

HOME = Path(__file__).parent


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted((HOME / "recipes").glob("*.toml"))}


@cache
def pairs() -> dict[str, dict[str, Any]]:
    """By plugin, what suits others beside it, such as `post.invert`."""
    tables = tomllib.loads(read_text(HOME / "pairs.toml"))
    return {name: dotted(table) for name, table in tables.items()}


def read_preset(path: Path) -> dict[str, Any]:
    """Its keys are those of `--set`. A run's settings.toml will do."""
    if not path.is_file():
        raise HayekError(f"preset: there is no file {path}")
    text = read_text(path)
    try:
        values = dotted(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HayekError(f"{path}: {error}") from None
    values.pop("format", None)
    for key, value in values.items():
        if not isinstance(value, bool | int | float | str):
            raise HayekError(f"{path}: {key} must be one number, true, false, or text in quotes")
    return values


def dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads `post.tax = 1` as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
