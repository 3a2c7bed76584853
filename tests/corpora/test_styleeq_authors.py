"""The StyleEQ authors' format, on sentences of our own."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.styleeq_authors import prepare_authors_corpus
from fairseq_styleeq.errors import StyleEQError
from tests.stock import run_fairseq

SCRIPT = Path(__file__).parents[2] / "preprocess" / "styleeq_authors.py"
CONTROLS = """countParseS countParseSBAR countParseADVP countParseFRAG conjunction determiner
    thirdNeutralPerson thirdFemalePerson thirdMalePerson firstPerson secondPerson thirdPerson helperVerbs
    negation simplePreposition positionSimplePreposition punctuation""".split()


def sentence(genre, text, tokens, content, **counts):
    """The two lines of one sentence. Each content word is TOKEN/LEMMA/TAG/COARSE."""
    columns = zip(*(word.split("/") for word in content.split()), strict=True)
    sequence = dict(zip(("tokens", "lemmas", "pos ptb", "pos uni"), columns, strict=True))
    controls = dict.fromkeys(CONTROLS, 0) | counts | {"length": len(text.split()), "genre": genre}
    source = {
        "reference_string": " ".join(sequence["tokens"]),
        "sequence": sequence | {"original": tokens.split()},
        "controls": controls,
    }
    target = {"reference_string": text, "sequence": {"tokens": tokens.split()}, "controls": controls}
    return json.dumps(source, ensure_ascii=False), json.dumps(target, ensure_ascii=False)


CRYPT = sentence(
    "gothic",
    "Indeed, Agnès's ill-fated sisters didn’t enter the crypt.",
    "indeed , agnès 's ill - fated sisters did n’t enter the crypt .",
    "indeed/indeed/RB/ADV agnès/agnès/NNP/PROPN s/'s/POS/PART ill/ill/RB/ADV fated/fate/VBN/VERB "
    "sisters/sister/NNS/NOUN did/do/VBD/VERB n’t/not/RB/ADV enter/enter/VB/VERB crypt/crypt/NN/NOUN",
    countParseS=1,
    countParseADVP=2,
    determiner=1,
    positionSimplePreposition=1,
    punctuation=2,
)
ROCKET = sentence(
    "scifi",
    "Two rockets left before the red sun rose.",
    "two rockets left before the red sun rose .",
    "two/two/CD/NUM rockets/rocket/NNS/NOUN left/leave/VBD/VERB red/red/JJ/ADJ sun/sun/NN/NOUN "
    "rose/rise/VBD/VERB",
    countParseS=2,
    countParseSBAR=1,
    determiner=1,
    simplePreposition=1,
)
PARTS = {"80": [CRYPT, ROCKET, CRYPT], "10a": [CRYPT, ROCKET], "10a.3k": [ROCKET], "10b": [ROCKET, CRYPT]}


def download(folder, parts=PARTS, *, encoding="utf-8", line_end="\n"):
    folder.mkdir(exist_ok=True)
    for part, pairs in parts.items():
        for side, name in enumerate(("SOURCE", "TARGET")):
            lines = "".join(pair[side] + line_end for pair in pairs)
            (folder / f"{name}_{part}.jsonl").write_bytes(lines.encode(encoding))
    return folder


def prepared(folder):
    prepare_authors_corpus(folder, folder / "out")
    return {split: list(read_rows(folder / "out" / f"{split}.jsonl")) for split in ("train", "valid", "test")}


def test_their_splits_are_kept_with_their_duplicates(tmp_path):
    styles = {split: [row["style"] for row in rows] for split, rows in prepared(download(tmp_path)).items()}
    assert styles == {"train": ["gothic", "scifi", "gothic"], "valid": ["scifi"], "test": ["scifi", "gothic"]}
    (tmp_path / "SOURCE_10a.3k.jsonl").unlink()
    assert len(prepared(tmp_path)["valid"]) == 2


def test_their_annotation_lands_on_our_tokens(tmp_path):
    row = prepared(download(tmp_path))["train"][0]
    columns = zip(row["tokens"], row["lemmas"], row["tags"], row["coarse_tags"], strict=True)
    assert " ".join(map("/".join, columns)) == (
        "Indeed/indeed/RB/ADV ,/,//PUNCT Agnès/agnès/NNP/PROPN 's/'s/POS/PART ill-fated/ill-fated/VBN/VERB "
        "sisters/sister/NNS/NOUN did/do/VBD/VERB n't/not/RB/ADV enter/enter/VB/VERB the/the// "
        "crypt/crypt/NN/NOUN ././/PUNCT"
    )
    names = ("s", "advp", "position_preposition", "punctuation", "negation")
    assert [row["authors_counts"][name] for name in names] == [1, 2, 1, 2, 0]
    assert [row["counts"][name] for name in names] == [1, 2, 0, 1, 1]


@pytest.mark.parametrize("saved", [{"encoding": "utf-8-sig"}, {"encoding": "utf-16", "line_end": "\r\n\r\n"}])
def test_files_that_were_saved_again_give_the_same(tmp_path, saved):
    assert prepared(download(tmp_path / "saved", **saved)) == prepared(download(tmp_path / "clean"))


@pytest.mark.parametrize(
    ("test_split", "message"),
    [
        ([], "SOURCE_10b.jsonl is empty"),
        ([ROCKET, (CRYPT[0], "")], "TARGET_10b.jsonl has fewer sentences"),
        ([ROCKET, (CRYPT[0][:50], CRYPT[1])], "line 2 of .*SOURCE_10b.jsonl is not JSON"),
        ([(CRYPT[0], ROCKET[1])], "line 1 of .* not the same sentence"),
        ([(CRYPT[0].replace("genre", "kind"), CRYPT[1])], "lack the field 'genre'"),
        ([(CRYPT[0].replace('"NNP", ', ""), CRYPT[1])], "differ in number"),
        ([(CRYPT[0].replace('"negation": 0', '"negation": "0"'), CRYPT[1])], "not a whole number"),
    ],
)
def test_a_bad_file_is_named_before_anything_is_written(tmp_path, test_split, message):
    with pytest.raises(StyleEQError, match=message):
        prepared(download(tmp_path, PARTS | {"10b": test_split}))
    assert not (tmp_path / "out").exists()


def test_the_papers_model_trains_on_it_and_decodes_its_rows(tmp_path, monkeypatch):
    from fairseq_styleeq.tasks.decoding import CheckpointDecoder

    data = tmp_path / "out"
    monkeypatch.setattr(sys, "argv", [str(SCRIPT), str(download(tmp_path)), "--out", str(data)])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    model = {"task": "styleeq", "arch": "styleeq_gru", "hidden_size": 128, "layers": 1, "dropout": 0}
    training = {"optimizer": "adam", "lr": 0.01, "batch_size": 4, "max_epoch": 40, "num_workers": 0}
    seldom = {"validate_interval": 40, "save_interval": 40}
    run_fairseq("train", data / "bin", save_dir=tmp_path, cpu=True, **model, **training, **seldom)
    decoder = CheckpointDecoder(tmp_path / "checkpoint_last.pt", data / "bin")
    outputs = decoder.reconstruct(list(read_rows(data / "test.jsonl")), enforce=False)
    assert [" ".join(ranked[0]) for ranked in outputs] == (data / "test.text").read_text("utf-8").splitlines()
