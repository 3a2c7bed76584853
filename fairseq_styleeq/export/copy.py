"""``styleeq_copy`` as two ONNX graphs: the encoder, and one step of the decoder.

The arithmetic mirrors `models.copy_network`. What belongs to a style is an input of the graphs and is stored
beside them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from fairseq_styleeq.engines.copy.engine import DEFAULT_SETTINGS, CopyEngine
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export.calibration import measure_input_ranges
from fairseq_styleeq.export.checkpoints import Loaded
from fairseq_styleeq.export.graph import Graph, Value
from fairseq_styleeq.export.lstm import lstm, lstm_step
from fairseq_styleeq.models import copy_network as network
from fairseq_styleeq.models.copy import CopyModel
from fairseq_styleeq.search.budget import class_costs
from fairseq_styleeq.search.cursor import DISTANCES, MATCH_STATES
from fairseq_styleeq.search.vocabulary import PAD

SIZES = ("embed_dim", "encoder_hidden", "encoder_layers", "decoder_hidden", "inner_dim")

_CALIBRATION_PAIRS = 96
_CALIBRATION_BATCH = 32
_ADAPTER_HEADROOM = 1.5
# These small layers decide what is copied, and which version is read; they are multiplied in float.
_FLOAT_LAYERS = ("encoder.version", "encoder.summary", "encoder.pointer_keys", "decoder.pointer")


def export(loaded: Loaded, *, quantize: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest's fields and the files of a bundle."""
    model, info = loaded.model, loaded.task.info
    if info.tokenizer != "plain":
        raise StyleEQError("a bundle runs without sacremoses; train on a corpus made with --tokenizer plain")
    ranges = _input_ranges(loaded) if quantize else {}
    encoder, decoder = (Graph(loaded.weights, quantize=quantize, input_ranges=ranges) for _ in range(2))
    _build_encoder(encoder, model)
    _build_step(decoder, model)
    sizes = {name: model.cfg[name] for name in SIZES} | {
        "source_versions": model.encoder.version.out_features
    }
    fields = {"modes": CopyEngine.MODES, "requests": CopyEngine.REQUESTS, "settings": DEFAULT_SETTINGS}
    fields |= {"styles": info.styles, "controls": info.controls, "sizes": sizes}
    styles = {
        name: array for at in range(len(info.styles)) for name, array in _style_arrays(model, at).items()
    }
    return fields, {
        "encoder.onnx": encoder.serialize(),
        "decoder.onnx": decoder.serialize(),
        "styles.npz": styles,
        "pieces.json": {"symbols": loaded.task.vocabulary.symbols, "merges": info.merges},
        "words.json": info.words,
    }


def _style_arrays(model: CopyModel, index: int) -> dict[str, Any]:
    """What ``styles.npz`` holds for one style: its vector and, if it was learned later, its adapter."""
    arrays = {f"vector{index}": model.style_vectors()[index]}
    if str(index) in model.adapters:
        down, up = model.adapters[str(index)].parameters()
        arrays |= {f"down{index}": down.T, f"up{index}": up.T}
    return {name: tensor.detach().contiguous().numpy() for name, tensor in arrays.items()}


def ranges_by_layer(by_weight: Mapping[str, float]) -> dict[str, float]:
    """The input ranges that a graph was built with, from those of its weights. A recurrent one's is fixed."""
    return {
        "output" if name == "embed.weight" else name.rpartition(".")[0]: value
        for name, value in by_weight.items()
        if ".weight_hh" not in name
    }


def _input_ranges(loaded: Loaded) -> dict[str, float]:
    if loaded.origin:
        return dict(loaded.origin["input_ranges"])
    loaded.task.load_dataset(loaded.task.cfg.train_subset)
    pairs = loaded.task.dataset(loaded.task.cfg.train_subset)
    sample = np.linspace(0, len(pairs) - 1, _CALIBRATION_PAIRS).astype(int)

    def run() -> None:
        for indices in sample.reshape(-1, _CALIBRATION_BATCH):
            loaded.model(**pairs.collater([pairs[index] for index in indices])["net_input"])

    loaded.model.train()  # so that some counts are shown
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        ranges = measure_input_ranges(loaded.model, run)
    loaded.model.eval()
    # The tied output layer is no module. It reads what the pointer reads, plus a learned style's adapter.
    ranges["output"] = _ADAPTER_HEADROOM * ranges["decoder.pointer"]
    return {name: value for name, value in ranges.items() if not name.startswith(_FLOAT_LAYERS)}


def _build_encoder(graph: Graph, model: CopyModel) -> None:
    dim, op = model.cfg.embed_dim, graph.op
    source = graph.input("source", np.int64, ["batch", "source"])
    style = graph.input("style", np.float32, [dim])
    real = op("Not", op("Equal", source, PAD))
    lengths = op("ReduceSum", graph.cast(real, np.int64), [1], keepdims=0)

    def reverse(rows: Value) -> Value:
        return op("ReverseSequence", rows, lengths, batch_axis=0, time_axis=1)

    states = embedded = op(
        "Add", op("Mul", graph.embedding("embed.weight", source), model.embed_scale), style
    )
    for depth in range(model.cfg.encoder_layers):
        forwards = lstm(graph, f"encoder.forwards.{depth}", states, lengths)
        backwards = reverse(lstm(graph, f"encoder.backwards.{depth}", reverse(states), lengths))
        both = op("Concat", forwards, backwards, axis=-1)
        states = op("Add", states, both) if depth else both
    total = op("ReduceSum", states, [1], keepdims=0)  # the LSTMs give zeros past each length
    mean = op("Div", total, op("Unsqueeze", graph.cast(lengths, np.float32), [1]))
    versions = op("Softmax", graph.linear("encoder.version", mean), axis=-1)
    states = graph.layer_norm("encoder.norm", op("Add", graph.linear("encoder.project", states), embedded))

    def heads(rows: Value, count: int, order: list[int]) -> Value:
        return op("Transpose", op("Reshape", rows, [0, 0, count, -1]), perm=order)

    graph.output("states", states)
    graph.output("values", heads(states, network.HEADS, [0, 2, 1, 3]))
    graph.output("keys", heads(graph.linear("encoder.keys", states), network.HEADS, [0, 2, 3, 1]))
    graph.output("pointer_keys", heads(graph.linear("encoder.pointer_keys", states), 1, [0, 2, 3, 1]))
    graph.output("summary", graph.linear("encoder.summary", versions))


def _build_step(graph: Graph, model: CopyModel) -> None:
    """A row is a hypothesis of sentence `owners[row]`. The encoder's outputs come once a sentence.

    For attention the rows are laid out by sentence, so that no keys are copied: `grid` has each sentence's
    rows, filled up with any, and `seats` each row's place among its sentence's.
    """
    dim, hidden_dim, op = model.cfg.embed_dim, model.cfg.decoder_hidden, graph.op
    controls, size = class_costs().shape[1], dim // network.HEADS
    integers: dict[str, list[int | str]] = {
        **{name: ["rows"] for name in ("owners", "seats", "previous", "position", "wait")},
        **{name: ["rows", "source"] for name in ("distance", "match")},
        "budget": ["rows", controls],
        "source": ["batch", "source"],
        "grid": ["batch", "beam"],
    }
    floats: dict[str, list[int | str]] = {
        **{name: ["rows", hidden_dim] for name in ("hidden", "cell")},
        "states": ["batch", "source", dim],
        "values": ["batch", network.HEADS, "source", size],
        "keys": ["batch", network.HEADS, size, "source"],
        "pointer_keys": ["batch", 1, network.POINTER_DIM, "source"],
        "summary": ["batch", dim],
        "style": [dim],
        "inner_style": [model.cfg.inner_dim],
        "down": [dim, "adapter"],
        "up": ["adapter", dim],
    }
    for dtype, shapes in ((np.int64, integers), (np.float32, floats)):
        for name, shape in shapes.items():
            graph.input(name, dtype, shape)
    own = {name: op("Gather", name, "owners") for name in ("source", "summary")}
    padding = op("Unsqueeze", op("Where", op("Equal", own["source"], PAD), network.MASKED, 0.0), [1])

    under_cursor = op("GatherND", "states", _by_owner(graph, "position"))
    left = op("Clip", op("Add", "budget", 1), 0, network.BUDGET_STATES - 1)
    left = op("Add", left, np.arange(controls) * network.BUDGET_STATES)
    budget = op("ReduceSum", op("Gather", graph.weight("decoder.budget.weight"), left), [1], keepdims=0)
    setting = op("Sum", budget, graph.embedding("decoder.wait.weight", "wait"), own["summary"], "style")
    embedded = op("Add", op("Mul", graph.embedding("embed.weight", "previous"), model.embed_scale), setting)
    hidden, cell = lstm_step(
        graph, "decoder.lstm", op("Concat", embedded, under_cursor, axis=1), "hidden", "cell"
    )
    output = op("Add", graph.linear("decoder.project", hidden), op("Mul", setting, network.SETTING_SHORTCUT))

    query = graph.linear("decoder.query", graph.layer_norm("decoder.query_norm", output))
    query, biases = graph.ops("Split", 2, query, [dim, network.HEADS * (DISTANCES + MATCH_STATES)], axis=1)
    weights = _attend(graph, query, "keys", biases, padding, heads=network.HEADS, size=size)
    context = op("Flatten", _times_own(graph, weights, "values"))
    output = op("Add", output, graph.linear("decoder.context", op("Concat", context, under_cursor, axis=1)))
    inner = graph.linear("decoder.expand", graph.layer_norm("decoder.inner_norm", output))
    inner = graph.linear("decoder.contract", op("Relu", op("Add", inner, "inner_style")))
    output = graph.layer_norm("decoder.norm", op("Add", output, inner))
    output = op("Add", output, op("MatMul", op("Relu", op("MatMul", output, "down")), "up"))

    parts = [network.POINTER_DIM, DISTANCES + MATCH_STATES, 1]
    query, biases, gate = graph.ops("Split", 3, graph.linear("decoder.pointer", output), parts, axis=1)
    pointer = _attend(graph, query, "pointer_keys", biases, padding, heads=1, size=network.POINTER_DIM)
    logits = graph.linear("output", output, weight="embed.weight", bias="output_bias")
    graph.output("written", op("Softmax", logits, axis=1))
    graph.output("pointer", op("Flatten", pointer))
    graph.output("gate", op("Sigmoid", gate))
    graph.output("next_hidden", hidden)
    graph.output("next_cell", cell)


def _attend(
    graph: Graph, query: Value, keys: Value, biases: Value, padding: Value, *, heads: int, size: int
) -> Value:
    """Weights ``[rows, heads, source]``."""
    op = graph.op
    query, biases = (op("Reshape", rows, [0, heads, -1]) for rows in (query, biases))
    terms = [_times_own(graph, op("Mul", query, size**-0.5), keys), padding]
    for name, offset in (("distance", 0), ("match", DISTANCES)):
        indices = op("Expand", op("Unsqueeze", op("Add", name, offset), [1]), [1, heads, 1])
        terms.append(op("GatherElements", biases, indices, axis=2))
    return op("Softmax", op("Sum", *terms), axis=-1)


def _times_own(graph: Graph, rows: Value, matrices: Value) -> Value:
    """Each of `rows` ``[rows, heads, m]`` times its sentence's `matrices` ``[batch, heads, m, n]``."""

    def swap(value: Value) -> Value:
        return graph.op("Transpose", value, perm=[0, 2, 1, 3])

    products = swap(graph.op("MatMul", swap(graph.op("Gather", rows, "grid")), matrices))
    return graph.op("GatherND", products, _by_owner(graph, "seats"))


def _by_owner(graph: Graph, places: Value) -> Value:
    """Each row's sentence and its place in it, ``[rows, 2]``."""
    return graph.op("Concat", *(graph.op("Unsqueeze", each, [1]) for each in ("owners", places)), axis=1)
