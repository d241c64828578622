"""Lets compiled code reach the memo, and call Python for what is not in it."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils

from hayek.core.kernels import memo
from hayek.core.kernels.twins import twin

#: By name, and not by address, so that the machine code can be kept for another process.
SYMBOL = "hayek_memo"
_WORDS: Any = memo.table()
_cells_at = (ctypes.c_int32 * 2**29).from_address


def _answer(oracle: int, address: int, key: int, number: int, a: int, b: int, c: int) -> int:
    return memo.ORACLES[oracle](_cells_at(address), key, number, a, b, c)


binding.add_symbol(SYMBOL, np.asarray(_WORDS).ctypes.data)
_WORDS[memo.CALLBACK] = id(_answer)


def raising(entry: Callable[[Any, int], int]) -> Callable[[Any, int], int]:
    """Raises, once the compiled call is back, what Python raised during it."""

    def call(arrays: Any, number: int) -> int:
        result = entry(arrays, number)
        if _WORDS[memo.FAULT]:
            fault, _WORDS[memo.FAULT] = ctypes.cast(_WORDS[memo.FAULT], ctypes.py_object), 0
            error = fault.value
            ctypes.pythonapi.Py_DecRef(fault)
            raise error
        return result

    return call


def _first_word(builder: Any) -> Any:
    module = builder.module
    return module.globals.get(SYMBOL) or ir.GlobalVariable(module, ir.IntType(64), SYMBOL)


@twin(memo.table)
def _table(_: Any) -> Any:
    return types.CPointer(types.int64)(), lambda _, builder, *__: _first_word(builder)


@twin(memo.consult)
def _consult(_: Any, oracle: Any, state: Any, key: Any, number: Any, a: Any, b: Any, c: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python, word = context.get_python_api(builder), ir.IntType(64)
        callback = builder.load(builder.gep(_first_word(builder), [word(memo.CALLBACK)]))
        oracle, state, *rest = arguments
        boxed = [python.long_from_longlong(own) for own in (oracle, builder.ptrtoint(state, word), *rest)]
        result = python.call_function_objargs(builder.inttoptr(callback, python.pyobj), boxed)
        row = cgutils.alloca_once(builder, word)
        with builder.if_else(cgutils.is_null(builder, result)) as (raised, returned):
            with raised:
                shape = ir.FunctionType(python.pyobj, [])
                take = cgutils.get_or_insert_function(builder.module, shape, "PyErr_GetRaisedException")
                builder.store(builder.neg(builder.ptrtoint(builder.call(take, []), word)), row)
            with returned:
                builder.store(python.long_as_longlong(result), row)
                python.decref(result)
        for own in boxed:
            python.decref(own)
        return builder.load(row)

    return types.int64(types.int64, state, *[types.int64] * 5), emit
