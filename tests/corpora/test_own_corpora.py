"""`styleeq prepare` on a researcher's own files, whose splits it keeps."""

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora.line_files import find_files
from fairseq_styleeq.corpora.literary import SPLITS
from fairseq_styleeq.corpora.own_aligned import read_aligned
from fairseq_styleeq.corpora.parallel import CorpusInfo
from fairseq_styleeq.corpora.pieces import read_codes
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.toy import toy_rows
from fairseq_styleeq.text.byte_pieces import BytePieces
from fairseq_styleeq.text.subwords import JOIN, Subwords, join_pieces

ALIGNED = {
    "train.formal": "I do not know.\nWe shall leave.\nIt is late.\n",
    "train.casual": "I dunno.\nWe shall leave.\n\n",
    "dev.formal": "She has left.\n",
    "dev.casual": "She's gone.\n",
    "test.formal": "He is absent.\n",
    "test.casual": "That guy ain't around, okay?\n",
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def prepare(tmp_path, files, *options):
    folder = write(tmp_path / "in", files)
    return main(
        ["prepare", str(folder), "--out", str(tmp_path / "out"), "--workers", "1", *map(str, options)]
    )


def lines(path):
    return path.read_text("utf-8").splitlines()


def sentences(tmp_path):
    return {
        split: [(row["style"], row["text"]) for row in read_rows(tmp_path / "out" / f"{split}.jsonl")]
        for split in SPLITS
    }


def test_aligned_files_keep_their_splits_and_take_given_codes(tmp_path):
    codes = write(tmp_path, {"codes": "#version: 0.2\ns h\nsh a 17\n"}) / "codes"
    assert prepare(tmp_path, ALIGNED, "--aligned", "--bpe-codes", codes, "--directions", "formal:casual") == 0
    assert CorpusInfo.read(tmp_path / "out" / "bin").merges == ["s h", "sh a"]
    written = {
        split: [join_pieces(line.split()) for line in lines(tmp_path / "out" / "text" / f"{split}.tgt")]
        for split in SPLITS
    }
    assert written == {
        "train": ["I dunno.", "We shall leave."],
        "valid": ["She's gone."],
        "test": ["That guy ain't around, okay?"],
    }


def test_codes_in_the_first_format_split_words_as_subword_nmt_does(tmp_path):
    from subword_nmt.apply_bpe import BPE

    codes = (
        write(tmp_path, {"codes": "e </w>\nt h\nth e</w>\na th\nh e\nath </w>\nb ath</w>\nh e</w>\ns he\n"})
        / "codes"
    )
    with codes.open() as file:
        theirs, ours = BPE(file), Subwords(read_codes(codes))
    for word in ("the", "bath", "bathe", "he", "heath", "oath", "both", "then", "she", "shed"):
        assert " ".join(ours.encode(word)).replace(JOIN, "") == theirs.segment(word).replace("@@", "")


def test_a_test_prompt_tells_nothing_of_its_reference(tmp_path):
    codes = write(tmp_path, {"merges.txt": "#version: 0.2\nĠ s\n"}) / "merges.txt"
    assert prepare(tmp_path, ALIGNED, "--aligned", "--task", "style_rewriting", "--bpe-codes", codes) == 0
    pieces = BytePieces.read(tmp_path / "out" / "bin")
    assert [pieces.decode(line.split()[1:]) for line in lines(tmp_path / "out" / "test.src")] == [
        "formal 0: That guy ain't around, okay?",
        "casual 0: He is absent.",
    ]


def test_files_as_people_save_them_give_the_same_rows(tmp_path):
    clean = {"train.a": "It's one.\n\nTwo\u2028more.\n", "train.b": "One.\nNone.\nTwo.\n"}
    saved = {
        "A/Train.txt": "It’s one. \r\n\r\nTwo more.".encode("utf-16"),
        "B/train.txt": "\ufeffOne.\nNone.\nTwo.\n\n\n",
    }
    for name, files in (("clean", clean), ("saved", saved)):
        rows = read_aligned(find_files(write(tmp_path / name, files), out=tmp_path / "out"), seed=1)["train"]
        assert rows == [{"a": "It's one.", "b": "One."}, {"b": "None."}, {"a": "Two more.", "b": "Two."}]


def test_lines_as_yelp_has_them(tmp_path, capsys):
    files = {
        "sentiment.train.0": "awful .\nthe soup was cold . we left .\n\nawful .\n",
        "sentiment.train.1": "i do n't regret it !\n",
        "sentiment.dev.0": "so bad .\n",
        "sentiment.test.1": "great food .\n",
        "reference.0": "awful .\tlovely .\n",
    }
    assert prepare(tmp_path, files, "--lines") == 0
    assert sentences(tmp_path) == {
        "train": [
            ("0", "awful ."),
            ("0", "the soup was cold . we left ."),
            ("0", "awful ."),
            ("1", "i do n't regret it !"),
        ],
        "valid": [("0", "so bad .")],
        "test": [("1", "great food .")],
    }
    assert "reference.0 (named after no split)" in capsys.readouterr().err
    assert (tmp_path / "out" / "bin" / "test.content-text.text.bin").exists()


def test_books_that_name_their_split_stay_in_it(tmp_path):
    texts = [row["text"] for row in toy_rows(90)]
    parts = {"train.txt": texts[:31], "test.txt": texts[30:40], "novel.txt": texts[40:]}
    assert prepare(tmp_path, {f"plain/{name}": "\n\n".join(part) for name, part in parts.items()}) == 0
    found = {split: {text for _, text in rows} for split, rows in sentences(tmp_path).items()}
    assert found["test"] == set(texts[30:40])
    assert found["train"] >= set(texts[:30]) and not found["train"] & found["test"]
    assert found["valid"] and found["valid"] <= set(texts[40:])


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (ALIGNED | {"test.casual": "One.\nTwo.\n"}, ["--aligned"], "test.casual has 2 lines and"),
        ({"train.formal": "One.\n"}, ["--aligned"], "is aligned with nothing"),
        (ALIGNED | {"valid.formal": "One.\n"}, ["--aligned"], "are of one split and style"),
        (ALIGNED | {"train.casual": "\n\n\n"}, ["--aligned"], "casual has no sentence to train on"),
        (ALIGNED, ["--aligned", "--vocabulary-from", "literary"], "give one of styleeq_copy"),
        (ALIGNED, ["--aligned", "--bpe-codes", __file__], "line 1 of"),
        (ALIGNED, ["--lines", "--bpe-codes", "codes"], "--bpe-codes is only for --aligned"),
        ({"train.txt": "One.\n"}, ["--lines"], "names no usable style"),
        ({"train.long": "word " * 2000}, ["--lines"], "more than 5,000 characters"),
    ],
)
def test_refusals(tmp_path, capsys, files, options, message):
    assert prepare(tmp_path, files, *options) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
