"""A vector of 16 floats for Numba, so that one pass over a matrix serves 16 problems.

Numba's own vectoriser leaves such short loops scalar. LLVM fits this type to any processor.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from startrack_core.language.compiled import Array

intrinsic: Any = extending.intrinsic  # its stubs take the typing context for an argument

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: _Lanes) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


_lanes = _Lanes()


def lane_rows(count: int) -> Array:
    """Rows of zeros, each filling exactly one cache line."""
    spare = np.zeros((count + 1) * LANES, np.float32)
    start = -spare.ctypes.data % (4 * LANES) // 4
    return spare[start : start + count * LANES].reshape(count, LANES)


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    rows = cgutils.create_struct_proxy(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(rows.data, _VECTOR.as_pointer()), [row])


@intrinsic
def load(_typing: Any, rows: Any, row: Any) -> tuple[Any, Callable[..., Any]]:
    """One row of a contiguous float32 array that is LANES wide."""
    return _lanes(rows, row), lambda *site: site[1].load(_row_pointer(*site), align=4)


@intrinsic
def store(_typing: Any, rows: Any, row: Any, vector: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments), align=4)

    return types.none(rows, row, vector), generate


@intrinsic
def filled(_typing: Any, value: Any) -> tuple[Any, Callable[..., Any]]:
    """The same number in every lane."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))

    return _lanes(types.float32), generate


@intrinsic
def multiply_add(_typing: Any, left: Any, right: Any, total: Any) -> tuple[Any, Callable[..., Any]]:
    """`left * right + total`, lane by lane."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.fadd(builder.fmul(arguments[0], arguments[1]), arguments[2])

    return _lanes(left, right, total), generate
