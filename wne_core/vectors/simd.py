"""The two halves of a skip-gram step as Numba intrinsics, on generic LLVM vectors, which suit x86 and Arm alike.

Both begin with the same arguments:

- ``matrix``, the weights, whose width is a multiple of the lanes;
- ``rows`` and ``batch`` = (first, inputs, outputs): from ``rows[first]`` on stand the numbers of up to ``MOST_INPUTS``
  input rows, and then of any number of output rows;
- ``steps``, in which element ``output * inputs + input`` belongs to that pair;
- ``register``, a tuple whose length is the number of lanes.

The inputs stay in registers, so code is emitted for each possible number of them.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba import types

from wne_core.runtime.jit import check_bounds, counted_loop, intrinsic, stack_slot, unpack_tuple
from wne_core.runtime.prefetch import emit_prefetch

NARROW = 8  # floats in a register of AVX2, or in two of NEON
WIDEST = 16  # in one of AVX-512
MOST_INPUTS = 6
TABLE_SLACK = 4 * NARROW  # scores are stored a whole vector at a time
_CACHE_LINE = 16  # in floats
# By the number of inputs: how many outputs are scored together, and how many registers of a row are updated together.
# Each choice keeps enough independent sums in flight within 16 narrow registers, or 32 wide ones.
_OUTPUTS_AT_ONCE = {
    NARROW: {1: 6, 2: 3, 3: 3, 4: 2, 5: 2, 6: 2},
    WIDEST: {1: 8, 2: 4, 3: 4, 4: 4, 5: 3, 6: 4},
}
_REGISTERS_AT_ONCE = {
    NARROW: {1: 4, 2: 2, 3: 2, 4: 1, 5: 1, 6: 1},
    WIDEST: {1: 2, 2: 2, 3: 2, 4: 2, 5: 2, 6: 2},
}
_SIGMOID_LIMIT = 9.9  # from here on the approximant would pass 1
_FLOAT = ir.FloatType()
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)
_FAST = ("contract", "nsz", "arcp")


@cache
def native_lanes() -> int:
    """The lanes that this processor is quickest with."""
    return WIDEST if binding.get_host_cpu_features().get("avx512f") else NARROW


class _Emitter:
    """Vector arithmetic on the arguments of one call. ``rest`` holds those that follow the shared ones."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        def unpacked(place: int) -> Any:
            kind = signature.args[place]
            is_array = isinstance(kind, types.Array)
            return context.make_array(kind)(context, builder, args[place]) if is_array else args[place]

        self.context = context
        self.builder = builder
        self.matrix, self.rows, batch, self.steps, _, *self.rest = map(unpacked, range(len(args)))
        self.first, self.inputs, self.outputs = unpack_tuple(builder, batch)
        self.height, self.width = unpack_tuple(builder, self.matrix.shape)
        self.lanes = len(signature.args[4])

    def row_at(self, place: Any) -> Any:
        """A pointer to the row of the matrix that ``rows[place]`` names."""
        builder = self.builder
        index = builder.sext(builder.load(builder.gep(self.rows.data, [place])), _INT64)
        if self.context.enable_boundscheck:
            check_bounds(self.context, builder, index, self.height)
        return builder.gep(self.matrix.data, [builder.mul(index, self.width)])

    def row(self, number: Any) -> Any:
        """A pointer to a row of the batch, counted from its first input."""
        return self.row_at(self.builder.add(self.first, number))

    def load(self, row: Any, column: Any, lanes: int) -> Any:
        return self.builder.load(self._vector_at(row, column, lanes), align=4)

    def store(self, vector: Any, row: Any, column: Any) -> None:
        self.builder.store(vector, self._vector_at(row, column, vector.type.count), align=4)

    def add(self, a: Any, b: Any) -> Any:
        return self.builder.fadd(a, b, flags=_FAST)

    def multiply_add(self, a: Any, b: Any, c: Any) -> Any:
        return self.add(self.builder.fmul(a, b, flags=_FAST), c)

    def shuffle(self, a: Any, b: Any, lanes: list[int]) -> Any:
        """These lanes of ``a`` followed by ``b``."""
        return self.builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes))

    def broadcast(self, number: Any, lanes: int) -> Any:
        single = self.builder.insert_element(ir.Constant(ir.VectorType(number.type, 1), None), number, _INT32(0))
        return self.shuffle(single, single, [0] * lanes)

    def accumulators(self, count: int, lanes: int) -> list[Any]:
        """Variables that start at zero. LLVM keeps them in registers."""
        slots = [stack_slot(self.builder, ir.VectorType(_FLOAT, lanes)) for _ in range(count)]
        for slot in slots:
            self.builder.store(_constant(0, lanes), slot)
        return slots

    def accumulate(self, slot: Any, a: Any, b: Any) -> None:
        self.builder.store(self.multiply_add(a, b, self.builder.load(slot)), slot)

    def loop(self, start: Any, stop: Any, step: int) -> Iterator[Any]:
        """Emits the body of a ``for`` statement once, inside a loop."""
        with counted_loop(self.builder, start, stop, _INT64(step)) as (index, _):
            yield index

    def _vector_at(self, row: Any, column: Any, lanes: int) -> Any:
        return self.builder.bitcast(self.builder.gep(row, [column]), ir.VectorType(_FLOAT, lanes).as_pointer())


def _constant(value: float, lanes: int = NARROW) -> Any:
    return ir.Constant(ir.VectorType(_FLOAT, lanes), [float(value)] * lanes)


def _totals(emitter: _Emitter, vectors: list[Any]) -> Any:
    """A narrow vector whose lane k is the sum of ``vectors[k]``.

    Each of three rounds halves the number of vectors: two of them become one that holds the sums of pairs of lanes.
    """
    if emitter.lanes == WIDEST:
        halves = (list(range(NARROW)), list(range(NARROW, WIDEST)))
        vectors = [emitter.add(*(emitter.shuffle(vector, vector, half) for half in halves)) for vector in vectors]
    vectors = vectors + [_constant(0)] * (NARROW - len(vectors))
    neighbours = ([0, 2, 8, 10, 4, 6, 12, 14], [1, 3, 9, 11, 5, 7, 13, 15])
    across_halves = ([0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15])
    for left, right in (neighbours, neighbours, across_halves):
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [emitter.add(emitter.shuffle(a, b, left), emitter.shuffle(a, b, right)) for a, b in pairs]
    return vectors[0]


def _sigmoid(emitter: _Emitter, x: Any) -> Any:
    """1/2 + tanh(x/2)/2, within 1e-4 everywhere, by the [7/6] Padé approximant of tanh.

    With s = y², tanh(y) is y (s³ + 378 s² + 17325 s + 135135) / (28 s³ + 3150 s² + 62370 s + 135135).
    """
    builder = emitter.builder
    for comparison, limit in ((">", _constant(_SIGMOID_LIMIT)), ("<", _constant(-_SIGMOID_LIMIT))):
        x = builder.select(builder.fcmp_ordered(comparison, x, limit), limit, x)
    square = builder.fmul(builder.fmul(x, x), _constant(0.25))
    numerator = _constant(1)
    denominator = _constant(28)
    for upper, lower in ((378, 3150), (17325, 62370), (135135, 135135)):
        numerator = emitter.multiply_add(numerator, square, _constant(upper))
        denominator = emitter.multiply_add(denominator, square, _constant(lower))
    quarter = builder.fmul(x, _constant(0.25))
    return emitter.multiply_add(quarter, builder.fdiv(numerator, denominator), _constant(0.5))


def _store_scores(emitter: _Emitter, products: Any, first_pair: Any) -> None:
    """Store the sigmoids of eight dot products, and their steps: (label - sigmoid) * rate."""
    builder = emitter.builder
    sigmoids, positives, positive_rate, negative_rate = emitter.rest
    sigmoid = _sigmoid(emitter, products)
    emitter.store(sigmoid, sigmoids.data, first_pair)

    lane_numbers = ir.Constant(ir.VectorType(_INT32, NARROW), list(range(NARROW)))
    positives_left = builder.trunc(builder.sub(positives, first_pair), _INT32)
    is_positive = builder.icmp_signed("<", lane_numbers, emitter.broadcast(positives_left, NARROW))
    label = builder.select(is_positive, _constant(1), _constant(0))
    rates = (emitter.broadcast(rate, NARROW) for rate in (positive_rate, negative_rate))
    step = builder.fmul(builder.fsub(label, sigmoid), builder.select(is_positive, *rates))
    emitter.store(step, emitter.steps.data, first_pair)


def _emit_scores(emitter: _Emitter, inputs: int) -> None:
    builder = emitter.builder
    lanes = emitter.lanes
    together = _OUTPUTS_AT_ONCE[lanes][inputs]
    input_rows = [emitter.row(_INT64(number)) for number in range(inputs)]
    last_output = builder.sub(emitter.outputs, _INT64(1))

    for first_output in emitter.loop(_INT64(0), emitter.outputs, together):
        output_rows = []
        for offset in range(together):  # the last output is repeated to fill the last group
            output = builder.add(first_output, _INT64(offset))
            output = builder.select(builder.icmp_signed("<", output, last_output), output, last_output)
            output_rows.append(emitter.row(builder.add(output, _INT64(inputs))))

        sums = emitter.accumulators(together * inputs, lanes)
        for column in emitter.loop(_INT64(0), emitter.width, lanes):
            output_values = [emitter.load(row, column, lanes) for row in output_rows]
            for number, row in enumerate(input_rows):
                input_value = emitter.load(row, column, lanes)
                for offset, output_value in enumerate(output_values):
                    emitter.accumulate(sums[offset * inputs + number], input_value, output_value)

        first_pair = builder.mul(first_output, _INT64(inputs))
        for start in range(0, len(sums), NARROW):
            products = _totals(emitter, [builder.load(slot) for slot in sums[start : start + NARROW]])
            _store_scores(emitter, products, builder.add(first_pair, _INT64(start)))


def _emit_prefetches(emitter: _Emitter, column: Any, lanes: int) -> None:
    """Prefetch these columns of the coming rows. A little at a time overlaps with the work; all at once stalls."""
    builder = emitter.builder
    start, stop = emitter.rest
    starts_a_line = builder.icmp_signed("==", builder.and_(column, _INT64(_CACHE_LINE - 1)), _INT64(0))
    with builder.if_then(starts_a_line):
        for place in emitter.loop(start, stop, 1):
            row = emitter.row_at(place)
            for offset in range(0, lanes, _CACHE_LINE):
                emit_prefetch(builder, builder.gep(row, [builder.add(column, _INT64(offset))]))


def _emit_column_update(emitter: _Emitter, input_rows: list[Any], column: Any, lanes: int) -> None:
    """Update ``lanes`` columns of all the batch's rows, each from the others' values before the batch."""
    builder = emitter.builder
    inputs = len(input_rows)
    input_values = [emitter.load(row, column, lanes) for row in input_rows]
    input_changes = emitter.accumulators(inputs, lanes)

    for output in emitter.loop(_INT64(0), emitter.outputs, 1):
        row = emitter.row(builder.add(output, _INT64(inputs)))
        old_value = emitter.load(row, column, lanes)
        new_value = old_value
        for number, input_value in enumerate(input_values):
            pair = builder.add(builder.mul(output, _INT64(inputs)), _INT64(number))
            step = emitter.broadcast(builder.load(builder.gep(emitter.steps.data, [pair])), lanes)
            emitter.accumulate(input_changes[number], step, old_value)
            new_value = emitter.multiply_add(step, input_value, new_value)
        emitter.store(new_value, row, column)

    for row, change in zip(input_rows, input_changes, strict=True):
        # The row is read again, as a word may be among the inputs twice.
        emitter.store(builder.fadd(emitter.load(row, column, lanes), builder.load(change)), row, column)


def _emit_update(emitter: _Emitter, inputs: int) -> None:
    builder = emitter.builder
    input_rows = [emitter.row(_INT64(number)) for number in range(inputs)]
    stride = emitter.lanes * _REGISTERS_AT_ONCE[emitter.lanes][inputs]
    whole_strides = builder.sub(emitter.width, builder.srem(emitter.width, _INT64(stride)))
    stretches = [(_INT64(0), whole_strides, stride)]
    if stride > emitter.lanes:
        stretches.append((whole_strides, emitter.width, emitter.lanes))
    for start, stop, lanes in stretches:
        for column in emitter.loop(start, stop, lanes):
            _emit_prefetches(emitter, column, lanes)
            _emit_column_update(emitter, input_rows, column, lanes)


def _for_any_inputs(emit: Callable[[_Emitter, int], None]) -> Callable[..., None]:
    """A code generator that switches on the number of inputs, to the code that ``emit`` gives for it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        emitter = _Emitter(context, builder, signature, args)
        done = builder.append_basic_block()
        switch = builder.switch(emitter.inputs, done)
        for inputs in range(1, MOST_INPUTS + 1):
            block = builder.append_basic_block()
            switch.add_case(inputs, block)
            builder.position_at_end(block)
            emit(emitter, inputs)
            builder.branch(done)
        builder.position_at_end(done)

    return generate


@intrinsic
def score_batch(
    _: Any,
    matrix: Any,
    rows: Any,
    batch: Any,
    steps: Any,
    register: Any,
    sigmoids: Any,
    positives: Any,
    positive_rate: Any,
    negative_rate: Any,
) -> Any:
    """Fill ``sigmoids`` and ``steps``, which need room for ``TABLE_SLACK`` more. The first pairs are ``positives``."""
    shared = (matrix, rows, batch, steps, register)
    return types.void(*shared, sigmoids, types.int64, types.float32, types.float32), _for_any_inputs(_emit_scores)


@intrinsic
def apply_steps(_: Any, matrix: Any, rows: Any, batch: Any, steps: Any, register: Any, start: Any, stop: Any) -> Any:
    """For each pair, add its step times the output to the input, and its step times the input to the output.

    Meanwhile the rows ``rows[start:stop]`` are fetched into the cache.
    """
    return types.void(matrix, rows, batch, steps, register, types.int64, types.int64), _for_any_inputs(_emit_update)
