"""Both architectures learn the toy versions, and decode with the stock commands."""

from collections import Counter
from random import Random

import numpy as np
import pytest

import fairseq_styleeq.plugin  # noqa: F401
from fairseq_styleeq.corpora.bible import verse_pairs
from fairseq_styleeq.corpora.bible_recipe import prepare_bible
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.copy import CopyConfig, CopyModel
from fairseq_styleeq.search.vocabulary import PieceVocabulary
from fairseq_styleeq.tasks.pair_dataset import sample_pairs
from fairseq_styleeq.tasks.pair_noise import PairNoise
from fairseq_styleeq.tasks.style_translation import StyleTranslationConfig, StyleTranslationTask
from fairseq_styleeq.text.subwords import join_pieces
from tests.stock import run_fairseq
from tests.toy_bible import toy_bible, train


@pytest.fixture
def toy(tmp_path_factory):
    return toy_bible(tmp_path_factory)


def decode(command, data, checkpoint, **options):
    result = run_fairseq(
        command, data, task="style_translation", path=checkpoint, beam=3, num_workers=0, **options
    )
    lines = [line.split("\t") for line in result.stdout.splitlines() if line.startswith("D-")]
    return {int(label[2:]): text for label, _, text in lines}


def count_right(outputs, toy, source, target):
    pairs = verse_pairs(toy.versions[source], toy.versions[target], "test")
    return sum(outputs[index] == reference for index, (_, reference) in enumerate(pairs))


def test_styleeq_copy_rewrites_the_test_book_in_shards(toy):
    shards = [
        decode("generate", toy.data(), toy.checkpoint(), directions="plain:old", num_shards=2, shard_id=shard)
        for shard in range(2)
    ]
    assert [sorted(shard) for shard in shards] == [list(range(0, 12, 2)), list(range(1, 12, 2))]
    assert count_right(shards[0] | shards[1], toy, "plain", "old") == 12


def test_interactive_takes_a_tag_or_a_default_style_and_an_ensemble(toy):
    lines = "Abel has given the oil to you.\n<PLAIN> Boaz hath brought the salt and the corn unto him.\n"
    ensemble = f"{toy.checkpoint()}:{toy.checkpoint()}"
    outputs = decode(
        "interactive", toy.data(), ensemble, stdin=lines, target_style="old", buffer_size=2, batch_size=2
    )
    assert outputs == {
        0: "Abel hath given the oil unto thee.",
        1: "Boaz has carried the salt and the corn to him.",
    }


def test_interactive_meets_constraints_and_outlives_bad_lines(toy):
    lines = [
        "",
        "<OLD>",
        "<NEWER> Abel has it.",
        "No tag.",
        "<OLD> Abel has given the oil to you.\tunto Boaz.",
    ]
    options = {"constraints": True, "buffer_size": 5, "batch_size": 5}
    *skipped, output = decode(
        "interactive", toy.data(), toy.checkpoint(), stdin="\n".join(lines), **options
    ).values()
    assert skipped == [""] * 4
    assert "unto Boaz." in output and "<unk>" not in output


def test_directions_choose_among_the_stored_pairs(toy, tmp_path):
    prepare_bible(toy.versions, tmp_path, layout="pairs", merges=200)

    def pairs(**options):
        config = StyleTranslationConfig(
            data=str(tmp_path / "bin"), num_shards=1, shard_id=0, seed=1, **options
        )
        task = StyleTranslationTask.setup_task(config)
        task.load_dataset("test")
        return [
            tuple(
                join_pieces(task.dictionary[piece] for piece in side)
                for side in (pair.source[1:-1], pair.target[:-1])
            )
            for pair in task.dataset("test")
        ]

    expected = list(verse_pairs(toy.versions["plain"], toy.versions["old"], "test"))
    assert pairs(directions="plain:old") == expected
    drawn = pairs(directions="plain:old=3,old:new", valid_pairs=8)
    assert (len(drawn), sum(pair in expected for pair in drawn)) == (8, 6)
    (tmp_path / "bin" / "test.sources.npy").unlink()  # as release 0.1.0 wrote it
    assert len(pairs()) == 6 * len(expected)
    with pytest.raises(StyleEQError, match="does not record the styles of its sources"):
        pairs(directions="plain:old")


def test_bible_lstm_learns_from_the_papers_layout(toy, tmp_path):
    prepare_bible(toy.versions, tmp_path, layout="pairs", tokenizer="moses", directions="new:all", merges=200)
    sizes = {"embed_dim": 32, "hidden_dim": 32, "layers": 2, "dropout": 0}
    checkpoint = train(tmp_path / "bin", tmp_path, updates=200, arch="bible_lstm", save_interval=99, **sizes)
    assert count_right(decode("generate", tmp_path / "bin", checkpoint), toy, "new", "old") >= 10
    outputs = decode(
        "interactive", tmp_path / "bin", checkpoint, stdin="<OLD> Abel has given the oil to you.\n"
    )
    assert outputs == {0: "Abel hath given the oil unto thee."}


def test_a_checkpoint_of_another_dictionary_or_a_newer_format_is_refused(toy):
    task = StyleTranslationTask.setup_task(StyleTranslationConfig(data=str(toy.data())))
    task.load_state_dict(task.state_dict())
    with pytest.raises(StyleEQError, match="another dictionary"):
        task.load_state_dict({"dictionary": "0" * 64})
    with pytest.raises(StyleEQError, match="newer format"):
        task.load_state_dict({**task.state_dict(), "version": 2})


def test_directions_are_drawn_by_weight_among_the_verses_that_exist():
    table = np.arange(3000).reshape(1000, 3)
    table[:10, 0] = -1
    pairs = sample_pairs(table, {(0, 2): 3, (1, 2): 1, (2, 0): 1}, 1000, [1])
    drawn = Counter(zip(pairs["source_style"].tolist(), pairs["target_style"].tolist(), strict=True))
    assert drawn == pytest.approx({(0, 2): 600, (1, 2): 200, (2, 0): 200}, abs=40)
    assert (pairs["source"] // 3 == pairs["target"] // 3).all() and pairs["source"].min() >= 0
    assert len(set(pairs["target"])) == len(pairs)


def noisy(toy, change, source, target, seed):
    vocabulary: PieceVocabulary = StyleTranslationTask.setup_task(
        StyleTranslationConfig(data=str(toy.data()))
    ).vocabulary
    sides = [vocabulary.lookup(vocabulary.subwords.encode(text)) for text in (source, target)]
    changed = getattr(PairNoise(vocabulary, ["laptop", "Okonkwo"]), change)(*sides, Random(seed))
    return tuple(join_pieces(vocabulary.symbols[piece] for piece in side) for side in changed)


def test_words_are_swapped_alike_on_both_sides(toy):
    pairs = {noisy(toy, "swap", "He has the zebra.", "He hath the zebra.", seed) for seed in range(20)}
    assert all(target == source.replace(" has ", " hath ") for source, target in pairs)
    assert ("He has the laptop.", "He hath the laptop.") in pairs
    assert any("<word" in source for source, _ in pairs)


def test_a_sentence_is_cut_from_both_sides(toy):
    source, target = "Abel has the oil. the wine has Boaz.", "Abel hath the oil. the wine hath Boaz."
    assert {noisy(toy, "cut", source, target, seed) for seed in range(8)} == {
        ("Abel has the oil.", "Abel hath the oil."),
        ("The wine has Boaz.", "The wine hath Boaz."),
    }


def test_training_goes_on_from_a_bundle_whose_styles_and_pieces_are_in_another_order(toy, tmp_path):
    prepare_bible({name: toy.versions[name] for name in ("plain", "old")}, tmp_path, merges=200)
    data, bundle = tmp_path / "bin", toy.bundle()
    assert (data / "dict.txt").read_text().split()[:60:2] != (toy.data() / "dict.txt").read_text().split()[
        :60:2
    ]
    options = {"arch": "styleeq_copy", "criterion": "copy_loss", "start_from": bundle.directory}
    sizes = {name: size for name, size in bundle.manifest["sizes"].items() if name != "source_versions"}

    checkpoint = train(data, tmp_path / "run", updates=1, warmup_updates=1000, **options, **sizes)
    assert (
        count_right(decode("generate", data, checkpoint, directions="plain:old"), toy, "plain", "old") == 12
    )
    with pytest.raises(AssertionError, match="is not a model of this size"):
        train(data, tmp_path / "wide", updates=1, **options)


def test_a_start_that_would_lose_most_pieces_of_its_bundle_is_refused(toy):
    task = StyleTranslationTask.setup_task(StyleTranslationConfig(data=str(toy.data())))
    with pytest.raises(StyleEQError, match="pieces; prepare it with --vocabulary-from"):
        CopyModel.build_model(CopyConfig(start_from="bible"), task)
