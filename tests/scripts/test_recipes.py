"""The recipes of the papers' models, in both their sizes, for one update each."""

import os
import subprocess

import pytest

from fairseq_styleeq.export.checkpoints import read_checkpoint
from tests.cluster.runs import prepare
from tests.stock import USER_DIR, flags
from tests.toy_bible import toy_bible

SMALL = {"SMALL": "1", "WIDTH": "32"}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("toy"), sentences=60)


def trained(recipe, *args, variables, **options):
    """The settings in the checkpoint. The last of `args` is the folder to save to."""
    command = [USER_DIR.parent / "scripts" / recipe, *args, *flags(max_update=1, cpu=True, **options)]
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[-2000:]
    return read_checkpoint(args[-1] / "checkpoint_last.pt")["cfg"]


@pytest.mark.parametrize(
    ("architecture", "embedding", "size"),
    [("styleeq_gru", "control_embed_dim", 1), ("styleeq_genre_gru", "genre_embed_dim", 17)],
)
def test_a_small_gru_follows_the_width(books, tmp_path, architecture, embedding, size):
    model = trained("train-paper", architecture, books, tmp_path, variables=SMALL)["model"]
    assert (model["hidden_size"], model["decoder_embed_dim"], model[embedding]) == (32, 16, size)


def test_the_papers_gru_trains_by_sgd(books, tmp_path):
    cfg = trained("train-paper", "styleeq_gru", books, tmp_path, variables={}, hidden_size=8)
    assert cfg["optimization"]["lr"] == [0.25] and cfg["model"]["decoder_embed_dim"] == 512


@pytest.mark.parametrize(
    ("variables", "given", "optimizer", "epsilon", "layers"),
    [({}, None, "adam", 8e-7, 3), ({}, "muon", "muon", None, 3), (SMALL, None, "muon", None, 1)],
)
def test_the_lstm_trains(tmp_path_factory, tmp_path, variables, given, optimizer, epsilon, layers):
    data = toy_bible(tmp_path_factory).data()
    cfg = trained("train-bible-lstm", data, tmp_path, variables=variables, optimizer=given, hidden_dim=8)
    assert (cfg["optimizer"]["_name"], cfg["optimizer"].get("adam_eps")) == (optimizer, epsilon)
    assert cfg["model"]["layers"] == layers
