"""Turns a kernel into machine code, cached on disk."""

import logging
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

from numba import config, njit, typeof, types
from numba.core import cgutils
from numba.core.errors import NumbaError
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from hayek.core.errors import HayekError
from hayek.core.kernels import primitives
from hayek.core.kernels.arithmetic import DefinedBuilder, defined_arithmetic
from hayek.core.kernels.fingerprint import Fingerprint
from hayek.core.kernels.records import view

Entry = Callable[[Any, int], int]

log = logging.getLogger(__name__)

BODY: Entry  # bound for each copy of `_entry`
_entries: dict[tuple[str, object], Entry] = {}
_registered: set[FunctionType] = set()


def compile_kernel(body: Entry, arrays: Any) -> Entry:
    """Compiles `body(tables, number)` to be called with a named tuple of arrays like `arrays`.

    The body sees raw pointers: arrays would cost a reference count in every inner call.
    """
    if config.DISABLE_JIT:
        return lambda arrays, number: body(type(arrays)(*map(view, arrays)), number)
    fingerprint = Fingerprint(body, _pointers, DefinedBuilder)
    key = str(fingerprint), typeof(arrays)
    if key not in _entries:
        for function in set(fingerprint.functions) - _registered:
            if getattr(function, "is_kernel", False):
                register_jitable(forceinline=True, error_model="numpy")(function)
                _registered.add(function)
        # A global, since numba would pickle a closure into its cache key, and that is not stable.
        entry = FunctionType(_entry.__code__, {**globals(), "BODY": body})
        entry.__qualname__ = f"kernel_{fingerprint}"  # numba names the cache file after this
        try:
            with defined_arithmetic():
                _entries[key] = _compile(entry, (key[1], types.int64))
        except NumbaError as error:
            raise HayekError(_explain(error)) from error
    return _entries[key]


def _compile(entry: Entry, signature: Any) -> Any:
    try:
        cached = njit(cache=True, error_model="numpy")(entry)
        with suppress(EOFError, UnpicklingError):
            return cached.compile(signature)
        cached.recompile()  # empties a cache that a power cut has damaged
        return cached.compile(signature)
    except (OSError, RuntimeError) as error:  # the second if no folder at all can be written
        log.warning("compiled code cannot be kept for next time; set NUMBA_CACHE_DIR to a folder with room")
        log.warning("  the cause: %s", error)
        return njit(error_model="numpy")(entry).compile(signature)


def _entry(arrays: Any, number: int) -> Any:
    return BODY(_pointers(arrays), number)  # noqa: F821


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


class _Rows(types.Type):  # type: ignore[misc]
    """A pointer to records. Indexing numba's own pointer would copy the record."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"rows({dtype})")


register_model(_Rows)(models.PointerModel)


@intrinsic
def _row(_: Any, rows: Any, index: Any) -> Any:
    return rows.dtype(rows, types.intp), lambda _, builder, __, args: builder.gep(args[0], [args[1]])


@overload(operator.getitem, jit_options={"forceinline": True})
def _get_row(rows, index):  # type: ignore[no-untyped-def]  # numba wants the twin's signature to match
    return (lambda rows, index: _row(rows, index)) if isinstance(rows, _Rows) else None


@intrinsic
def _pointers(_: Any, arrays: Any) -> Any:
    kinds = [(_Rows if isinstance(a.dtype, types.Record) else types.CPointer)(a.dtype) for a in arrays]
    result = types.NamedTuple(kinds, arrays.instance_class)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arrays, cgutils.unpack_tuple(builder, arguments[0]), strict=True)
        data = [context.make_array(kind)(context, builder, value).data for kind, value in pairs]
        return context.make_tuple(builder, result, data)

    return result(arrays), emit


@intrinsic
def _memcpy(_: Any, target: Any, source: Any, start: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, origin = (builder.gep(pointer, [arguments[2]]) for pointer in arguments[:2])
        cgutils.raw_memcpy(builder, to, origin, arguments[3], target.dtype.bitwidth // 8)

    return types.void(target, source, types.intp, types.intp), emit


@intrinsic
def _offset(_: Any, cells: Any, start: Any) -> Any:
    return cells(cells, types.intp), lambda _, builder, __, args: builder.gep(args[0], [args[1]])


@intrinsic(prefer_literal=True)
def _on_stack(_: Any, zero: Any, count: Any) -> Any:
    kind = types.unliteral(zero)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(kind), size=count.literal_value)

    return (types.CPointer(kind)(kind, count), emit) if isinstance(count, types.IntegerLiteral) else None


@intrinsic
def _load_real(_: Any, code: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real = context.get_data_type(types.float64)
        word = builder.gep(arguments[0], [arguments[1]])
        return builder.load(builder.bitcast(word, real.as_pointer()), align=4, typ=real)

    return types.float64(code, types.intp), emit


def _twin(plain: Callable[..., Any], compiled: Callable[..., Any]) -> None:
    overload(plain, strict=False, prefer_literal=True, jit_options={"forceinline": True})(lambda *_: compiled)


_twin(primitives.copy, lambda target, source, start, stop: _memcpy(target, source, start, stop - start))
_twin(primitives.onward, lambda cells, start: _offset(cells, start))
_twin(primitives.integers, lambda count: _on_stack(0, count))
_twin(primitives.reals, lambda count: _on_stack(0.0, count))
_twin(primitives.real_at, lambda code, place: _load_real(code, place))
