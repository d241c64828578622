"""Teaches numba about parts and nodes.

numba's own recursion crashes when it is loaded from the cache. So each meaning becomes a function of its own,
and a part calls it through a table.
"""

import operator
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import NumbaError
from numba.core.imputils import RefType, iternext_impl, lower_constant, lower_getattr
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
    typeof_impl,
)

from hayek.core.errors import HayekError
from hayek.core.kernels import nodes, parts
from hayek.core.kernels.nodes import NAME, RULE, SPAN, WIDTH, is_named, name_word
from hayek.core.kernels.parts import COUNTERS, Abstained, Meaning, Meanings, Part
from hayek.core.kernels.twins import twin

INLINED: dict[str, Any] = {"strict": False, "jit_options": {"forceinline": True}}


class _PartType(types.IterableType):  # type: ignore[misc]
    @property
    def iterator_type(self) -> Any:
        return PARTS


class _Children(types.SimpleIteratorType):  # type: ignore[misc]
    """Of a part, as parts; or of a node, as places."""


CELLS, MEANINGS, PART = types.CPointer(types.int32), types.Opaque("meanings"), _PartType("Part")
PARTS, PLACES = _Children("parts", PART), _Children("places", types.intp)
RUN = types.CPointer(types.int64)
#: A part is its node and the run's counters, so that it travels in two registers. These follow the counters.
KEPT = {"state": CELLS, "memory": types.CPointer(types.float64), "meanings": MEANINGS}
FAILED = COUNTERS - 1
SHAPE = ir.FunctionType(ir.DoubleType(), [cgutils.voidptr_t] * 2)

register_model(_PartType)(
    lambda dmm, kind: models.StructModel(dmm, kind, [("node", CELLS), ("counters", RUN)])
)
register_model(_Children)(
    lambda manager, kind: models.StructModel(
        manager,
        kind,
        [
            ("owner", PART if kind is PARTS else CELLS),
            ("next", types.EphemeralPointer(types.intp)),
            ("end", types.intp),
        ],
    )
)
typeof_impl.register(Meanings)(lambda *_: MEANINGS)
for _name in "node", "counters":
    make_attribute_wrapper(_PartType, _name, _name)


def _word(builder: Any, cells: Any, at: Any, offset: int) -> Any:
    return builder.sext(builder.load(builder.gep(cells, [builder.add(at, at.type(offset))])), at.type)


def _child(builder: Any, part: Any, at: Any) -> Any:
    return builder.insert_value(part, builder.gep(builder.extract_value(part, 0), [at]), 0)


def _emit_call(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> tuple[Any, Any]:
    typed = context.typing_context.resolve_value_type(function)
    signature = context.typing_context.resolve_function_type(typed, kinds, {})
    return context.get_function(typed, signature)(builder, values), signature.return_type


# Calling


def _kept(context: Any, builder: Any, counters: Any, name: str) -> Any:
    cell = cgutils.gep_inbounds(builder, counters, FAILED - 1 - list(KEPT).index(name))
    return builder.bitcast(cell, context.get_value_type(KEPT[name]).as_pointer())


def _failed(builder: Any, part: Any) -> Any:
    return cgutils.gep_inbounds(builder, builder.extract_value(part, 1), FAILED)


@twin(Part)
def _new_part(_: Any, node: Any, state: Any, counters: Any, memory: Any, meanings: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        node, state, counters, *rest = arguments
        for name, value in zip(KEPT, [state, *rest], strict=True):
            builder.store(value, _kept(context, builder, counters, name))
        part = cgutils.make_anonymous_struct(builder, [node, counters])
        builder.store(cgutils.intp_t(0), _failed(builder, part))
        return part

    return PART(CELLS, CELLS, RUN, KEPT["memory"], MEANINGS), emit


@infer_getattr
class _Kept(AttributeTemplate):  # type: ignore[misc]
    key = _PartType

    def generic_resolve(self, part: Any, name: str) -> Any:
        return KEPT.get(name)


for _name in KEPT:
    lower_getattr(_PartType, _name)(
        lambda context, builder, _, part, name=_name: builder.load(
            _kept(context, builder, builder.extract_value(part, 1), name)
        )
    )


@lower_constant(MEANINGS)
def _table(context: Any, builder: Any, _: Any, meanings: Meanings) -> Any:
    entries = {meaning: _entry(context, builder.module, meaning) for meaning in dict.fromkeys(meanings)}
    table = ir.Constant.literal_array([entries[meaning] for meaning in meanings])
    name = builder.module.get_unique_name("meanings")
    return cgutils.global_constant(builder, name, table).bitcast(cgutils.voidptr_t)


def _entry(context: Any, module: Any, meaning: Meaning) -> Any:
    """Hands a failure on through the run's counters, since numba's own way costs each call dear."""
    inner, function = (
        _with_status(context, module, meaning),
        ir.Function(module, SHAPE, module.get_unique_name("entry")),
    )
    function.linkage, builder = "internal", ir.IRBuilder(function.append_basic_block())
    kinds = context.get_value_type(PART).elements
    part = cgutils.make_anonymous_struct(
        builder, list(map(builder.bitcast, function.args, kinds, strict=True))
    )
    status, value = context.call_conv.call_function(builder, inner, types.float64, [PART], [part])
    with cgutils.if_unlikely(builder, status.is_error):
        builder.store(cgutils.intp_t(1), _failed(builder, part))
    builder.ret(value)
    return function


def _with_status(context: Any, module: Any, meaning: Meaning) -> Any:
    convention = context.call_conv
    shape = convention.get_function_type(types.float64, [PART])
    function = ir.Function(module, shape, module.get_unique_name("meaning"))
    function.linkage, builder = "internal", ir.IRBuilder(function.append_basic_block())
    function.attributes.add("alwaysinline")
    convention.init_call_helper(builder)
    (part,) = convention.decode_arguments(builder, [PART], function)
    values, at = [part] * meaning.takes_run, cgutils.intp_t(WIDTH)
    for _ in range(meaning.children):
        values.append(_child(builder, part, at))
        at = builder.add(at, _word(builder, builder.extract_value(part, 0), at, SPAN))
    try:
        value, kind = _emit_call(context, builder, meaning.function, (PART,) * len(values), values)
    except NumbaError as error:
        if "unknown location" not in str(error):
            raise
        raise HayekError(
            f"{_place(meaning)}: numba cannot compile this meaning; try plainer Python"
        ) from error
    convention.return_value(builder, _as_real(context, builder, value, kind, meaning))
    return function


def _place(meaning: Meaning) -> str:
    return f"{meaning.function.__code__.co_filename}:{meaning.function.__code__.co_firstlineno}"


def _as_real(context: Any, builder: Any, value: Any, kind: Any, meaning: Meaning) -> Any:
    zero = ir.DoubleType()(0)
    if isinstance(kind, types.Optional):
        maybe = context.make_helper(builder, kind, value)
        real = _as_real(context, builder, maybe.data, kind.type, meaning)
        return builder.select(cgutils.as_bool_bit(builder, maybe.valid), real, zero)
    if not isinstance(kind, types.Number | types.Boolean | types.NoneType):
        raise HayekError(f"{_place(meaning)}: a meaning must return a number, not {kind}")
    return zero if kind == types.none else context.cast(builder, value, kind, types.float64)


def _emit_jump(context: Any, builder: Any, part: Any) -> tuple[Any, Any]:
    """Whether the run has failed, and the part's value."""
    node, counters = cgutils.unpack_tuple(builder, part)
    table = builder.load(_kept(context, builder, counters, "meanings"))
    table = builder.bitcast(table, SHAPE.as_pointer().as_pointer())
    callee = builder.load(builder.gep(table, [_word(builder, node, cgutils.intp_t(0), RULE)]))
    value = builder.call(callee, [builder.bitcast(each, cgutils.voidptr_t) for each in (node, counters)])
    return cgutils.is_not_null(builder, builder.load(_failed(builder, part))), value


@twin(parts.perform)
def _perform(_: Any, part: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        failed, value = _emit_jump(context, builder, arguments[0])
        with cgutils.if_unlikely(builder, failed):
            context.call_conv.return_user_exc(builder, Abstained)
        return value

    return types.float64(PART), emit


@twin(parts.attempt)
def _attempt(_: Any, part: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        failed, value = _emit_jump(context, builder, arguments[0])
        return builder.select(failed, arguments[1], value)

    return types.float64(PART, types.float64), emit


@lower_builtin(PART, _PartType)
def _call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _emit_call(context, builder, Part.__call__, (PART,), arguments)[0]


@intrinsic
def _at(_: Any, part: Any, words: Any) -> Any:
    return PART(PART, types.intp), lambda _, builder, __, arguments: _child(builder, *arguments)


# Looping


def _iterator(builder: Any, owner: Any, cells: Any, at: Any) -> Any:
    first = cgutils.alloca_once_value(builder, builder.add(at, at.type(WIDTH)))
    end = builder.add(at, _word(builder, cells, at, SPAN))
    return cgutils.make_anonymous_struct(builder, [owner, first, end])


@twin(nodes.children)
def _places(_: Any, cells: Any, at: Any) -> Any:
    return PLACES(CELLS, types.intp), lambda _, builder, __, args: _iterator(builder, args[0], *args)


@lower_builtin("getiter", _PartType)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _iterator(builder, arguments[0], builder.extract_value(arguments[0], 0), cgutils.intp_t(0))


@lower_builtin("iternext", _Children)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    owner, cursor, end = cgutils.unpack_tuple(builder, arguments[0])
    at, of_part = builder.load(cursor), signature.args[0] is PARTS
    result.set_valid(builder.icmp_signed("<", at, end))
    with builder.if_then(result.is_valid()):
        result.yield_(_child(builder, owner, at) if of_part else at)
        cells = builder.extract_value(owner, 0) if of_part else owner
        builder.store(builder.add(at, _word(builder, cells, at, SPAN)), cursor)


# The rest of a part is its own Python, compiled.


def _method(function: Any) -> Any:
    return wraps(function)(lambda part, *_: function if part is PART else None)  # numba reads its signature


@twin(is_named)
def _is_named(_: Any, cells: Any, at: Any, name: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = _word(builder, arguments[0], arguments[1], NAME)
        return builder.icmp_signed("==", word, word.type(name_word(name.literal_value)))

    return (types.boolean(CELLS, types.intp, name), emit) if isinstance(name, types.StringLiteral) else None


overload_method(_PartType, "is_a", prefer_literal=True, **INLINED)(_method(Part.is_a))
overload_method(_PartType, "at", **INLINED)(_method(lambda part, words: _at(part, words)))
overload(len, **INLINED)(_method(Part.__len__))
overload(operator.getitem, **INLINED)(_method(Part.__getitem__))
overload(Part.__call__, **INLINED)(_method(Part.__call__))
for _name in "__call__", "get", "set", "roll", "abstain":
    overload_method(_PartType, _name, **INLINED)(_method(vars(Part)[_name]))
for _name in "size", "acted":
    overload_attribute(_PartType, _name, **INLINED)(_method(vars(Part)[_name].fget))
