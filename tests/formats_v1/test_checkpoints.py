"""Checkpoints of version 1, with the descriptions and sidecars of their data sets."""

from pathlib import Path

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.controls.wordlists import NAMES
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.sidecar import read_sidecar
from fairseq_styleeq.evaluation.bible_sets import PAIRINGS, Pairing
from fairseq_styleeq.evaluation.lines import read_lines, write_lines
from tests.stock import run_fairseq

pytestmark = pytest.mark.usefixtures("stored")

VERSES = [
    "Abel has given the oil to you.",
    "Hagar has brought the bread and the salt to Enoch.",
    "",
    "Dinah has given the wool to him.",
]
#: What `fairseq-interactive --beam 10 --target-style old` printed for them.
DECODED = {
    "copy": [
        verse.replace(" has ", " hath ").replace(" to ", " unto ").replace("you", "thee") for verse in VERSES
    ],
    "lstm": [
        "Abel hath given the water to you.",
        "Hagar hath brought the oil to you.",
        "",
        "Dinah hath given the oil to him.",
    ],
}


def rows():
    return list(read_rows(Path("literary/test.jsonl")))


def test_a_sidecar_has_the_counts_and_spellings_of_its_rows():
    sidecar = read_sidecar(Path("literary/bin/test.sidecar"), styles=["ornate", "plain"])
    assert sidecar.counts.tolist() == [[row["counts"][name] for name in NAMES] for row in rows()]
    assert [sidecar.strings[index] for index in sidecar.spellings] == [
        token for row in rows() for token in row["tokens"]
    ]


@pytest.mark.parametrize(("name", "perplexity"), [("slot", 2.32147), ("gru", 39.3453)])
def test_a_styleeq_checkpoint_has_the_perplexity_that_it_had(name, perplexity):
    from fairseq_styleeq.tasks.decoding import CheckpointDecoder

    decoder = CheckpointDecoder(Path(f"checkpoints/{name}.pt"), Path("literary/bin"))
    assert decoder.perplexity(rows()[:6]) == pytest.approx(perplexity, rel=1e-4)


@pytest.fixture
def evaluate_bible(stored, monkeypatch):
    monkeypatch.setitem(PAIRINGS, "new-old", Pairing("NEW", "OLD"))
    monkeypatch.setitem(PAIRINGS, "new-kjv", Pairing("NEW", "KJV"))
    for folder in ("NEWToOLD", "NEWToKJV"):
        write_lines(stored / f"Data/Samples/{folder}/Dev.sourc", VERSES)
        write_lines(stored / f"Data/Samples/{folder}/Dev.tgt", DECODED["copy"])
    return lambda options: main(f"evaluate bible . --split dev --sets new-old {options}".split())


@pytest.mark.parametrize(("name", "row"), [("lstm", "bible_lstm"), ("copy", "styleeq_copy")])
def test_a_translation_checkpoint_is_scored_on_what_it_decoded(evaluate_bible, capsys, name, row):
    assert evaluate_bible(f"--model checkpoints/{name}.pt --report report") == 0
    assert read_lines("report/NEWToOLD.txt") == DECODED[name]
    assert f"| {row} " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model checkpoints/gru.pt", "not of the task style_translation"),
        ("--model study/key.json", "is no checkpoint"),
        ("--model checkpoints/lstm.pt --data-bin nowhere", "--data-bin"),
        ("--model checkpoints/lstm.pt --sets new-kjv", "has no style kjv"),
    ],
)
def test_a_checkpoint_that_cannot_be_scored_is_named(evaluate_bible, capsys, options, message):
    assert evaluate_bible(options) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_training_goes_on_from_a_checkpoint(stored):
    sizes = {"encoder_embed_dim": 8, "encoder_hidden_size": 8, "encoder_layers": 1, "decoder_hidden_size": 16}
    result = run_fairseq(
        "train", stored / "literary/bin", task="styleeq", arch="styleeq_slot", **sizes, chooser_embed_dim=4,
        chooser_hidden_size=4, optimizer="muon", lr=0.02, batch_size=32, num_workers=0, max_update=51,
        restore_file=stored / "checkpoints/slot.pt", save_dir=stored / "resumed", no_epoch_checkpoints=True,
        cpu=True,
    )  # fmt: skip
    assert "@ 50 updates" in result.stderr and "@ 51 updates" in result.stderr


def test_a_checkpoint_is_exported():
    assert main("export checkpoints/copy.pt --out exported".split()) == 0
    assert Rewriter("exported").transfer(VERSES[0], to="old", mode="free").text == DECODED["copy"][0]
