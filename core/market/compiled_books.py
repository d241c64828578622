"""Compiled, the books are one pointer to a list of addresses. So a call is cheap, and a table may move."""

import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, models, register_model, type_callable

from hayek.core.kernels.compiler import compile_kernel
from hayek.core.kernels.primitives import kernel
from hayek.core.kernels.twins import _Rows, twin
from hayek.core.market.tables import errand

Layout = tuple[tuple[str, np.dtype[Any]], ...]

_LAYOUTS: dict[str, Layout] = {}


class Handle(NamedTuple):
    addresses: Any


def compile_on_books(body: Callable[[Any, int], int], layout: Layout, addresses: Any) -> Any:
    """None if numba is turned off."""
    return None if config.DISABLE_JIT else partial(_entry(body, layout), Handle(addresses))


@lru_cache(64)
def _entry(body: Callable[[Any, int], int], layout: Layout) -> Any:
    name = repr(layout)
    _LAYOUTS[name] = layout
    opened = kernel(lambda handle, number: body(_books(handle.addresses, name), number))
    return compile_kernel(opened, Handle(np.zeros(1, np.int64)))


def _books(addresses: Any, layout: str) -> Any:
    raise NotImplementedError("only its twin is called")


class _Books(types.Type):  # type: ignore[misc]
    def __init__(self, layout: str) -> None:
        self.tables = {
            name: (_Rows if kind.names else types.CPointer)(from_dtype(kind))
            for name, kind in _LAYOUTS[layout]
        }
        super().__init__(f"books{crc32(layout.encode()):x}")


register_model(_Books)(models.OpaqueModel)


@twin(_books)
def _open(_: Any, addresses: Any, layout: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))

    known = isinstance(layout, types.StringLiteral)
    return (_Books(layout.literal_value)(addresses, layout), emit) if known else None


@infer_getattr
class _Tables(AttributeTemplate):  # type: ignore[misc]
    key = _Books

    def generic_resolve(self, books: _Books, name: str) -> Any:
        return books.tables.get(name)


@lower_getattr_generic(_Books)
def _table(context: Any, builder: Any, books: _Books, value: Any, name: str) -> Any:
    addresses = builder.bitcast(value, context.get_value_type(books.tables[name]).as_pointer())
    return builder.load(
        builder.gep(addresses, [context.get_constant(types.intp, [*books.tables].index(name))])
    )


def _type_set_row(rows, index, row):  # type: ignore[no-untyped-def]  # numba compares signatures
    return types.void(rows, types.intp, rows.dtype) if isinstance(rows, _Rows) else None


type_callable(operator.setitem)(lambda _: _type_set_row)


@lower_builtin(operator.setitem, _Rows, types.intp, types.Record)
def _set_row(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    rows, index, row = arguments
    cgutils.raw_memcpy(builder, builder.gep(rows, [index]), row, index.type(1), signature.args[2].size)


@twin(errand)
def _errand(_: Any, errands: Any, which: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python, address = (
            context.get_python_api(builder),
            builder.load(builder.gep(arguments[0], [arguments[1]])),
        )
        argument = python.long_from_longlong(arguments[2])
        result = python.call_function_objargs(builder.inttoptr(address, python.pyobj), [argument])
        python.decref(argument)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        nothing = builder.icmp_unsigned("==", result, python.borrow_none())
        answer = python.long_as_longlong(
            builder.select(nothing, python.get_c_object("_Py_FalseStruct"), result)
        )
        python.decref(result)
        return answer

    return types.int64(errands, types.intp, types.int64), emit
