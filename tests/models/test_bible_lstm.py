import torch

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
from fairseq.data import Dictionary

from fairseq_styleeq.models.bible_lstm import BibleLstm, BibleLstmConfig, Decoder, Encoder


def test_padding_on_the_left_reads_as_on_the_right():
    dictionary, config = Dictionary(), BibleLstmConfig(embed_dim=8, hidden_dim=8, layers=2)
    a, b, c = map(dictionary.add_symbol, "abc")
    pad, end = dictionary.pad(), dictionary.eos()
    torch.manual_seed(0)
    model = BibleLstm(Encoder(config, dictionary), Decoder(config, dictionary)).eval()

    def logits(sources):
        return model(torch.tensor(sources), torch.tensor([4, 2, 2]), torch.full((3, 1), end))[0]

    left = logits([[a, b, c, end], [pad, pad, a, end], [pad, pad, b, end]])
    torch.testing.assert_close(left, logits([[a, b, c, end], [a, end, pad, pad], [b, end, pad, pad]]))
    assert not torch.allclose(left[1], left[2])
