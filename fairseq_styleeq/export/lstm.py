"""torch's `LSTM` in a `Graph`: over whole sequences, and one step at a time."""

from collections.abc import Sequence

import numpy as np

from fairseq_styleeq.export.graph import Graph, Value

_HIDDEN_RANGE = 1.0


def lstm(graph: Graph, name: str, x: Value, lengths: Value, *, layer: int = 0) -> Value:
    """One layer, in both directions if it has them, in int8 if `name` has an input range.

    `x` is (batch, time, in), padded on the right, and `lengths` is (batch,). The result is
    (batch, time, directions * size), and zero past each length.
    """
    ends = [f"l{layer}"]
    if graph.has_weight(f"{name}.weight_ih_l{layer}_reverse"):
        ends.append(f"l{layer}_reverse")
    by_time = graph.op("Transpose", x, perm=[1, 0, 2])
    if not graph.input_range(name):
        return _in_float(graph, name, ends, by_time, lengths)

    def reverse(rows: Value) -> Value:
        return graph.op("ReverseSequence", rows, lengths, batch_axis=1, time_axis=0)

    outputs = [_in_int8(graph, name, ends[0], by_time)]
    outputs += [reverse(_in_int8(graph, name, end, reverse(by_time))) for end in ends[1:]]
    times = graph.op("Range", 0, graph.op("Squeeze", graph.op("Shape", by_time, end=1)), 1)
    is_real = graph.op("Unsqueeze", graph.op("Less", graph.op("Unsqueeze", times, [1]), lengths), [2])
    masked = graph.op("Mul", graph.op("Concat", *outputs, axis=2), graph.cast(is_real, np.float32))
    return graph.op("Transpose", masked, perm=[1, 0, 2])


def lstm_step(
    graph: Graph, name: str, x: Value, hidden: Value, cell: Value, *, end: str = "l0"
) -> tuple[Value, Value]:
    """The next hidden state and cell, each (batch, size), after `x` (batch, in). `end` names the layer.

    The recurrent product is taken in int8, and so is the input's if `name` has an input range.
    """
    op = graph.op

    def product(kind: str, value: Value, input_range: float | None) -> Value:
        weight, bias = f"{name}.weight_{kind}_{end}", f"{name}.bias_{kind}_{end}"
        return graph.linear(name, value, input_range=input_range, weight=weight, bias=bias)

    is_first = end.startswith("l0")  # the other layers read a hidden state
    from_input = product("ih", x, None if is_first else _HIDDEN_RANGE)
    gates = op("Add", from_input, product("hh", hidden, _HIDDEN_RANGE))
    admit, keep, candidate, emit = graph.ops("Split", 4, gates, axis=-1)
    kept = op("Mul", op("Sigmoid", keep), cell)
    cell = op("Add", kept, op("Mul", op("Sigmoid", admit), op("Tanh", candidate)))
    return op("Mul", op("Sigmoid", emit), op("Tanh", cell)), cell


def _size(graph: Graph, name: str, end: str) -> int:
    return graph.shape(f"{name}.weight_hh_{end}")[1]


def _in_int8(graph: Graph, name: str, end: str, by_time: Value) -> Value:
    """ONNX Runtime's own int8 LSTM measures its scales on each batch, so this one is a loop of steps."""
    shape = graph.op("Concat", graph.op("Shape", by_time, start=1, end=2), [_size(graph, name, end)], axis=0)
    zeros = graph.op("ConstantOfShape", shape)

    def step(hidden: Value, cell: Value, x: Value) -> tuple[Value, ...]:
        hidden, cell = lstm_step(graph, name, x, hidden, cell, end=end)
        return hidden, cell, hidden

    return graph.scan(step, [zeros, zeros], by_time)


def _in_float(graph: Graph, name: str, ends: Sequence[str], by_time: Value, lengths: Value) -> Value:
    size = _size(graph, name, ends[0])
    # torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
    order = graph.constant(np.arange(4 * size).reshape(4, size)[[0, 3, 1, 2]].reshape(1, -1))

    def stacked(kind: str) -> Value:
        parts = [graph.op("Gather", graph.weight(f"{name}.{kind}_{end}"), order) for end in ends]
        return graph.op("Concat", *parts, axis=0)

    outputs = graph.op(
        "LSTM",
        by_time,
        stacked("weight_ih"),
        stacked("weight_hh"),
        graph.op("Concat", stacked("bias_ih"), stacked("bias_hh"), axis=1),
        graph.cast(lengths, np.int32),
        hidden_size=size,
        direction="bidirectional" if len(ends) == 2 else "forward",
    )
    by_batch = graph.op("Transpose", outputs, perm=[2, 0, 1, 3])
    return graph.op("Reshape", by_batch, [0, 0, len(ends) * size])
