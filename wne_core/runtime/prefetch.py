"""A hint that an array element will be needed soon. It is generic LLVM, so it suits x86 and Arm alike."""

from typing import Any

from llvmlite import ir
from numba import types

from wne_core.runtime.jit import declare_function, intrinsic


def emit_prefetch(builder: Any, address: Any) -> None:
    pointer, int32 = ir.PointerType(ir.IntType(8)), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
    function = declare_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.bitcast(address, pointer), int32(0), int32(3), int32(1)])


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading element ``index`` of the flattened ``array``. An index out of range does no harm."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        emit_prefetch(builder, builder.gep(data, [args[1]]))

    return types.void(array, types.int64), emit
