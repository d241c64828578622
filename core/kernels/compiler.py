"""Turns a kernel into machine code, cached on disk."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

from numba import config, njit, typeof, types
from numba.core.errors import NumbaError
from numba.extending import overload, register_jitable

from hayek.core import chance
from hayek.core.errors import HayekError
from hayek.core.kernels import compiled_memo, compiled_parts, memo, primitives
from hayek.core.kernels.arithmetic import DefinedBuilder, defined_arithmetic
from hayek.core.kernels.fingerprint import Fingerprint
from hayek.core.kernels.records import view
from hayek.core.kernels.shortcuts import shortcuts
from hayek.core.kernels.twins import pointers

Entry = Callable[[Any, int], int]

log = logging.getLogger(__name__)

USUAL = {"forceinline": True, "error_model": "numpy"}

BODY: Entry  # bound for each copy of `_entry`
_entries: dict[tuple[str, object], Entry] = {}
_registered: set[FunctionType] = set()

overload(chance.roll, jit_options=USUAL)(
    lambda state, sides: lambda state, sides: primitives.roll(state, sides)
)
overload(chance.chance, jit_options=USUAL)(
    lambda state, share: lambda state, share: primitives.chance(state, share)
)


def compile_kernel(body: Entry, arrays: Any) -> Entry:
    """Compiles `body(tables, number)` to be called with a named tuple of arrays like `arrays`.

    The body sees raw pointers: arrays would cost a reference count in every inner call.
    """
    if config.DISABLE_JIT:
        return lambda arrays, number: body(type(arrays)(*map(view, arrays)), number)
    fingerprint = Fingerprint(body, pointers, DefinedBuilder, compiled_parts.PART)
    if consults := memo.consult in fingerprint.functions:
        fingerprint.add(compiled_memo.raising)  # for the twins in its file
    key = str(fingerprint), typeof(arrays)
    if key not in _entries:
        for function in set(fingerprint.functions) - _registered:
            if getattr(function, "is_kernel", False):
                register_jitable(**USUAL | vars(function).get("jit_options", {}))(function)
                _registered.add(function)
        # A global, since numba would pickle a closure into its cache key, and that is not stable.
        entry = FunctionType(_entry.__code__, {**globals(), "BODY": body})
        entry.__qualname__ = f"kernel_{fingerprint}"  # numba names the cache file after this
        try:
            with defined_arithmetic(), shortcuts({function.__qualname__ for function in _registered}):
                _entries[key] = _compile(entry, (key[1], types.int64))
        except NumbaError as error:
            raise HayekError(_explain(error)) from error
        if consults:
            _entries[key] = compiled_memo.raising(_entries[key])
    return _entries[key]


def _compile(entry: Entry, signature: Any) -> Any:
    try:
        cached = njit(cache=True, error_model="numpy")(entry)
        with suppress(EOFError, UnpicklingError, ImportError):
            return cached.compile(signature)
        cached.recompile()  # empties a cache that is damaged, or names a script that cannot be imported
        return cached.compile(signature)
    except (OSError, RuntimeError) as error:  # the second if no folder at all can be written
        log.warning("compiled code cannot be kept for next time; set NUMBA_CACHE_DIR to a folder with room")
        log.warning("  the cause: %s", error)
        return njit(error_model="numpy")(entry).compile(signature)


def _entry(arrays: Any, number: int) -> Any:
    return BODY(pointers(arrays), number)  # noqa: F821


def _explain(error: Exception) -> str:
    """Picks the innermost cause and line out of numba's pages of nested failures."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = re.search(r'File "([^"]+)", line (\d+):\n(?:.*\n)*?(.*)\n\s*\^', text)
    before = text[: place.start()] if place else text
    innermost = re.split(r"Failed in nopython mode pipeline.*\n", before)[-1]
    cause = " ".join(innermost.strip().split("\n\n")[0].split())[:300]
    where = f"{place[1]}:{place[2]}: " if place else ""
    line = f"\n    {place[3].strip()}" if place else ""
    return (
        f"{where}numba cannot compile this kernel: {cause}{line}\n"
        "A kernel may use numbers, tuples, indexing, loops and other functions marked with @kernel."
    )
