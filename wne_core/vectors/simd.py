"""The two halves of a skip-gram step as Numba intrinsics, on generic LLVM vectors.

Both take a matrix whose width is a multiple of ``LANES``, and ``rows[first:]``: the numbers of up to ``MOST_INPUTS``
input rows and then of any number of output rows. The inputs stay in registers, so code is emitted for each possible
number of them. ``table[t * inputs + i]`` belongs to output t and input i.
"""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types

from wne_core.runtime.jit import check_bounds, counted_loop, intrinsic, stack_slot, unpack_tuple
from wne_core.runtime.prefetch import emit_prefetch

LANES = 8
_CACHE_LINE = 16
MOST_INPUTS = 6
# How many outputs are scored together, and how many vectors of a row are updated together, by the number of inputs.
# Each choice keeps enough independent sums in flight within 16 registers.
_OUTPUTS_AT_ONCE = {1: 6, 2: 3, 3: 3, 4: 2, 5: 2, 6: 2}
_VECTORS_AT_ONCE = {1: 4, 2: 2, 3: 2, 4: 1, 5: 1, 6: 1}
_FLOAT, _INT32, _INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_FAST = ("contract", "nsz", "arcp")


class _Emitter:
    """Vector arithmetic on the arguments of one call."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder, self.first, self.outputs = builder, args[2], args[4]
        self.matrix, self.rows, self.table = (
            context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 1, 5)
        )
        self.height, self.width = unpack_tuple(builder, self.matrix.shape)
        self.context, self.args = context, args

    def row(self, number: Any) -> Any:
        b = self.builder
        index = b.sext(b.load(b.gep(self.rows.data, [b.add(self.first, number)])), _INT64)
        if self.context.enable_boundscheck:
            check_bounds(self.context, b, index, self.height)
        return b.gep(self.matrix.data, [b.mul(index, self.width)])

    def load(self, row: Any, column: Any, lanes: int = LANES) -> Any:
        return self.builder.load(self._vector_at(row, column, lanes), align=4)

    def store(self, value: Any, row: Any, column: Any) -> None:
        self.builder.store(value, self._vector_at(row, column, value.type.count), align=4)

    def fma(self, a: Any, b: Any, c: Any) -> Any:
        return self.builder.fadd(self.builder.fmul(a, b, flags=_FAST), c, flags=_FAST)

    def pick(self, a: Any, b: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes))

    def sums(self, count: int, lanes: int) -> list[Any]:
        slots = [stack_slot(self.builder, ir.VectorType(_FLOAT, lanes)) for _ in range(count)]
        for slot in slots:
            self.builder.store(_constant(0, lanes), slot)
        return slots

    def add_product(self, slot: Any, a: Any, b: Any) -> None:
        self.builder.store(self.fma(a, b, self.builder.load(slot)), slot)

    def loop(self, start: Any, stop: Any, step: int) -> Iterator[Any]:
        """Emits the body of a ``for`` statement once, inside a loop."""
        with counted_loop(self.builder, start, stop, _INT64(step)) as (index, _):
            yield index

    def _vector_at(self, row: Any, column: Any, lanes: int) -> Any:
        return self.builder.bitcast(self.builder.gep(row, [column]), ir.VectorType(_FLOAT, lanes).as_pointer())


def _constant(value: float, lanes: int = LANES) -> Any:
    return ir.Constant(ir.VectorType(_FLOAT, lanes), [float(value)] * lanes)


def _totals(e: _Emitter, vectors: list[Any]) -> Any:
    """A vector whose lane k is the sum of ``vectors[k]``."""
    vectors = vectors + [_constant(0)] * (LANES - len(vectors))
    for even in ([0, 2, 8, 10, 4, 6, 12, 14], [0, 2, 8, 10, 4, 6, 12, 14], [0, 1, 2, 3, 8, 9, 10, 11]):
        odd = [lane + (1 if len(vectors) > 2 else 4) for lane in even]
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [e.builder.fadd(e.pick(a, b, even), e.pick(a, b, odd), flags=_FAST) for a, b in pairs]
    return vectors[0]


def _sigmoid(e: _Emitter, x: Any) -> Any:
    """1/2 + tanh(x/2)/2 by a Padé approximant, within 1e-4 everywhere."""
    b = e.builder
    for comparison, limit in ((">", _constant(9.9)), ("<", _constant(-9.9))):
        x = b.select(b.fcmp_ordered(comparison, x, limit), limit, x)
    square = b.fmul(b.fmul(x, x), _constant(0.25))
    above, below = _constant(1), _constant(28)
    for upper, lower in ((378, 3150), (17325, 62370), (135135, 135135)):
        above, below = e.fma(above, square, _constant(upper)), e.fma(below, square, _constant(lower))
    return e.fma(b.fmul(x, _constant(0.25)), b.fdiv(above, below), _constant(0.5))


def _emit_scores(e: _Emitter, count: int) -> None:
    b, together = e.builder, _OUTPUTS_AT_ONCE[count]
    inputs, last = [e.row(_INT64(i)) for i in range(count)], b.sub(e.outputs, _INT64(1))
    for output in e.loop(_INT64(0), e.outputs, together):
        numbers = (b.add(output, _INT64(k)) for k in range(together))
        outputs = [e.row(b.add(b.select(b.icmp_signed("<", n, last), n, last), _INT64(count))) for n in numbers]
        sums = e.sums(together * count, LANES)
        for column in e.loop(_INT64(0), e.width, LANES):
            ys = [e.load(row, column) for row in outputs]
            for i, row in enumerate(inputs):
                x = e.load(row, column)
                for k, y in enumerate(ys):
                    e.add_product(sums[k * count + i], x, y)
        for start in range(0, len(sums), LANES):
            scores = _totals(e, [b.load(slot) for slot in sums[start : start + LANES]])
            e.store(_sigmoid(e, scores), e.table.data, b.add(b.mul(output, _INT64(count)), _INT64(start)))


def _emit_fetch(e: _Emitter, column: Any, lanes: int) -> None:
    """Prefetch these columns of the coming rows. A little at a time overlaps with the work; all at once stalls."""
    b = e.builder
    with b.if_then(b.icmp_signed("==", b.and_(column, _INT64(_CACHE_LINE - 1)), _INT64(0))):
        for place in e.loop(e.args[6], e.args[7], 1):
            row = e.row(b.sub(place, e.first))
            for offset in range(0, lanes, _CACHE_LINE):
                emit_prefetch(b, b.gep(row, [b.add(column, _INT64(offset))]))


def _emit_update(e: _Emitter, count: int) -> None:
    b, wide = e.builder, LANES * _VECTORS_AT_ONCE[count]
    inputs, split = [e.row(_INT64(i)) for i in range(count)], b.sub(e.width, b.srem(e.width, _INT64(wide)))
    for start, stop, lanes in ((_INT64(0), split, wide), (split, e.width, LANES))[: 1 + (wide > LANES)]:
        for column in e.loop(start, stop, lanes):
            _emit_fetch(e, column, lanes)
            xs, changes = [e.load(row, column, lanes) for row in inputs], e.sums(count, lanes)
            for output in e.loop(_INT64(0), e.outputs, 1):
                row = e.row(b.add(output, _INT64(count)))
                old = new = e.load(row, column, lanes)
                for i, x in enumerate(xs):
                    step = e.load(e.table.data, b.add(b.mul(output, _INT64(count)), _INT64(i)), 1)
                    step = e.pick(step, step, [0] * lanes)
                    e.add_product(changes[i], step, old)
                    new = e.fma(step, x, new)
                e.store(new, row, column)
            for row, change in zip(inputs, changes, strict=True):
                e.store(b.fadd(e.load(row, column, lanes), b.load(change)), row, column)


def _for_each_count(emit: Callable[[_Emitter, int], None]) -> Callable[..., None]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        emitter, done = _Emitter(context, builder, signature, args), builder.append_basic_block()
        switch = builder.switch(args[3], done)
        for count in range(1, MOST_INPUTS + 1):
            block = builder.append_basic_block()
            switch.add_case(count, block)
            builder.position_at_end(block)
            emit(emitter, count)
            builder.branch(done)
        builder.position_at_end(done)

    return generate


@intrinsic
def sigmoid_scores(_: Any, matrix: Any, rows: Any, first: Any, inputs: Any, outputs: Any, table: Any) -> Any:
    """Fill ``table`` with the sigmoid of each dot product. It needs room for ``2 * LANES`` more."""
    return types.void(matrix, rows, *[types.int64] * 3, table), _for_each_count(_emit_scores)


@intrinsic
def apply_steps(
    _: Any, matrix: Any, rows: Any, first: Any, inputs: Any, outputs: Any, table: Any, start: Any, stop: Any
) -> Any:
    """For each pair, add its step in ``table`` times the output to the input, and times the input to the output.

    Meanwhile the rows ``rows[start:stop]`` are fetched into the cache.
    """
    return types.void(matrix, rows, *[types.int64] * 3, table, types.int64, types.int64), _for_each_count(_emit_update)
