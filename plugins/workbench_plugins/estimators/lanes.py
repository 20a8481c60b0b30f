"""Eight float32 values that a kernel treats as one number.

The compiler vectorises only long loops, and a small network's are a few units long. LLVM turns these operations
into whatever vector instructions the processor has. Nothing here checks bounds.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_item_pointer
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    """The type by which numba knows lanes."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return a pointer to the lanes that the arguments `matrix, row, column` name."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = get_item_pointer(context, builder, signature.args[0], array, arguments[1:3])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Return lanes as they are, and a number repeated in every lane."""
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    vector = _VECTOR(None)
    for lane in range(LANES):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Return `matrix[row, column : column + LANES]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4, typ=_VECTOR)

    return _LANES(matrix, types.intp, types.intp), build


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Set `matrix[row, column : column + LANES]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, types.intp, types.intp, _LANES), build


def _define(function: Any, instruction: Any) -> None:
    """Let `function` take lanes on either side, and lanes or a number on the other."""

    @type_callable(function)
    def result(context: Any) -> Any:
        return lambda left, right: _LANES if _LANES in (left, right) else None

    @lower_builtin(function, _Lanes, _Lanes)
    @lower_builtin(function, _Lanes, types.Number)
    @lower_builtin(function, types.Number, _Lanes)
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return instruction(builder, *(_spread(context, builder, *pair) for pair in pairs))


_define(operator.add, lambda builder, a, b: builder.fadd(a, b))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
