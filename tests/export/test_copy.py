import numpy as np
import pytest
import torch

from fairseq_styleeq.engines.copy.space import CopySpace
from fairseq_styleeq.export.checkpoints import load_checkpoints
from fairseq_styleeq.models.graph_weights import read_weights
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.search.vocabulary import END
from tests.toy_bible import toy_bible


@pytest.mark.parametrize(("quantize", "tolerance"), [(False, 1e-4), (True, 0.1)])
def test_the_graphs_score_a_target_as_the_checkpoint_does(tmp_path_factory, quantize, tolerance):
    toy = toy_bible(tmp_path_factory)
    loaded, bundle = load_checkpoints([toy.checkpoint()]), toy.bundle(quantize=quantize)
    vocabulary = loaded.task.vocabulary
    texts = "Abel has given the oil and the salt to you.", "Abel hath given the salt unto Boaz."
    source, target = (vocabulary.lookup(vocabulary.subwords.encode(text)) for text in texts)
    tagged = torch.tensor([[len(vocabulary) + 1, *source, END]])
    with torch.no_grad():
        prediction, _, pieces = loaded.model(
            tagged, torch.tensor([tagged.size(1)]), torch.tensor([[END, *target]])
        )
        expected = loaded.model.log_probabilities(prediction, pieces)[0].exp().numpy()

    zeros = np.zeros((32, 1), np.float32)
    style = {"vector": bundle.arrays("styles")["vector1"], "down": zeros, "up": zeros.T}
    space = CopySpace(bundle, vocabulary, [source], style=style, counts=count_rows([{}]), beam=1)
    for step, piece in enumerate([*target, END]):
        scores = space.scores()[0]
        allowed = np.isfinite(scores)
        np.testing.assert_allclose(np.exp(scores[allowed]), expected[step, allowed], atol=tolerance)
        assert allowed[piece]
        space.advance(np.array([0]), np.array([piece]))


def test_every_shared_weight_can_be_read_back(tmp_path_factory):
    toy = toy_bible(tmp_path_factory)
    weights = load_checkpoints([toy.checkpoint()]).weights
    recovered = read_weights(toy.bundle())
    assert recovered.keys() == {name for name in weights if not name.startswith("styles.")}
    for name, array in recovered.items():
        np.testing.assert_allclose(array, weights[name], atol=np.abs(weights[name]).max() / 100)
