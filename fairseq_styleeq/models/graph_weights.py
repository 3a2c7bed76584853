"""Reads a model's weights back from the ONNX graphs that `export.graph` stored them in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.engines.bundle import Bundle

SCALES = ":scales"  # after a weight's name: its row scales
UNNAMED = "%"  # before the number of a tensor that is not a weight
INT8_LIMIT = 127
#: Scales of this many significant bits, times whole numbers of 7, are exact in float32.
SCALE_BITS = 16
#: ONNX Runtime's operator that scales an int8 product as it is taken.
INT8_PRODUCT = "MatMulIntegerToFloat"


def read_weights(bundle: Bundle) -> dict[str, NDArray[np.float32]]:
    """The weights in a bundle's graphs, as floats, with the names and layout that `Graph` was given."""
    weights, rounded = {}, defaultdict(list)
    for _, arrays in _graphs(bundle):
        for name, array in arrays.items():
            if name + SCALES in arrays:
                rounded[name].append((array.astype(np.float64), arrays[name + SCALES]))
            elif not name.startswith(UNNAMED) and not name.endswith(SCALES):
                weights[name] = array.astype(np.float32)
    return weights | {name: _unrounded(copies) for name, copies in rounded.items()}


def _unrounded(copies: Sequence[tuple[NDArray[Any], NDArray[Any]]]) -> NDArray[np.float32]:
    """A matrix that rounds to each of `copies`, which are whole numbers and their rows' scales.

    Two graphs may round one matrix to different steps, and each copy then bounds it. A row's largest entry
    set the scales, so it is known to their last bit.
    """
    is_largest = np.any([np.abs(rows) == INT8_LIMIT for rows, _ in copies], axis=0)
    lows, highs = [], []
    for rows, scales in copies:
        last_bit = np.ldexp(1.0, np.frexp(scales)[1] - SCALE_BITS)
        slack = np.where(is_largest, np.abs(rows) * last_bit, scales) / 2
        lows.append(rows * scales - slack)
        highs.append(rows * scales + slack)
    return np.asarray((np.max(lows, axis=0) + np.min(highs, axis=0)) / 2, np.float32)


def read_input_ranges(bundle: Bundle) -> dict[str, float]:
    """For each weight that is multiplied in int8, the largest magnitude of the input that it was given."""
    ranges = {}
    for graph, arrays in _graphs(bundle):
        loops = [attribute.g for node in graph.node for attribute in node.attribute]
        nodes = {node.output[0]: node for body in (graph, *loops) for node in body.node}
        for node in nodes.values():
            if node.op_type == INT8_PRODUCT:
                _, transposed, step, *_ = node.input
                ranges[nodes[transposed].input[0]] = float(arrays[step]) * INT8_LIMIT
    return ranges


def _graphs(bundle: Bundle) -> Iterator[tuple[Any, dict[str, NDArray[Any]]]]:
    import onnx  # training needs it for nothing else

    for file in bundle.files:
        if file.endswith(".onnx"):
            bundle.session(file)  # refuses a graph that is not sound
            graph = onnx.load_model_from_string(bundle.graph(file)).graph
            yield graph, {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
