import numpy as np
import onnx
import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from fairseq_styleeq.engines.bundle import start_session
from fairseq_styleeq.export import write_bundle
from fairseq_styleeq.export.calibration import measure_input_ranges
from fairseq_styleeq.export.graph import Graph
from fairseq_styleeq.export.lstm import lstm, lstm_step
from fairseq_styleeq.models.graph_weights import read_weights

TOKENS = np.random.default_rng(0).integers(0, 50, (6, 7))
LENGTHS = np.array([7, 3, 1, 5, 7, 2])


class Tagger(nn.Module):
    """One of each kind of layer, with its output tied to its embeddings."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(50, 16, padding_idx=0)
        self.lstm = nn.LSTM(16, 12, num_layers=2, bidirectional=True, batch_first=True)
        self.norm = nn.LayerNorm(24)
        self.hidden = nn.Linear(24, 16)

    def forward(self, tokens, lengths):
        packed = pack_padded_sequence(self.embed(tokens), lengths, batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return torch.tanh(self.hidden(self.norm(states))) @ self.embed.weight.T


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    return Tagger().eval().requires_grad_(False)


def arrays(module):
    return {name: tensor.numpy() for name, tensor in module.state_dict().items()}


def run_torch(model):
    return model(torch.tensor(TOKENS), torch.tensor(LENGTHS)).numpy()


def build(model, *, quantize, weights=None):
    ranges = measure_input_ranges(model, lambda: run_torch(model))
    graph = Graph(weights or arrays(model), quantize=quantize, input_ranges=ranges)
    x = graph.embedding("embed.weight", graph.input("tokens", np.int64, ["batch", "time"]))
    lengths = graph.input("lengths", np.int64, ["batch"])
    for layer in range(2):
        x = lstm(graph, "lstm", x, lengths, layer=layer)
    x = graph.op("Tanh", graph.linear("hidden", graph.layer_norm("norm", x)))
    graph.output("scores", graph.linear("output", x, weight="embed.weight", input_range=1.0))
    return graph.serialize()


def run(content, rows=slice(None)):
    return start_session(content).run(None, {"tokens": TOKENS[rows], "lengths": LENGTHS[rows]})[0]


def weight_bytes(content):
    return sum(len(tensor.raw_data) for tensor in onnx.load_model_from_string(content).graph.initializer)


def test_float_graph_equals_torch(model):
    np.testing.assert_allclose(run(build(model, quantize=False)), run_torch(model), atol=1e-4)


def test_int8_graph_is_close_to_torch_and_smaller(model):
    content, expected = build(model, quantize=True), run_torch(model)
    assert 0 < np.linalg.norm(run(content) - expected) < 0.04 * np.linalg.norm(expected)
    assert weight_bytes(content) < 0.5 * weight_bytes(build(model, quantize=False))


def test_int8_scores_do_not_depend_on_the_batch(model):
    content = build(model, quantize=True)
    alone = np.concatenate([run(content, slice(row, row + 1)) for row in range(len(TOKENS))])
    np.testing.assert_allclose(alone, run(content), atol=1e-5)


def test_multiplied_weights_cannot_overflow_16_bits(model):
    tensors = onnx.load_model_from_string(build(model, quantize=True)).graph.initializer
    peaks = {tensor.name: np.abs(onnx.numpy_helper.to_array(tensor)).max() for tensor in tensors}
    for name in ("hidden.weight", "embed.weight", "lstm.weight_ih_l0", "lstm.weight_hh_l1_reverse"):
        assert 2 * 255 * int(peaks[name]) < 2**15


@pytest.mark.parametrize(("quantize", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_lstm_step_equals_torch(quantize, tolerance):
    torch.manual_seed(1)
    layers = nn.ModuleDict({"rnn": nn.LSTM(8, 12)}).requires_grad_(False)
    x, hidden, cell = torch.randn(5, 8), torch.randn(5, 12).tanh(), torch.randn(5, 12)
    _, expected = layers["rnn"](x[None], (hidden[None], cell[None]))
    feed = {"x": x.numpy(), "hidden": hidden.numpy(), "cell": cell.numpy()}
    graph = Graph(arrays(layers), quantize=quantize, input_ranges={"rnn": 4.0})
    state = lstm_step(graph, "rnn", *(graph.input(name, np.float32, feed[name].shape) for name in feed))
    graph.output("new_hidden", state[0])
    graph.output("new_cell", state[1])
    actual = start_session(graph.serialize()).run(None, feed)
    np.testing.assert_allclose(actual, torch.cat(expected).numpy(), atol=tolerance)


@pytest.mark.parametrize(("quantize", "tolerance"), [(False, 0), (True, 1 / 127)])
def test_weights_come_back_and_export_again_to_the_same_bytes(model, tmp_path, quantize, tolerance):
    content = build(model, quantize=quantize)
    manifest = {"architecture": "tagger", "modes": ["free"], "requests": [], "styles": [{"name": "plain"}]}
    weights = read_weights(write_bundle(tmp_path / "bundle", manifest, {"tagger.onnx": content}))
    assert weights.keys() == arrays(model).keys()
    for name, original in arrays(model).items():
        np.testing.assert_allclose(weights[name], original, atol=tolerance * np.abs(original).max())
    assert build(model, quantize=quantize, weights=weights) == content
