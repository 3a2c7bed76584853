"""A small builder of ONNX graphs from a model's named weights, in float or int8.

    graph = Graph(weights, quantize=True, input_ranges=ranges)
    tokens = graph.input("tokens", np.int64, ["batch"])
    hidden = graph.op("Tanh", graph.linear("hidden", graph.embedding("embed.weight", tokens)))
    graph.output("scores", graph.linear("output", hidden))
    content = graph.serialize()

Weights keep torch's names and layout in the file, so `models.graph_weights` can give them back.
Whatever depends on weights alone (transposing, reordering gates) is folded when ONNX Runtime loads the graph.

An int8 matrix has one scale a row. An int8 linear layer has a fixed scale for its input, because a scale
measured at run time would make a sentence's scores depend on the rest of its batch.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import helper, numpy_helper

from fairseq_styleeq.models.graph_weights import (
    INT8_LIMIT,
    INT8_PRODUCT,
    SCALE_BITS,
    SCALES,
    UNNAMED,
)

Value = str
"""The name of a tensor in the graph."""

Floats = NDArray[np.float32]

_OPSET = 17
_IR_VERSION = 8
_RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's own operators
# Without VNNI, x86 adds pairs of uint8 x int8 products in 16 bits. 2 x 255 x 64 is the most that fits.
_MULTIPLIED_LIMIT = 64
_INPUT_ZERO = np.uint8(128)


class Graph:
    """An ONNX graph under construction.

    `weights` maps names to arrays, as a `state_dict` does; those that the graph uses are stored in it.
    `input_ranges` maps the name of a linear layer to the largest magnitude of its input (see `calibration`).
    """

    def __init__(
        self,
        weights: Mapping[str, ArrayLike],
        *,
        quantize: bool,
        input_ranges: Mapping[str, float] | None = None,
    ) -> None:
        self._weights = weights
        self._quantize = quantize
        self._input_ranges = input_ranges or {}
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._limits: dict[str, int | None] = {}  # for each weight in use, its int8 range; None for float
        self._count = 0

    def input(self, name: str, dtype: DTypeLike, shape: Sequence[int | str]) -> Value:
        """Declare an input. A string in `shape` names a dimension that varies."""
        self._inputs.append(helper.make_tensor_value_info(name, _element_type(dtype), shape))
        return name

    def output(self, name: str, value: Value, dtype: DTypeLike = np.float32) -> None:
        """Declare `value` as the next output."""
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, _element_type(dtype), None))

    def constant(self, value: ArrayLike) -> Value:
        """A fixed tensor. Python floats become float32, and Python integers int64."""
        array = np.asarray(value)
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        self._constants.append(numpy_helper.from_array(array, self._new_name()))
        return self._constants[-1].name

    def op(self, kind: str, *inputs: Value | ArrayLike, **attributes: Any) -> Value:
        """Any operator of opset 17. Inputs that are not values become constants; "" omits an optional one."""
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Value | ArrayLike, **attributes: Any) -> list[Value]:
        """An operator with `count` outputs, such as `Split` or `TopK`."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [self._new_name() for _ in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def cast(self, value: Value, dtype: DTypeLike) -> Value:
        return self.op("Cast", value, to=_element_type(dtype))

    def has_weight(self, name: str) -> bool:
        return name in self._weights

    def shape(self, name: str) -> tuple[int, ...]:
        return np.shape(self._weights[name])

    def input_range(self, name: str) -> float | None:
        """The range of the layer's input, if its product is to be taken in int8."""
        return self._input_ranges.get(name) if self._quantize else None

    def weight(self, name: str) -> Value:
        """A weight as floats. A matrix is stored in int8, and expanded when the graph is loaded."""
        if not self._store(name, INT8_LIMIT):
            return name
        return self.op("Mul", self.cast(name, np.float32), name + SCALES)

    def embedding(self, name: str, indices: Value) -> Value:
        """Rows of the matrix `name`: (...) -> (..., width). The table stays int8 in memory."""
        quantized = self._store(name, INT8_LIMIT)
        rows = self.op("Gather", name, indices)
        if not quantized:
            return rows
        return self.op("Mul", self.cast(rows, np.float32), self.op("Gather", name + SCALES, indices))

    def linear(
        self,
        name: str,
        x: Value,
        *,
        input_range: float | None = None,
        weight: str | None = None,
        bias: str | None = None,
    ) -> Value:
        """torch's `Linear`: (..., in) -> (..., out), from `name`.weight and, if there is one, `name`.bias.

        `weight` and `bias` give other names, as for tied embeddings. The product is taken in int8 if the
        layer has an input range, here or in `input_ranges`; inputs beyond the range are clipped to it.
        """
        weight = weight or f"{name}.weight"
        bias = bias or f"{name}.bias"
        offsets = self.weight(bias) if self.has_weight(bias) else ""
        input_range = input_range or self.input_range(name)
        if not (input_range and self._store(weight, _MULTIPLIED_LIMIT)):
            y = self.op("MatMul", x, self.op("Transpose", self.weight(weight)))
            return self.op("Add", y, offsets) if offsets else y
        step = input_range / INT8_LIMIT
        return self.op(
            INT8_PRODUCT,
            self.op("QuantizeLinear", x, step, _INPUT_ZERO),
            self.op("Transpose", weight),
            step,
            self.op("Reshape", weight + SCALES, [-1]),
            _INPUT_ZERO,
            "",
            offsets,
            domain=_RUNTIME_DOMAIN,
        )

    def layer_norm(self, name: str, x: Value, *, epsilon: float = 1e-5) -> Value:
        """torch's `LayerNorm` over the last dimension."""
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def scan(self, step: Callable[..., Sequence[Value]], state: Sequence[Value], inputs: Value) -> Value:
        """A loop over the first axis of `inputs`, and its outputs stacked along that axis.

        `step` builds the body: from the parts of the state and one input, to the new parts and one output.
        """
        outer, self._nodes = self._nodes, []
        given = [self._new_name() for _ in range(len(state) + 1)]
        results = [self.op("Identity", value) for value in step(*given)]
        described = [
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names]
            for names in (given, results)
        ]
        body = helper.make_graph(self._nodes, "step", described[0], described[1])
        self._nodes = outer
        return self.ops("Scan", len(results), *state, inputs, body=body, num_scan_inputs=1)[-1]

    def serialize(self) -> bytes:
        """The content of the `.onnx` file."""
        tensors = list(self._constants)
        for name, limit in self._limits.items():
            weight = np.asarray(self._weights[name], dtype=np.float32)
            if limit is None:
                tensors.append(numpy_helper.from_array(weight, name))
            else:
                rows, scales = _quantize_rows(weight, limit)
                tensors += [
                    numpy_helper.from_array(rows, name),
                    numpy_helper.from_array(scales, name + SCALES),
                ]
        graph = helper.make_graph(self._nodes, "graph", self._inputs, self._outputs, tensors)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()
        )

    def _store(self, name: str, limit: int) -> bool:
        """Mark a weight as used, and say whether it is int8. One used twice gets the narrower range."""
        quantized = np.ndim(self._weights[name]) == 2 and self._quantize
        self._limits[name] = min(limit, self._limits.get(name) or limit) if quantized else None
        return quantized

    def _new_name(self) -> str:
        self._count += 1
        return f"{UNNAMED}{self._count}"


def _quantize_rows(matrix: Floats, limit: int) -> tuple[NDArray[np.int8], Floats]:
    """(rows, width) -> whole numbers within `limit`, and scales (rows, 1). A second pass changes nothing."""
    peaks = np.abs(matrix).max(axis=1, keepdims=True)
    mantissas, exponents = np.frexp(np.where(peaks > 0, peaks / limit, 1))
    scales = np.ldexp(np.rint(mantissas * 2**SCALE_BITS), exponents - SCALE_BITS).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales


def _element_type(dtype: DTypeLike) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))
