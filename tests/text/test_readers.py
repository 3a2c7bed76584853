import random
import textwrap
import zipfile
from html import escape

import docx
import pytest
from docx.oxml import OxmlElement

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.books import read_paragraphs

SENTENCES = [
    "The café was shut.",
    '"It isn\'t late," she said.',
    "Tom & his dog came--and left.",
    "Is it 1 < 2 or is it not?",
]


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def write_epub(path, first, second, **extra):
    def page(paragraphs):
        body = "".join(f'<p>{escape(text)}<a epub:type="noteref">1</a></p>' for text in paragraphs)
        return f"<html><head><title/></head><body><h1>It was a title.</h1>{body}</body></html>"

    package = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
        <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
        <item id="z" href="z%20z.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></package>"""
    container = '<container><rootfiles><rootfile full-path="book/p.opf"/></rootfiles></container>'
    members = {"META-INF/container.xml": container, "book/p.opf": package}
    write_zip(path, members | {"book/a.xhtml": page(second), "book/z z.xhtml": page(first)} | extra)


@pytest.mark.parametrize("seed", range(5))
def test_every_format_gives_the_same_paragraphs(tmp_path, seed):
    chance = random.Random(seed)
    paragraphs = [" ".join(chance.choices(SENTENCES, k=chance.randint(1, 8))) for _ in range(6)]
    wrapped = "\n\n".join(textwrap.fill(text, 70, break_on_hyphens=False) for text in paragraphs)
    (tmp_path / "a.txt").write_bytes(wrapped.encode(chance.choice(["utf-8", "utf-16", "cp1252"])))
    marked = wrapped.replace("shut", "**shut**").replace("came", "[came](http://x.org)")
    (tmp_path / "a.md").write_text(f"# It was a title.\n\n{marked}\n\n```\nit is code.\n```\n", "utf-8")
    write_epub(tmp_path / "a.epub", paragraphs[:3], paragraphs[3:])
    document = docx.Document()
    document.add_heading("It was a title.")
    for text in paragraphs:
        document.add_paragraph(text.replace("'", "’").replace("--", "—"))
    document.save(tmp_path / "a.docx")
    for path in tmp_path.iterdir():
        assert list(read_paragraphs(path)) == paragraphs, path.name


@pytest.mark.parametrize(
    "body",
    [
        "It was the 1st day.<p>It was wet.</p>It was cold.",
        "<div><h2>A day</h2>It was the 1<sup>st</sup> day.<sup>2</sup><p>It was wet.</p>It was cold.</div>",
        "<style/><aside/><section>It was<br/>the 1st day.</section><dd>It was wet.</dd><p>It was cold.</p>",
        "<p>It was the <!-- page 2 -->1st day.</p>It was wet.<pre>It is.</pre>It was cold.",
    ],
)
def test_an_epub_loses_no_text_to_its_markup(tmp_path, body):
    page = f'<?xml version="1.0"?><!DOCTYPE html><html><head><title>It is.</title></head><body>{body}</body>'
    write_epub(tmp_path / "a.epub", [], [], **{"book/a.xhtml": f"{page}</html>"})
    assert list(read_paragraphs(tmp_path / "a.epub")) == [
        "It was the 1st day.",
        "It was wet.",
        "It was cold.",
    ]


def test_bad_archives_are_refused(tmp_path):
    write_zip(tmp_path / "other.zip", {"a.txt": "text"})
    (tmp_path / "cut.docx").write_bytes((tmp_path / "other.zip").read_bytes()[:40])
    write_zip(tmp_path / "broken.docx", {"_rels/.rels": "<", "word/document.xml": ""})
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'}
    write_epub(tmp_path / "locked.epub", [], [], **lock)
    write_epub(tmp_path / "pictures.epub", [], [])
    write_epub(tmp_path / "cut.epub", SENTENCES, [], **{"book/a.xhtml": ""})
    spine = '<package><spine><itemref idref="a"/></spine></package>'
    write_epub(tmp_path / "unlisted.epub", SENTENCES, [], **{"book/p.opf": spine})
    (tmp_path / "empty.docx").touch()
    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = SENTENCES[0]
    document.save(tmp_path / "table.docx")
    document.add_paragraph(SENTENCES[0])._p.addnext(OxmlElement("w:altChunk"))
    document.save(tmp_path / "embedded.docx")
    causes = {
        "pictures.epub": "no prose",
        "cut.epub": "a.xhtml is empty",
        "unlisted.epub": "lacks the page",
        "empty.docx": "empty file",
        "table.docx": "no prose",
        "embedded.docx": "embeds text",
        "other.zip": "not a DOCX",
        "cut.docx": "damaged",
        "broken.docx": "not valid XML",
        "locked.epub": "DRM",
    }
    for name, cause in causes.items():
        with pytest.raises(StyleEQError, match=cause):
            list(read_paragraphs(tmp_path / name))
