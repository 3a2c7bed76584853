"""`styleeq evaluate bible` with a bundle that was really trained, on toy versions."""

import json

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora.bible import verse_pairs
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bible_model import BibleBundle
from fairseq_styleeq.evaluation.bible_sets import PAIRINGS, Pairing
from fairseq_styleeq.evaluation.lines import write_lines
from tests.toy_bible import toy_bible, write_versions


@pytest.fixture
def toy(tmp_path_factory):
    return toy_bible(tmp_path_factory)


def test_what_is_scored_is_what_transfer_prints_and_is_decoded_once(toy, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(PAIRINGS, "new-old", Pairing("NEW", "OLD"))
    write_versions(tmp_path / "Data/Bibles")
    pairs = [
        *verse_pairs(toy.versions["new"], toy.versions["old"], "valid"),
        ("", ""),
        ("Abel  has *it*.", ""),
    ]
    sources, references = zip(*pairs, strict=True)
    write_lines(tmp_path / "sources", sources)
    write_lines(tmp_path / "Data/Samples/NEWToOLD/Dev.sourc", [f"<OLD> {source}" for source in sources])
    write_lines(tmp_path / "Data/Samples/NEWToOLD/Dev.tgt", references)
    model = ["--model", str(toy.bundle().directory)]
    command = (
        "evaluate bible . --split dev --sets new-old --grid-sample 4 --cache cache --report report".split()
    )

    assert main([*command, *model]) == 0
    first = capsys.readouterr()
    table, grid, *_ = json.loads((tmp_path / "report/report.json").read_text("utf-8"))["sections"]
    copying, learned = (row[1]["value"] for row in table["rows"])
    assert learned > copying + 30
    assert [len(row) for row in grid["values"]] == [3, 3, 3]

    assert main(["transfer", "--lines", "--to", "old", "--mode", "free", "-i", "sources", *model]) == 0
    assert capsys.readouterr().out == (tmp_path / "report/NEWToOLD.txt").read_text("utf-8")

    assert main([*command, *model]) == 0
    second = capsys.readouterr()
    assert "decoded" in first.err
    assert (second.out, second.err) == (first.out, "")


def test_other_weights_have_another_fingerprint(toy):
    bundles = toy.bundle(), toy.bundle(quantize=False)
    assert len({BibleBundle(bundle.directory, styles=["OLD"]).fingerprint for bundle in bundles}) == 2


def test_a_shipped_style_is_not_scored_in_the_name_of_a_model_without_it(toy):
    with pytest.raises(StyleEQError, match="asv"):
        BibleBundle(toy.bundle().directory, styles=["asv"])
