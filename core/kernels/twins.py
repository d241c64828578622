"""The compiled twins of `primitives`, and the raw pointers that compiled kernels see."""

import operator
from collections.abc import Callable
from typing import Any
from zlib import crc32

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import infer_global, make_intrinsic_template
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from hayek.core.kernels import primitives


def twin(plain: Any) -> Callable[[Any], None]:
    """Takes an intrinsic's definition for what `plain` compiles to. An overload would cost a compile."""

    def register(definition: Any) -> None:
        template = make_intrinsic_template(plain, definition, plain.__name__, prefer_literal=True, kwargs={})
        infer_global(plain, types.Function(template))

    return register


class _Rows(types.Type):  # type: ignore[misc]
    """A pointer to records. Indexing numba's own pointer would copy the record."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"rows{crc32(str(dtype).encode()):x}")  # short, since it is in every symbol's name


def _step(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.gep(arguments[0], [arguments[1]])


def _type_row(rows, index):  # type: ignore[no-untyped-def]  # numba compares signatures
    return rows.dtype(rows, types.intp) if isinstance(rows, _Rows) else None


register_model(_Rows)(models.PointerModel)
type_callable(operator.getitem)(lambda _: _type_row)
lower_builtin(operator.getitem, _Rows, types.intp)(_step)


@intrinsic
def pointers(_: Any, arrays: Any) -> Any:
    kinds = [(_Rows if isinstance(a.dtype, types.Record) else types.CPointer)(a.dtype) for a in arrays]
    result = types.NamedTuple(kinds, arrays.instance_class)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arrays, cgutils.unpack_tuple(builder, arguments[0]), strict=True)
        data = [context.make_array(kind)(context, builder, value).data for kind, value in pairs]
        return context.make_tuple(builder, result, data)

    return result(arrays), emit


@twin(primitives.copy)
def _copy(_: Any, target: Any, source: Any, start: Any, stop: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, origin = (builder.gep(pointer, [arguments[2]]) for pointer in arguments[:2])
        count = builder.sub(arguments[3], arguments[2])
        cgutils.raw_memmove(builder, to, origin, count, target.dtype.bitwidth // 8)

    return types.void(target, source, types.intp, types.intp), emit


@twin(primitives.onward)
def _onward(_: Any, cells: Any, start: Any) -> Any:
    return cells(cells, types.intp), _step


def _on_stack(kind: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(kind), size=count.literal_value)

    return (types.CPointer(kind)(count), emit) if isinstance(count, types.IntegerLiteral) else None


twin(primitives.integers)(lambda _, count: _on_stack(types.int64, count))
twin(primitives.reals)(lambda _, count: _on_stack(types.float64, count))


@twin(primitives.real_at)
def _real_at(_: Any, code: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real, word = context.get_data_type(types.float64), _step(context, builder, signature, arguments)
        return builder.load(builder.bitcast(word, real.as_pointer()), align=4, typ=real)

    return types.float64(code, types.intp), emit


@twin(primitives.set_real)
def _set_real(_: Any, code: Any, place: Any, real: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word = _step(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(word, arguments[2].type.as_pointer()), align=4)

    return types.void(code, types.intp, types.float64), emit
