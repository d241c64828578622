"""An experiment's file, read and checked for shape. `reading` gives it its meaning."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from types import UnionType
from typing import Any, get_args, get_origin

import attrs
from attrs import Factory, frozen

from hayek.core.errors import HayekError, quoted, unknown

Table = dict[str, Any]
WANTED = {str: "text in quotes", int: "a whole number", float: "a number", list: "a list", dict: "a table"}
WANTED |= {bool: "true or false"}


@frozen
class BudgetSpec:
    cpu_seconds: float | None = None
    instances: float | None = None
    actions: float | None = None


@frozen
class WorldSpec:
    #: The plugin, if the table's own name is a label.
    world: str | None = None
    sizes: list[int] = Factory(list)
    validation_sizes: list[int] = Factory(list)
    count: int | None = None
    settings: Table = Factory(dict)


@frozen
class ArmSpec:
    name: str
    language: str | list[str] = Factory(list)
    learner: str | None = None
    preset: str | None = None
    start: str | None = None
    tune: bool = True
    #: None leaves it to the experiment's.
    controls: list[str] | None = None
    worlds: list[str] = Factory(list)
    settings: Table = Factory(dict)
    grid: Table = Factory(dict)


@frozen
class TuningSpec:
    trials: int = 20
    seeds: int = 2
    final_seeds: int = 3
    first_seed: int = 1_000_001  # far from any that a report would use
    count: int = 50
    budget: Table | None = None
    only: list[str] = Factory(list)


@frozen
class Spec:
    worlds: list[str] | Table
    seeds: int | list[int]
    rules: str
    budget: Table
    arms: list[Table]
    title: str = ""
    first_seed: int = 1
    metric: str = "score"
    threshold: float = 0.5
    baseline: str | None = None
    count: int = 100
    settings: Table = Factory(dict)
    controls: list[str] = Factory(list)
    tuning: Table | None = None


def read_spec(text: str) -> Spec:
    try:
        return shaped(Spec, tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HayekError(str(error)) from None


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except HayekError as error:
        raise HayekError(f"{place}: {error}") from None


def shaped[T](kind: type[T], table: object) -> T:
    if not isinstance(table, dict):
        raise HayekError(f"expected a table, not {quoted(str(table))}")
    fields = attrs.fields_dict(kind)  # type: ignore[arg-type]
    values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for name, value in values.items():
        if name not in fields:
            raise HayekError(unknown("key", name, fields))
        if not _fits(value, fields[name].type):
            raise HayekError(f"{name} must be {_describe(fields[name].type)}, not {quoted(str(value))}")
    for name, field in fields.items():
        if field.default is attrs.NOTHING and name not in values:
            raise HayekError(f"`{name}` is missing")
    return kind(**values)


def _fits(value: object, kind: Any) -> bool:
    if isinstance(kind, UnionType):
        return any(_fits(value, option) for option in get_args(kind))
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_fits(item, get_args(kind)[0]) for item in value)
    return type(value) is (get_origin(kind) or kind) or (kind is float and type(value) is int)


def _describe(kind: Any) -> str:
    if isinstance(kind, UnionType):
        return " or ".join(_describe(option) for option in get_args(kind) if option is not type(None))
    each = f", each {_describe(get_args(kind)[0])}" if get_origin(kind) is list else ""
    return WANTED[get_origin(kind) or kind] + each
