import json
import shutil

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.corpora.literary import SPLITS, Book, find_books, split_authors
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.sidecar import read_sidecar
from fairseq_styleeq.corpora.splits import Corpus
from fairseq_styleeq.corpora.toy import STYLES, toy_rows
from fairseq_styleeq.errors import StyleEQError

SHARED = "Harriet opened the green door, and nobody followed her inside."


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """Three authors for each style, who all begin with the same sentence."""
    if find_annotator() is None:
        pytest.skip("needs spaCy's en_core_web_sm")
    folder = tmp_path_factory.mktemp("books")
    rows = list(toy_rows(240))
    for style in STYLES:
        (folder / style).mkdir()
        texts = [row["text"] for row in rows if row["style"] == style]
        for number in range(3):
            prose = "\n\n".join([SHARED, "We told Harriet of the _green_ door today.", *texts[number::3]])
            start, end = (f"*** {word} OF THE PROJECT GUTENBERG EBOOK X ***" for word in ("START", "END"))
            book = f"Licence\n{start}\n\n{prose}\n\n{end}\n"
            (folder / style / f"{style}{number}--book.txt").write_text(book, encoding="utf-8", newline="\r\n")
    return folder


def prepare(books, out, *options):
    assert main(["prepare", str(books), "--out", str(out), "--workers", "1", *options]) == 0
    return {split: list(read_rows(out / f"{split}.jsonl")) for split in SPLITS}


@pytest.fixture(scope="module")
def prepared(books, tmp_path_factory):
    out = tmp_path_factory.mktemp("prepared")
    return out, prepare(books, out)


def test_sentences_are_clean_distinct_and_split(prepared):
    _, splits = prepared
    texts = [row["text"] for rows in splits.values() for row in rows]
    assert len(texts) == len(set(texts))
    assert SHARED in texts and "We told Harriet of the green door today." in texts
    assert 0.7 < len(splits["train"]) / len(texts) < 0.92 and splits["valid"] and splits["test"]


def test_all_files_agree_row_for_row(prepared):
    out, splits = prepared
    sidecar = read_sidecar(out / "bin" / "train.sidecar", styles=STYLES)
    lines = (out / "train.text").read_text().splitlines()
    assert sidecar.lengths.tolist() == [len(line.split()) for line in lines]
    assert sidecar.counts.tolist() == [list(row["counts"].values()) for row in splits["train"]]
    assert sidecar.counts.shape[1] == 17


def test_names_are_not_common_words(prepared):
    common = Corpus.load(prepared[0] / "bin").common
    assert "fox" in common and "harriet" not in common


def test_a_stopped_run_ends_as_a_whole_one_and_keeps_finished_books(books, prepared, tmp_path):
    out, _ = prepared
    shutil.copytree(out / "books", tmp_path / "books")
    cut, kept, *_ = sorted((tmp_path / "books").iterdir())
    cut.rename(cut.with_suffix(".part"))
    written = kept.stat().st_mtime_ns
    prepare(books, tmp_path)
    assert kept.stat().st_mtime_ns == written
    for name in ("train.text", "valid.jsonl", "bin/test.sidecar", "bin/corpus.json"):
        assert (tmp_path / name).read_bytes() == (out / name).read_bytes()


def test_a_split_by_author_shares_no_author(books, prepared, tmp_path):
    shutil.copytree(prepared[0] / "books", tmp_path / "books")
    splits = prepare(books, tmp_path, "--split-by", "author")
    authors = [{row["author"] for row in rows} for rows in splits.values()]
    assert [len(each) for each in authors] == [2, 2, 2] and len(set().union(*authors)) == 6


def test_authors_are_split_by_their_share(tmp_path):
    sizes = {Book(tmp_path / str(number), "style", f"author {number}"): 100 for number in range(20)}
    splits = list(split_authors(sizes, seed=1).values())
    assert [splits.count(split) for split in SPLITS] == [16, 2, 2]


def test_the_manifest_names_the_author(tmp_path):
    (tmp_path / "Gothic").mkdir()
    (tmp_path / "Gothic" / "bronte--a.txt").write_text("x")
    (tmp_path / "MANIFEST.tsv").write_text(
        "file\tauthor\nGothic/bronte--a.txt\tEmily Brontë\n", encoding="utf-8-sig"
    )
    assert [(book.style, book.author) for book in find_books(tmp_path)] == [("gothic", "Emily Brontë")]


def test_files_that_give_nothing_are_named(books, prepared, tmp_path, capsys):
    shutil.copytree(books, tmp_path / "in")
    shutil.copytree(prepared[0] / "books", tmp_path / "out" / "books")
    (tmp_path / "in" / STYLES[0] / "blank.txt").touch()
    (tmp_path / "in" / STYLES[0] / "scan.pdf").touch()
    (tmp_path / "in" / "stray.txt").touch()
    prepare(tmp_path / "in", tmp_path / "out")
    errors = capsys.readouterr().err
    assert "blank.txt (empty)" in errors and "scan.pdf (not named" in errors and "stray.txt (in no" in errors


def test_refusals(prepared, tmp_path):
    with pytest.raises(StyleEQError, match="holds no books"):
        find_books(tmp_path)
    (tmp_path / "cut.sidecar").write_bytes((prepared[0] / "bin" / "train.sidecar").read_bytes()[:500])
    with pytest.raises(StyleEQError, match=r"cut\.sidecar is damaged"):
        read_sidecar(tmp_path / "cut.sidecar", styles=STYLES)
    (tmp_path / "corpus.json").write_text(json.dumps({"version": 3}))
    with pytest.raises(StyleEQError, match="newer format"):
        Corpus.load(tmp_path)
