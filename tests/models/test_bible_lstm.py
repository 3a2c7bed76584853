import torch

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
from fairseq.data import Dictionary

from fairseq_styleeq.models.bible_lstm import BibleLstm, BibleLstmConfig, Decoder, Encoder

DICTIONARY = Dictionary()
A, B, C = map(DICTIONARY.add_symbol, "abc")
PAD, END = DICTIONARY.pad(), DICTIONARY.eos()


def build():
    config = BibleLstmConfig(embed_dim=8, hidden_dim=8, layers=2)
    torch.manual_seed(0)
    return BibleLstm(Encoder(config, DICTIONARY), Decoder(config, DICTIONARY)).eval()


def test_a_checkpoint_without_a_bridge_starts_from_zeros():
    model, old = build(), build()
    old.load_state_dict({name: each for name, each in model.state_dict().items() if "bridge" not in name})
    inputs = torch.tensor([[A, B, END]]), torch.tensor([3]), torch.tensor([[END, C]])
    assert not torch.allclose(model(*inputs)[0], old(*inputs)[0])
    for weight in model.decoder.bridge.parameters():
        torch.nn.init.zeros_(weight)
    assert torch.equal(model(*inputs)[0], old(*inputs)[0])


def test_padding_on_the_left_reads_as_on_the_right():
    model = build()

    def logits(sources):
        return model(torch.tensor(sources), torch.tensor([4, 2, 2]), torch.full((3, 1), END))[0]

    left = logits([[A, B, C, END], [PAD, PAD, A, END], [PAD, PAD, B, END]])
    torch.testing.assert_close(left, logits([[A, B, C, END], [A, END, PAD, PAD], [B, END, PAD, PAD]]))
    assert not torch.allclose(left[1], left[2])
