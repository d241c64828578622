"""Named, documented and checked settings: the fields of a plugin's attrs class."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import attrs

from hayek.core.errors import HayekError, quoted, unknown

Value = bool | int | float | str
#: What tuning may try: `(low, high)`, or a list of values.
Range = tuple[float, float] | list[Any]

LARGEST = 10**15  # whole numbers up to here survive both a float and a 64-bit cell
TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
TRUTHS |= {"false": False, "no": False, "off": False, "0": False}


@attrs.frozen
class NoOptions:
    pass


def setting[V: Value](
    default: V,
    doc: str,
    *,
    low: float = 0,
    high: float = LARGEST,
    choices: tuple[str, ...] = (),
    decisive: bool = False,
    unwritten: V | None = None,
    converter: Callable[[V], V] | None = None,
    edit: bool = False,
    tune: Range | None = None,
) -> V:
    """Declares an option. A `decisive` one changes how a saved population plays, so its file records it.

    If its default ever changes, `unwritten` keeps the meaning of the files that leave it out.
    A `converter` may replace a value, such as a file's name with its contents. It also sees its own result.
    `tune` is what tuning may try: a list of values, or `(low, high)`. A range that spans a factor of ten,
    above 0, is searched by ratios.
    """

    def check(_: object, field: attrs.Attribute[Any], value: Value) -> None:
        if choices and value not in choices:
            raise HayekError(unknown(f"{field.name} value", str(value), choices))
        if not isinstance(value, bool | str) and not low <= value <= high:
            raise HayekError(f"{field.name} must be from {low:g} to {high:g}, not {value}")

    metadata = {"doc": doc, "decisive": decisive, "choices": choices, "unwritten": unwritten, "edit": edit}
    metadata["tune"] = None if tune is None else _checked_range(tune, type(default), low, high, choices)
    return attrs.field(default=default, validator=check, converter=converter, metadata=metadata)


def _checked_range(tune: Range, kind: type, low: float, high: float, choices: tuple[str, ...]) -> Range:
    numeric, place = kind in (int, float), f"in tune={tune!r}"
    if not isinstance(tune, list | tuple):
        raise HayekError(f"{place}: give (low, high), or a list of values")
    values: list[Any] = [convert(f"{place}, each value", value, kind) for value in tune]
    if any(not low <= value <= high if numeric else choices and value not in choices for value in values):
        raise HayekError(f"{place}: the setting itself does not allow all of these")
    if isinstance(tune, list):
        if len(set(values)) < 2:
            raise HayekError(f"{place}: list two values or more")
        return list(dict.fromkeys(values))
    if not numeric or len(values) != 2 or values[0] >= values[1]:
        raise HayekError(f"{place}: a range is two rising numbers; put values to choose among in a list")
    return values[0], values[1]


def convert(name: str, given: object, kind: type) -> Value:
    """Reads a value as typed on a command line, or as found in TOML or a Python call."""
    text = str(given).strip()
    if kind is str:
        return text
    if kind is bool:
        if text.lower() in TRUTHS:
            return TRUTHS[text.lower()]
        raise HayekError(f"{name} must be true or false, not {quoted(text)}")
    with suppress(ValueError):
        number = float(text)
        if kind is float and math.isfinite(number):
            return number
        if number.is_integer() and abs(number) <= LARGEST:
            return int(number)
    wanted = "a number" if kind is float else f"a whole number up to {LARGEST:g}"
    raise HayekError(f"{name} must be {wanted}, not {quoted(text)}")


def plain(key: str) -> str:
    """A setting's name, however it was typed."""
    return key.lower().replace("-", "_")


def revise(options: Any, changes: Mapping[str, object]) -> Any:
    """A copy of `options` with `changes`, each converted to the type of its default."""
    fields = attrs.fields_dict(type(options))
    values = {}
    for key, given in changes.items():
        name = plain(key)
        if name not in fields:
            raise HayekError(unknown("setting", key, fields))
        value = convert(name, given, type(fields[name].default))
        choices = {choice.lower(): choice for choice in fields[name].metadata.get("choices", ())}
        values[name] = choices.get(str(value).lower(), value)
    return attrs.evolve(options, **values)
