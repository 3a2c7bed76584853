"""The size of a DOCX or an EPUB, and memory that runs out."""

import tracemalloc
import zipfile

import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats import archives
from fairseq_styleeq.text.formats.lines import MAX_BLOCK_CHARACTERS
from tests.text.formats.test_epub import epub
from tests.text.formats.word_files import CASES, opened, paragraph, word_file


def test_too_many_paragraphs_are_refused():
    with pytest.raises(StyleEQError, match="over 1,000,000 paragraphs and runs of text; split it"):
        opened((CASES / "empty-paragraphs.docx").read_bytes())


@pytest.mark.parametrize("make", [word_file, epub])
@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_UNPACKED_BYTES", "1 MiB of content"), ("MAX_MARKUP_BYTES", "1 MiB of text and markup")],
)
def test_a_file_past_a_limit_is_refused_unread(monkeypatch, make, limit, message):
    monkeypatch.setattr(archives, limit, 2**20)
    with pytest.raises(StyleEQError, match=message):
        opened(make("<" * 2**20))


def test_a_long_list_of_styles_is_refused_unread():
    with pytest.raises(StyleEQError, match=r"16 MiB of XML in word/styles\.xml"):
        opened(word_file(styles="<" * archives.MAX_TREE_BYTES))


@pytest.mark.parametrize("make", [lambda text: word_file(paragraph(text)), epub])
def test_an_endless_paragraph_is_refused(make):
    with pytest.raises(StyleEQError, match="paragraph of over"):
        opened(make("a" * (MAX_BLOCK_CHARACTERS + 1)))


def test_markup_without_prose_is_not_kept():
    filler = paragraph(properties='<w:jc w:val="left"/>') * 10_000
    content = word_file(paragraph("It was late."), filler)
    opened(word_file(paragraph("The modules are loaded.")))
    tracemalloc.start()
    try:
        opened(content)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 5 * len(filler)


def test_lack_of_memory_is_not_called_damage(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    content = word_file(paragraph("It was late."))
    monkeypatch.setattr(zipfile.ZipExtFile, "read", exhausted)
    with pytest.raises(MemoryError):
        opened(content)
