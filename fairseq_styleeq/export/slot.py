"""`styleeq_slot` as a bundle: four graphs, the vocabulary, the inventory, and tables of counts."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from fairseq_styleeq.controls.rates import describe_rates
from fairseq_styleeq.controls.vocabulary import PAD
from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.engines.slot.engine import SlotEngine
from fairseq_styleeq.engines.slot.settings import Settings
from fairseq_styleeq.export.calibration import measure_input_ranges
from fairseq_styleeq.export.checkpoints import Loaded
from fairseq_styleeq.export.graph import Graph, Value
from fairseq_styleeq.export.lstm import lstm, lstm_step
from fairseq_styleeq.models.slot import SlotModel
from fairseq_styleeq.models.slot_networks import graph_name
from fairseq_styleeq.search.budget import AUTO
from fairseq_styleeq.search.stepping import COUNT_CODES
from fairseq_styleeq.tasks.styleeq import StyleEQTask

_DESCRIPTIONS = {
    "gothic": "gothic novels, from Walpole to Stoker",
    "philosophy": "philosophy, from Plato in translation to Russell",
    "scifi": "science fiction, mostly of the pulp magazines",
}
_SIBLINGS_PER_STYLE = 20_000
_CALIBRATION_SENTENCES = 256
SIZES = (
    "encoder_embed_dim",
    "encoder_hidden_size",
    "encoder_layers",
    "decoder_hidden_size",
    "chooser_embed_dim",
    "chooser_hidden_size",
)
# The layers that take the most time. The others are stored in int8 and multiplied in float.
_INT8_LAYERS = (
    "filler.encoder.",
    "filler.word_",
    "filler.decoder",
    "filler.hidden",
    "filler.output",
    "chooser.reader",
    "chooser.tag_hidden",
)


def export(loaded: Loaded, *, quantize: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    task = loaded.task
    ranges = loaded.origin["input_ranges"] if loaded.origin else _input_ranges(loaded.model, task)
    sizes = {name: loaded.cfg.model[name] for name in SIZES}

    styles = []
    tables: dict[str, np.ndarray] = {}
    for index, name in enumerate(task.corpus.styles):
        shapes, counts = task.shapes(index)
        counted = {
            control: column
            for control, column in zip(task.controls.names, counts.T, strict=True)
            if AUTO not in column
        }
        styles.append(
            {
                "name": name,
                "description": _DESCRIPTIONS.get(name, ""),
                **describe_rates(counted, shapes[:, 0]),
            }
        )
        tables |= _sibling_tables(name, shapes, counts)
    words = task.vocabulary.words
    fields = {
        "modes": SlotEngine.MODES,
        "requests": SlotEngine.REQUESTS,
        "styles": styles,
        "base_styles": len(styles),
        "controls": describe_controls(task.controls),
        "annotator": task.corpus.annotator,
        "inventory": {"sets": len(task.inventory.sets), "wordings": len(task.inventory.keys)},
        "sizes": sizes,
        "input_ranges": ranges,
        "settings": asdict(Settings()),
    }
    files = {
        **_graphs(loaded.weights, sizes, ranges, quantize=quantize),
        "vocabulary.json": {"words": words, "common": " ".join(sorted(task.vocabulary.common))},
        "wordings.json": task.inventory.to_json(),
        "siblings.npz": tables,
    }
    return fields, files


def _input_ranges(model: SlotModel, task: StyleEQTask) -> dict[str, float]:
    train = task.sentences(task.cfg.train_subset)
    sample = train.select(np.linspace(0, len(train) - 1, _CALIBRATION_SENTENCES).astype(np.intp))

    def run() -> None:
        model(**sample.batch())
        features, _ = sample.whole(task.vocabulary.name_kind)
        model.chooser.read(features, (features[..., 0] != PAD).sum(dim=1))

    return {
        name.removesuffix(".ahead"): value
        for name, value in measure_input_ranges(model, run).items()
        if name.startswith(_INT8_LAYERS) and not name.endswith(".back")
    }


def _sibling_tables(style: str, shapes: np.ndarray, counts: np.ndarray) -> dict[str, np.ndarray]:
    """An even sample of a style's sentences, by column, which compresses best."""
    rows = np.linspace(0, len(shapes) - 1, min(len(shapes), _SIBLINGS_PER_STYLE)).astype(np.intp)
    rows = rows[np.lexsort(shapes[rows].T[::-1])]
    return {
        f"{style}.{name}": table[rows].clip(-1, 127).astype(np.int8).T.copy()
        for name, table in (("shapes", shapes), ("counts", counts))
    }


def _graphs(
    weights: Mapping[str, Any], sizes: Mapping[str, int], ranges: Mapping[str, float], *, quantize: bool
) -> dict[str, bytes]:
    """The graphs of a model with this `state_dict`."""
    named = {graph_name(name): weight for name, weight in weights.items()}
    # Flat arrays are stored as floats. These are small, and each style's values must not depend on the
    # others'.
    named["chooser.prior"] = np.asarray(named["chooser.prior"]).reshape(-1)
    sizes = {**sizes, "controls": named["filler.encoder_counts.weight"].shape[1] // COUNT_CODES.shape[1]}
    graphs = {}
    for name, build in (("encode", _encode), ("step", _step), ("read", _read), ("choose", _choose)):
        graph = Graph(named, quantize=quantize, input_ranges=ranges)
        build(graph, sizes, len(named["chooser.styles.weight"]))
        graphs[f"{name}.onnx"] = graph.serialize()
    return graphs


def _tokens(graph: Graph, name: str) -> tuple[Value, Value]:
    features = graph.input("features", np.int64, ["batch", "length", 3])
    lengths = graph.input("lengths", np.int64, ["batch"])
    return graph.op("ReduceSum", graph.embedding(f"{name}.table.weight", features), [2], keepdims=0), lengths


def _coded_counts(graph: Graph, controls: int) -> Value:
    levels = graph.input("levels", np.int64, ["batch", controls])
    return graph.op("Reshape", graph.op("Gather", COUNT_CODES, levels), [-1, controls * COUNT_CODES.shape[1]])


def _encode(graph: Graph, sizes: Mapping[str, int], styles: int) -> None:
    """`GapFiller.encode`."""
    states, lengths = _tokens(graph, "filler.tokens")
    counts = graph.linear("filler.encoder_counts", _coded_counts(graph, sizes["controls"]))
    style = graph.embedding("filler.styles.weight", graph.input("styles", np.int64, ["batch"]))
    halves = [sizes["encoder_embed_dim"], sizes["decoder_hidden_size"]]
    for_encoder, for_decoder = graph.ops("Split", 2, style, halves, axis=1)
    states = graph.op("Add", states, graph.op("Unsqueeze", graph.op("Add", for_encoder, counts), [1]))
    for depth in range(sizes["encoder_layers"]):
        outputs = lstm(graph, f"filler.encoder.{depth}", states, lengths)
        states = graph.op("Add", states, outputs) if depth else outputs
    shifted = graph.op("Pad", graph.linear("filler.word_before", states), [0, 1, 0, 0, 0, 0])
    before = graph.op("Slice", shifted, [0], [-1], [1])
    gaps = graph.op("Add", before, graph.linear("filler.word_after", states))
    graph.output("gaps", graph.op("Add", gaps, graph.op("Unsqueeze", for_decoder, [1])))


def _step(graph: Graph, sizes: Mapping[str, int], styles: int) -> None:
    """One step of `GapFiller.decode`."""
    size = sizes["decoder_hidden_size"]
    gaps = graph.input("gaps", np.float32, ["batch", size])
    previous = graph.embedding("filler.actions.weight", graph.input("previous", np.int64, ["batch"]))
    counts = graph.linear("filler.decoder_counts", _coded_counts(graph, sizes["controls"]), input_range=1.0)
    inputs = graph.op("Add", graph.op("Add", gaps, previous), counts)
    hidden, cell = (graph.input(name, np.float32, ["batch", size]) for name in ("hidden", "cell"))
    hidden, cell = lstm_step(graph, "filler.decoder", inputs, hidden, cell)
    top = graph.op("Relu", graph.linear("filler.hidden", graph.op("Concat", hidden, inputs, axis=1)))
    graph.output("scores", graph.op("LogSoftmax", graph.linear("filler.output", top)))
    graph.output("new_hidden", hidden)
    graph.output("new_cell", cell)


def _read(graph: Graph, sizes: Mapping[str, int], styles: int) -> None:
    """`WordingChooser.read`, with the likeliest tags."""
    states = lstm(graph, "chooser.reader", *_tokens(graph, "chooser.tokens"))
    logits = graph.linear("chooser.tagger", graph.op("Relu", graph.linear("chooser.tag_hidden", states)))
    graph.output("states", states)
    graph.output("tags", graph.op("ArgMax", logits, axis=2, keepdims=0), np.int64)


def _choose(graph: Graph, sizes: Mapping[str, int], styles: int) -> None:
    """`WordingChooser.choose` for all styles: the fit and the prior, each (wordings, styles)."""
    contexts = graph.input("contexts", np.float32, ["slots", 2 * sizes["chooser_hidden_size"]])
    slots, wordings = (graph.input(name, np.int64, ["wordings"]) for name in ("slots", "wordings"))
    context = graph.op("Unsqueeze", graph.linear("chooser.context", contexts), [1])
    styled = graph.op("Relu", graph.op("Add", context, graph.weight("chooser.styles.weight")))
    queries = graph.op("Gather", graph.linear("chooser.query", styled), slots)
    keys = graph.op("Unsqueeze", graph.embedding("chooser.wordings.weight", wordings), [1])
    graph.output("fits", graph.op("ReduceSum", graph.op("Mul", queries, keys), [2], keepdims=0))
    prior = graph.op("Transpose", graph.op("Reshape", graph.weight("chooser.prior"), [styles, -1]))
    graph.output("priors", graph.op("Gather", prior, wordings))
