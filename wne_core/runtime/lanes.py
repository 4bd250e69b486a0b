"""Comparing many integers at once, with no branch. It is generic LLVM, so it suits x86 and Arm alike."""

from typing import Any

from llvmlite import ir
from numba import types

from wne_core.runtime.jit import check_bounds, intrinsic, unpack_tuple

LANES = 16
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)
_VECTOR = ir.VectorType(_INT32, LANES)


@intrinsic
def equal_lanes(_: Any, array: Any, start: Any, pattern: Any) -> Any:
    """Compare ``LANES`` elements of a flattened int32 ``array`` with the tuple ``pattern``, repeated.

    Bit i of the result says whether element ``start + i`` equals ``pattern[i % len(pattern)]``.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        elements = context.make_array(signature.args[0])(context, builder, args[0])
        if context.enable_boundscheck:
            check_bounds(context, builder, builder.add(args[1], _INT64(LANES - 1)), elements.nitems)
        address = builder.bitcast(builder.gep(elements.data, [args[1]]), _VECTOR.as_pointer())

        values = unpack_tuple(builder, args[2])
        repeated = ir.Constant(_VECTOR, None)
        for lane in range(LANES):
            repeated = builder.insert_element(repeated, values[lane % len(values)], _INT32(lane))
        equal = builder.icmp_signed("==", builder.load(address, align=4), repeated)
        return builder.zext(builder.bitcast(equal, ir.IntType(LANES)), _INT64)

    if array.dtype != types.int32 or array.layout != "C":
        return None  # Numba then reports that the arguments do not fit
    return types.int64(array, types.int64, types.UniTuple(types.int32, len(pattern))), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set, from 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.uint64(types.int64), emit
