"""Each architecture through the three stock commands, on a grammar that it must really learn."""

import re
from dataclasses import replace

import numpy as np
import pytest
import torch

import fairseq_styleeq.plugin  # noqa: F401
from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.toy import prepare_toy
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.models.graph_weights import read_weights
from fairseq_styleeq.text.tokens import words
from tests.stock import USER_DIR, hypotheses, run_fairseq

GRU = {
    "encoder_embed_dim": 32,
    "lemma_embed_dim": 8,
    "tag_embed_dim": 8,
    "coarse_tag_embed_dim": 4,
    "decoder_embed_dim": 32,
    "hidden_size": 64,
    "layers": 1,
    "dropout": 0,
    "max_epoch": 3,
}
OPTIONS = {
    "styleeq_slot": {
        "encoder_embed_dim": 32,
        "encoder_hidden_size": 32,
        "decoder_hidden_size": 48,
        "chooser_embed_dim": 32,
        "chooser_hidden_size": 48,
        "max_epoch": 3,
    },
    "styleeq_gru": GRU | {"control_embed_dim": 2},
    "styleeq_genre_gru": GRU | {"genre_embed_dim": 16},
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    prepare_toy(folder)
    prefixes = {f"{split}pref": folder / split for split in ("train", "valid", "test")}
    run_fairseq(
        "preprocess",
        source_lang="content",
        target_lang="text",
        joined_dictionary=True,
        destdir=folder / "bin",
        **prefixes,
    )
    return folder / "bin"


@pytest.fixture(scope="module")
def trained(data):
    """The best checkpoint of an architecture, trained when first asked for."""

    def checkpoint(architecture):
        path = data.with_name(architecture) / "checkpoint_best.pt"
        if not path.exists():
            run_fairseq(
                "train",
                data,
                task="styleeq",
                arch=architecture,
                optimizer="muon",
                lr=0.01,
                batch_size=32,
                save_dir=path.parent,
                best_checkpoint_metric="bleu",
                maximize_best_checkpoint_metric=True,
                num_workers=0,
                **OPTIONS[architecture],
            )
        return path

    return checkpoint


def generate(data, path, command="generate", **options):
    return run_fairseq(command, data, task="styleeq", path=path, num_workers=0, **options)


def references(data):
    return data.with_name("test.text").read_text().splitlines()


@pytest.mark.parametrize("architecture", OPTIONS)
def test_reconstructs(data, trained, architecture):
    output = generate(data, trained(architecture)).stdout
    assert float(re.search(r"BLEU4 = ([\d.]+)", output)[1]) > 85


@pytest.mark.parametrize("architecture", OPTIONS)
def test_transfers(data, trained, architecture):
    output = generate(
        data, trained(architecture), target_style="ORNATE", siblings=2, held_out_sentences=60
    ).stdout
    compound = [text for row, text in hypotheses(output).items() if " and he " in references(data)[row]]
    assert len(compound) > 5
    assert np.mean([" and he " not in text and " she " in text for text in compound]) > 0.6


@pytest.mark.parametrize("architecture", OPTIONS)
def test_enforces_counts_that_training_never_saw(data, trained, architecture):
    output = generate(
        data, trained(architecture), set_counts="conjunction=+2,determiner=1", held_out_sentences=30
    ).stdout
    assert len(hypotheses(output)) == 30
    for row, text in hypotheses(output).items():
        source = count_words(references(data)[row].split())
        assert count_words(text.split()) == source | {
            "conjunction": source["conjunction"] + 2,
            "determiner": 1,
        }


def test_the_papers_decoding_does_not_enforce_them(data, trained):
    options = {"set_counts": "conjunction=5", "no_enforce_counts": True, "held_out_sentences": 30}
    outputs = hypotheses(generate(data, trained("styleeq_genre_gru"), **options).stdout).values()
    assert outputs and all(count_words(text.split())["conjunction"] < 5 for text in outputs)


def test_interactive_takes_a_style_counts_and_unknown_words(data, trained):
    lines = [
        "The zorg chased a fox and he feared a hare on the hill. ||| style=ornate",
        "The fox chased a hare. ||| conjunction=+1",
        "The fox chased a hare. ||| third_person=0 third_male=1",
    ]
    result = generate(
        data, trained("styleeq_slot"), "interactive", stdin="\n".join(lines), siblings=0, nbest=2
    )
    outputs = hypotheses(result.stdout)
    assert outputs[0] == "the zorg chased a fox ; yet she feared a hare upon the hill ."
    assert count_words(outputs[1].split())["conjunction"] == 1
    assert result.stdout.count("H-0\t") == 2
    assert "cannot have the counts that were set for: third_person" in result.stderr


def test_the_n_best_of_a_transfer_are_distinct(data, trained):
    options = {"target_style": "ornate", "siblings": 4, "nbest": 2, "held_out_sentences": 20}
    lines = generate(data, trained("styleeq_slot"), **options).stdout.splitlines()
    outputs = [tuple(line.split("\t")[::2]) for line in lines if line.startswith("H-")]
    assert len(set(outputs)) == len(outputs) >= 20


@pytest.mark.parametrize("options", [{}, {"target_style": "ornate", "siblings": 1}])
def test_interactive_writes_what_generate_does_and_outlives_bad_lines(data, trained, options):
    expected = hypotheses(generate(data, trained("styleeq_slot"), held_out_sentences=30, **options).stdout)
    rows = list(read_rows(data.with_name("test.jsonl")))
    bad = ["", "A fox. ||| style=gothic", "A fox. ||| commas", "||| style=plain"]
    lines = "\n".join([*bad, *(rows[row]["text"] for row in expected)])
    result = generate(
        data, trained("styleeq_slot"), "interactive", stdin=lines, buffer_size=8, batch_size=8, **options
    )
    assert list(hypotheses(result.stdout).values()) == [""] * len(bad) + list(expected.values())
    assert result.stderr.count("no output for the line") == 3


def test_an_unknown_style_gets_the_known_ones(data, trained):
    result = generate(data, trained("styleeq_slot"), target_style="gothic", check=False)
    assert result.returncode and "choose from: ornate, plain" in result.stderr


@pytest.mark.parametrize("architecture", OPTIONS)
def test_scoring_agrees_with_decoding(data, trained, architecture):
    """The score that the search adds up, step by step, is the one that training's forward pass gives."""
    from fairseq_styleeq.tasks.decoding import CheckpointDecoder
    from fairseq_styleeq.tasks.styleeq.decoder import Wish

    loaded = CheckpointDecoder(trained(architecture), data)
    rows = list(read_rows(data.with_name("test.jsonl")))[:20]
    decoder = replace(loaded.task.decoder([loaded.model]), max_len_b=30)
    found = decoder.decode(loaded.task.from_rows(rows), [Wish()] * len(rows))
    exact = [
        (row, best) for row, (best, *_) in zip(rows, found, strict=True) if best.norms == words(row["text"])
    ]
    assert len(exact) > 10
    for row, best in exact:
        assert best.score == pytest.approx(-np.log(loaded.perplexity([row])), abs=1e-4)


def test_the_papers_sizes_are_the_defaults():
    from fairseq_styleeq.models.gru import GenreGRUConfig, GenreGRUModel, GRUConfig, GRUModel

    with torch.device("meta"):
        models = [GRUModel(GRUConfig(), 100, 17), GenreGRUModel(GenreGRUConfig(), 100, 3)]
    for model in models:
        assert (model.encoder.input_size, model.decoder.input_size) == (128 + 128 + 64 + 32, 512 + 850)
        assert (model.decoder.hidden_size, model.decoder.num_layers, model.dropout.p) == (512, 2, 0.25)
        assert not model.encoder.bidirectional


def test_the_gru_starts_from_its_encoder_unless_its_checkpoint_predates_that(data, trained):
    from fairseq_styleeq.tasks.decoding import CheckpointDecoder

    loaded = CheckpointDecoder(trained("styleeq_gru"), data)
    batch = loaded.task.from_rows(list(read_rows(data.with_name("test.jsonl")))[:8]).batch()
    memory, _, _, first = loaded.model.encode(**batch)
    assert torch.equal(first[:, -1], memory[torch.arange(8), batch["src_lengths"] - 1])
    weights = loaded.model.state_dict()
    del weights["bridge"]
    loaded.model.load_state_dict(weights)
    assert not loaded.model.encode(**batch)[-1].any()


def test_words_rarer_than_the_least_count_get_no_embedding(data):
    from fairseq_styleeq.tasks.styleeq import StyleEQTask
    from fairseq_styleeq.tasks.styleeq.config import StyleEQConfig

    count = data.with_name("train.text").read_text().split().count("hill")
    for least in (count, count + 1):
        task = StyleEQTask.setup_task(StyleEQConfig(data=str(data), least_count=least))
        assert ("hill" in task.vocabulary.words) == (least == count)


@pytest.fixture(scope="module")
def exported(data, trained):
    bundle = data.with_name("bundle")
    assert main(["export", str(trained("styleeq_slot")), "--out", str(bundle), "--no-quantize"]) == 0
    return Rewriter(bundle)


@pytest.mark.parametrize("batch_size", [1, 64])
def test_the_bundle_writes_what_fairseq_generate_does(data, trained, exported, batch_size):
    """With a determiner more than the grammar has a place for, so the search has something to decide."""
    options = {"set_counts": "determiner=+1", "beam": 8, "batch_size": batch_size, "held_out_sentences": 40}
    expected = hypotheses(generate(data, trained("styleeq_slot"), **options).stdout)
    rows = list(read_rows(data.with_name("test.jsonl")))
    records = [
        {
            "content": [token for token in row["tokens"] if token.lower() not in LISTED],
            "counts": row["counts"] | {"determiner": row["counts"]["determiner"] + 1},
            "style": row["style"],
        }
        for row in map(rows.__getitem__, expected)
    ]
    outputs = [" ".join(words(rewrite.output)) for rewrite in exported.compose(records, warn=False)]
    assert [re.sub(r"\ban\b", "a", text) for text in outputs] == list(expected.values())


def test_faithful_mode_learns_which_style_prefers_which_wording(exported):
    plain, ornate = "The fox chased a hare on the hill.", "The fox chased a hare upon the hill."
    assert exported.transfer(plain, to="ornate").text == ornate
    assert exported.transfer(ornate, to="plain").text == plain


def start(data, save_dir, **options):
    """One update that changes nothing."""
    defaults = {"task": "styleeq", "arch": "styleeq_slot", "optimizer": "sgd", "lr": 0, "batch_size": 32}
    run_fairseq(
        "train", data, max_update=1, stop_min_lr=-1, save_dir=save_dir, num_workers=0, **defaults | options
    )
    return save_dir / "checkpoint_last.pt"


def test_training_goes_on_from_a_bundle(data, trained, tmp_path):
    assert main(["export", str(trained("styleeq_slot")), "--out", str(tmp_path / "bundle")]) == 0
    checkpoint = start(data, tmp_path / "run", gaps_from=tmp_path / "bundle", **OPTIONS["styleeq_slot"])
    assert float(re.search(r"BLEU4 = ([\d.]+)", generate(data, checkpoint).stdout)[1]) > 85
    with pytest.raises(AssertionError, match="is not a model of this size"):
        start(data, tmp_path / "wide", gaps_from=tmp_path / "bundle")
    with pytest.raises(AssertionError, match="is a bundle of styleeq_copy; give one of styleeq_slot"):
        start(data, tmp_path / "bible", wordings_from=USER_DIR / "bundles" / "bible")


def test_a_bundle_of_another_corpus_lends_its_words_by_name(data, tmp_path):
    bundle = Bundle.open(USER_DIR / "bundles" / "literary")
    checkpoint = start(data, tmp_path, gaps_from=bundle.directory, wordings_from=bundle.directory)
    weights, old = torch.load(checkpoint, weights_only=True)["model"], read_weights(bundle)
    row = 4 + (data / "dict.text.txt").read_text().split()[::2].index("upon")
    for name in ("filler.tokens.table.weight", "chooser.tokens.table.weight"):
        assert np.array_equal(weights[name][row], old[name][bundle.json("vocabulary")["words"].index("upon")])
        assert np.array_equal(weights[name][-1], old[name][-1])

    assert main(["export", str(checkpoint), "--out", str(tmp_path / "tuned")]) == 0
    tuned = Bundle.open(tmp_path / "tuned")
    before, after = (each.json("vocabulary") for each in (bundle, tuned))
    assert set(after["words"]) >= set(before["words"])
    assert set(after["common"].split()) >= set(before["common"].split())
    row, old_row = (each["words"].index("castle") for each in (after, before))
    assert np.array_equal(read_weights(tuned)[name][row], old[name][old_row])
