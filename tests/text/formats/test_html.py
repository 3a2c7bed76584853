import random

import pytest
from lxml import html

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats import html as html_format
from tests.documents.rule_engine import AnswerEngine, RuleEngine
from tests.text.formats.rewriting import ShufflingEngine, blotting_engine, case, rewrite_file


def blotted(page):
    return rewrite_file("a.html", page, engine=blotting_engine())


@pytest.mark.parametrize("name", ["page.html", "standard input"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_paragraphs_change_and_scripts_and_styles_do_not(name, line_end):
    source = case("page.html").replace("\n", line_end)
    expected = source.replace(
        "I didn't know why he had come, but his face scared me.", "O o o o o o o, o o o o o."
    )
    expected = expected.replace("Maybe you'll stay until morning.", "O o o o o.")
    assert rewrite_file(name, source, engine=blotting_engine()) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<code>the <b>very</b> <i>end</i></code>",
        "<A HREF=/end>the end</A>",
        "<span translate=no>the end</span>",
        '<img alt="the > end">',
        "<!-- the end -->",
        "<script>if (a < b) say('<p>the end</p>')</script>",
        "<svg><title>the end</title><text>the end</text></svg>",
        "<math><mi>the</mi><mi>end</mi></math>",
        "<button>the end</button>",
        "<select><option>the<option>end</select>",
        "<?php the end ?>",
        "{{ the.end }} {% if the < end %}",
        "http://x.org/?the=1&amp;end=2",
        "&lt; &amp; &#x1F600;",
    ],
)
def test_markup_among_words_stays(markup):
    assert blotted(f"<p>It is {markup} for me.</p>") == f"<p>O o {markup} o o.</p>"


@pytest.mark.parametrize(
    "block",
    [
        "<h2>It is <i>the</i> end.</h2>",
        "<pre>It is.\n\nIt is.</pre>",
        "<table><tr><td>It is.<td><p>It is.</table>",
        "<nav><ul><li>It is.<li>It is.</ul></nav>",
        '<div translate="no"><div>It is.</div>It is.</div>',
        '<p class="a notranslate">It is.',
        '<a href="a"><div>It is.</div><p>It is.</p></a>',
        "<textarea><p>It is.</p></textarea>",
        "---\ntitle: It is.\n---\n",
    ],
)
def test_what_is_not_prose_stays(block):
    assert blotted(f"{block}<p>It is.") == f"{block}<p>O o."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is.<div>It is.</div>It is&hellip;", "O o.<div>O o.</div>O o&hellip;"),
        ("<ul><li translate=no>It is.<li>It is.</ul>", "<ul><li translate=no>It is.<li>O o.</ul>"),
        ("<table role=presentation><td>It is.</table>", "<table role=presentation><td>O o.</table>"),
        ("<p><a name=a>It is.</a> It&rsquo;s&nbsp;so.", "<p><a name=a>O o.</a> O&nbsp;o."),
        ("<p>It is.<script>It is.", "<p>O o.<script>It is."),
        ("<p>It is.<a title='It is.", "<p>O o.<a title='It is."),
    ],
)
def test_pages_as_people_write_them(source, expected):
    assert blotted(source) == expected


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("It is A and B.", "It is A & <B>.", "It is A &amp; &lt;B&gt;."),
        ("&ldquo;It is not.&rdquo;", '"It isn\'t."', "&ldquo;It isn&rsquo;t.&rdquo;"),
        ("“It is not Al’s.”", "\"It isn't Al's.\"", "“It isn’t Al’s.”"),
        ("It is <b>not</b> so.", "It isn't so.", "It is <b>not</b> so."),
        ("It is<br>not so.", "It isn't so.", "It is<br>not so."),
        ("It is 1 < the end.", "It is 1 <end.", "It is 1 < the end."),
    ],
)
def test_new_text_stays_text(source, answer, expected):
    assert rewrite_file("a.html", f"<p>{source}</p>", engine=AnswerEngine(answer)) == f"<p>{expected}</p>"


def tree(page):
    return [
        (element.tag, element.items(), element.tag in ("a", "code") and element.text_content())
        for element in html.document_fromstring(page).iter()
    ]


@pytest.mark.parametrize("seed", range(30))
def test_a_page_keeps_its_tree_whatever_the_engine_does(seed):
    chance = random.Random(seed)
    forms = ["{}"] * 12 + [
        "<b>{}</b>",
        "<i> {} of </i>",
        "<code>{} <b>of</b> </code>",
        "<a href=a> {} of</a>",
    ]
    forms += [
        "{}<br>\n",
        "{}&nbsp;of",
        "{} &amp;",
        "{} <",
        "{}\n",
        "<img src={}>",
        "<!-- {} -->",
        "{}.<p>The",
    ]
    words = chance.choices(["ab", "the", "of"], k=60)
    source = f"<div>{' '.join(chance.choice(forms).format(word) for word in words)}</div>"
    output = rewrite_file("a.html", source, engine=ShufflingEngine(seed))
    assert output != source
    assert tree(output) == tree(source)


def test_any_page_comes_back_whole():
    chance = random.Random(0)
    bits = [
        *"<>&;/\"'= \n\r",
        "<p>",
        "</p>",
        "<!--",
        "-->",
        "<code>",
        "<script>",
        "</script>",
        "&amp",
        "It is",
    ]
    for _ in range(100):
        source = "".join(chance.choices(bits, k=30))
        assert rewrite_file("a.html", source, engine=RuleEngine([])) == source


def test_a_page_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(html_format, "MAX_PAGE_CHARACTERS", 10)
    with pytest.raises(StyleEQError, match="over 10 characters"):
        blotted("<p>It is the end.</p>")
