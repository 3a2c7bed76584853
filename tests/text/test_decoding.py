import codecs
import io
import random

import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import TextDecoder, read_text

TEXT = "“The café isn’t open,” she said—twice.\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def read(content):
    """The text of `content`, which must also come back as the same bytes."""
    decoder = TextDecoder(io.BytesIO(content), name="sample")
    text = "".join(decoder)
    assert decoder.byte_order_mark + decoder.encode(text) == content
    return text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("lead", [0, 65_535, 200_000])
def test_encodings_read_alike_wherever_the_first_accent_is(tmp_path, encoding, lead):
    text = "a" * lead + TEXT
    content = text.replace("\n", "\r\n").encode(encoding)
    (tmp_path / "a.txt").write_bytes(content)
    assert read_text(tmp_path / "a.txt") == read(content).replace("\r", "") == text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", ["", "café", "Yes.", "“No.”\n", "£5 — ½ × 3°\n", "\x1b[1mIt\x1b[0m is é.\n"])
def test_a_short_text_is_read_rightly(text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-be"])
@pytest.mark.parametrize("lead", ["", "a"])
def test_no_character_is_cut_between_blocks(encoding, lead):
    text = lead + "😄Я他" * 20_000
    assert read(f"\ufeff{text}".encode(encoding)) == text


def test_any_printable_bytes_come_back():
    chance = random.Random(0)
    for _ in range(100):
        content = b"a" + bytes(chance.choices([*b"ABC \n" * 60, *range(128, 256)], k=60))
        assert read(content).split()[0][0] == "a"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (random.Random(0).randbytes(1000), "binary"),
        (b"It is\x00text", "binary"),
        (b"%PDF-1.7", "PDF"),
        (codecs.BOM_UTF16_LE + b"a\x00b", "damaged"),
        (TEXT.encode() + b"It\x92s", r"two encodings \(see line 2\)"),
        (TEXT.encode() * 3000 + b"It\x92s", r"two encodings \(see line 3001\)"),
    ],
    ids=["binary", "zero", "pdf", "cut", "mixed", "mixed late"],
)
def test_refusals(content, cause):
    with pytest.raises(StyleEQError, match=cause):
        read(content)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(StyleEQError, match="cannot read"):
        read_text(tmp_path)
