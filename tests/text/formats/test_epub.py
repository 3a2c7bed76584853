import pytest

from tests.text.formats.word_files import opened, packed


def epub(body):
    package = '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="p.opf"/></container>'
    return packed(
        {
            "META-INF/container.xml": container,
            "p.opf": package,
            "a.xhtml": f"<html><body>{body}</body></html>",
        }
    )


def paragraphs(body):
    return [passage.raw for passage in opened(epub(body)).passages() if passage.prose]


@pytest.mark.parametrize(
    "mark",
    [
        '<span epub:type="pagebreak">23</span>',
        '<span role="doc-pagebreak">xiv</span>',
        '<span class="pagenum"><a id="p">[Pg 23]</a></span>',
        '<span class="x Page-Number"> 23 </span>',
        '<a epub:type="noteref">a</a>',
        '<a role="doc-noteref" href="#n"><sup>2</sup></a>',
        '<span class="MsoFootnoteReference">2</span>',
        '<span class="footnote">It is a <i>note</i>.</span>',
        '<a class="fnanchor">2</a>',
        '<a href="#n">[2]</a>',
        '<a href="notes.xhtml#n">†</a>',
        "<sup>2</sup>",
    ],
)
def test_a_mark_neither_stays_nor_joins_words(mark):
    body = f"<p>{mark}See the {mark}house{mark}, the{mark}barn.{mark}“Tom{mark}’s,”{mark}he said.{mark}</p>"
    assert paragraphs(body) == ["See the house, the barn. “Tom’s,” he said."]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<p>The win<span epub:type="pagebreak" title="9"/>dow.</p>', ["The window."]),
        ('<p>See chapter <a href="#c">3</a> again<a href="#n">4</a>.</p>', ["See chapter 3 again."]),
        ('<p class="page-break">It was cold.</p><div role="doc-pagebreak">Page 9</div>', ["It was cold."]),
        ("<div>It is deep." * 3000, ["It is deep."] * 3000),
    ],
    ids=["within a word", "links", "blocks", "deep"],
)
def test_prose_is_not_taken_for_a_mark(body, expected):
    assert paragraphs(body) == expected
