import itertools
import random
import re
import textwrap
import tracemalloc

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats import embedded
from fairseq_styleeq.text.formats.markdown import read_passages
from fairseq_styleeq.text.formats.markdown_blocks import MAX_LIST_DEPTH
from tests.documents.rule_engine import AnswerEngine, RuleEngine, rewrite
from tests.text.formats.rewriting import ShufflingEngine, blotting_engine, case, rewrite_file

RENDERER = MarkdownIt().enable(["table", "strikethrough"]).use(footnote_plugin).use(dollarmath_plugin)


def blotted(text, name="a.md"):
    return rewrite_file(name, text, engine=blotting_engine())


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("shortcut-links.md", "manual maybe later NOTE manual u maybe later v"),
        ("links.md", "maybe you'll stay Maybe you'll stay maybe maybe you'll stay notes"),
        (
            "wikilinks.md",
            "why you are angry the big room maybe a big picture png Things I didn't do the list "
            "maybe big room warning You have no time",
        ),
        ("note.md", "I didn't know why smith p but maybe not"),
        (
            "highlight-blocks.md",
            "figure src maybe png caption You didn't see it highlight python if you and not maybe print "
            "I didn't know but you scared me highlight highlight ruby puts I didn't know but you scared me "
            "if maybe endhighlight",
        ),
        (
            "inline-html.md",
            "code if you are not ready code kbd maybe kbd span translate no you didn't come span "
            "code big begin start code pre maybe you didn't pre",
        ),
        ("front-matter.md", "Settings title Notes description Maybe you'll stay draft true everyone"),
        (
            "templates.txt",
            "guest first name you your bread house you you s s show maybe count plural one maybe you other "
            "maybe they",
        ),
        ("emoji-codes.txt", "very angry maybe"),
        ("deep-list.md", "Later"),
    ],
)
def test_only_the_prose_of_a_file_changes(name, kept):
    source, output = case(name), blotted(case(name), name)
    assert [word for word in re.findall(r"[A-Za-z']+", output) if word not in "oO"] == kept.split()
    assert re.sub("[A-Za-z']", "", output) == re.sub("[A-Za-z']", "", source)


def test_the_lines_that_change_in_a_file_of_many_dialects():
    source = case("dialects.md").splitlines()
    assert [line for line in blotted(case("dialects.md")).splitlines() if line not in source] == [
        "O o o o o o o.[^1] O o o.^[I didn't know why.] O [@smith, p. 3; but maybe not].",
        "[^1]: O o o o o o o, o o o o o.",
        "    O o o o o.",
        r"O $x \text{ maybe } y$ o O o o $5 o o o o $10 o o.",
        """O o o <span title="I didn't know maybe">o</span> o o o. O <code>maybe you'll stay</code> """
        "o <kbd>don't stop</kbd> o. <!-- I didn't know maybe -->",
        "O [[Maybe you'll stay]] o ![[I didn't know.png]] o #maybe o @maybe, o O o o.",
        "O [maybe you'll stay] o [I didn't][maybe ref].",
        "> O o o o.",
        "- [ ] O o o o o.",
        "    O o o o o o o.",
        "O o o.",
        ":   O o o o o o o.",
        "O o o o.  ",
        "O o o.\\",
        "O o.",
    ]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "standard input"])
@pytest.mark.parametrize(
    "markup",
    [
        "[the end]",
        "[the [very] end](a b)",
        "[the end]({{ site.url }}/the/end)",
        "[![the end](a.png)](the/end)",
        "[the end]{.small caps}",
        "[the\nend][]",
        "``the ` end``",
        "{ref}`the end`",
        r"\(the end\)",
        r"\ref{the end}",
        "$the/$end",
        "$$the\nend$$",
        '<a href="a">the end</a>',
        "<span class='a notranslate'>the <span>very</span> end</span>",
        "<Badge text={`the end`}\nopen />",
        "{% raw %}the end{% endraw %}",
        "<%= the end %>",
        "%%the end%%",
        "%1$s",
        "%THE_END%",
        "#the/end",
        "@the-end",
        ":the::end:",
        "^the-end",
    ],
)
def test_markup_among_words_stays(markup, name):
    assert blotted(f"It is {markup} for me.", name) == f"O o {markup} o o."


@pytest.mark.parametrize(
    "block",
    [
        "$$\nit is\n\n- the end\n$$",
        "\\[\nit is\n- the end\n\\]",
        "\\begin{quote}\nIt is.\n\nIt is.\n\\end{quote}",
        "{% comment %}\nIt is.\n\nIt is.\n{% endcomment %}",
        "{{< mermaid >}}\nIt is.\n\nIt is.\n{{< /mermaid >}}",
        '{{< figure\n\ncaption="It is." >}}',
        "{/* It is.\n\nIt is. */}",
        "%%\nIt is.\n\nIt is.\n%%",
        ":::{code-block}\nIt is.\n\nIt is.\n:::",
        '<div translate="no">\n\n<div>\n\nIt is.\n\n</div>\n\nIt is.\n\n</div>',
        "export function A() {\n  const a = 1\n\n  return it is\n}",
        "import Tabs from '@theme/Tabs'",
        '=== "It is"',
        "*[IT]: it is the end",
        "status:: it is the end",
    ],
)
@pytest.mark.parametrize("lead", [0, 65_520])
def test_a_block_of_another_dialect_stays(block, lead):
    before = f"# {'- ' * (lead // 2)}\n\n"
    assert blotted(f"{before}{block}\n\nIt is.\n") == f"{before}{block}\n\nO o.\n"


@pytest.mark.parametrize(
    "settings",
    [
        "\n---\n'the title': It is.\n\nnote: It is.\n...\n",
        "---\r\n# It is.\r\n\r\ntitle: It is.\r\n---\r\n",
        '+++\n[a]\n\ntitle = "It is."\n+++\n',
        '{\n  "title": "It is.",\n\n  "a": "It is."\n}\n',
        "% It is the title.\n% It is\n  the author.\n",
    ],
)
def test_front_matter_stays(settings):
    assert blotted(f"{settings}\nIt is.") == f"{settings}\nO o."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("---\n\nIt is.\n\n---\n", "---\n\nO o.\n\n---\n"),
        ("%% is open.\n\n{{ is open.", "%% o o.\n\n{{ o o."),
        ("It is 5% of $5, or 50%s worth.", "O o 5% o $5, o 50%o o."),
        ("It is ==the end== and ~~not~~ it.", "O o ==o o== o ~~o~~ o."),
        ("::: note\nIt is.\n:::\nIt is.", "::: note\nO o.\n:::\nO o."),
        ("It is\nimport duty for me.", "O o\no o o o."),
    ],
)
def test_prose_that_looks_like_markup_changes(source, expected):
    assert blotted(source) == expected


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("In 1984. it was so", "1984. it was so"),
        ("It was so - or not.", "- or not."),
        ("I did\nnot - or so I say.", "I didn't - or so I say."),
        ("It was late.", "It was *late*."),
        ("It was late.", "# It was late."),
        ("It was late.", "It was [late]."),
        ("**Note:** it is so.", "Note:tis so."),
        ("It is 2 * 3 or 4 * 5.", "It is 2 *x or y* 5."),
        ("It was so  \nvery late.", "It was late."),
        ("It was so\\\nvery late.", "It was late."),
        ("Look at [it](a) now.", "Look at!\ue000 now."),
        ("See http://x.org/a, and go.", "See \ue000--and go."),
        ("It was\nso\nlate and dark.", "It was."),
    ],
)
def test_a_rewrite_cannot_make_or_unmake_structure(source, answer):
    engine = AnswerEngine(answer)
    result = rewrite(source, markdown=True, engine=engine, lines="1984" in source)
    assert (result.text, result.sentences[0].stayed) == (source, "markup")


def test_words_change_on_both_sides_of_a_hard_break():
    assert (
        rewrite("It was very  \ndark and very\\\nwet and scared me.").text
        == "It was  \ndark and\\\nwet and frightened me."
    )


def rendered_structure(text):
    html = RENDERER.render(text)
    return re.findall(r'<code.*?</code>|<a .*?</a>|<span class="math.*?</span>|<[^>]+>', html, re.DOTALL)


@pytest.mark.parametrize("seed", range(60))
def test_what_is_rendered_keeps_its_tags_attributes_and_code(seed):
    chance = random.Random(seed)
    forms = ["{}"] * 20 + ["*{}*", "**{} too**", "_{}_", '**"{}"**', "~~{}~~", "`{}`", "[{}](/a 'b')", "[{}]"]
    forms += [
        "![{}](a.png)",
        "<b>{}</b>",
        "<code>{} of</code>",
        "{}[^1]",
        "${}$",
        "{} * 2",
        "{} - 1.",
        "{}.",
        "{}⏎",
    ]
    blocks = ["[ab]: /ab", "[^1]: The end."]
    for _ in range(4):
        words = chance.choices(["ab", "the", "of"], k=20)
        first, rest = chance.choice([("", ""), ("> ", "> "), ("- ", "  "), ("1. ", "   "), ("> - ", ">   ")])
        line = " ".join(chance.choice(forms).format(word) for word in words) + " too."
        hard_break = chance.choice(["  \n", "\\\n"]) + rest
        wrapped = textwrap.fill(
            line, 50, initial_indent=first, subsequent_indent=rest, break_long_words=False
        )
        blocks.insert(0, re.sub(r"⏎(\n[> ]*| )", lambda _, end=hard_break: end, wrapped))
    source = "\n\n".join(blocks)
    output = rewrite_file("a.md", source, engine=ShufflingEngine(seed))
    assert output != source
    assert [part.split() for part in rendered_structure(output)] == [
        part.split() for part in rendered_structure(source)
    ]
    assert output.count("\n") == source.count("\n")


def test_a_list_is_rewritten_to_its_limit_and_refused_beyond():
    def nested(depth):
        return "".join(f"{'  ' * level}- It scared me.\n" for level in range(depth))

    assert rewrite(nested(MAX_LIST_DEPTH), markdown=True).text.count("frightened") == MAX_LIST_DEPTH
    with pytest.raises(StyleEQError, match=f"over {MAX_LIST_DEPTH} deep"):
        rewrite(nested(MAX_LIST_DEPTH + 1), markdown=True)


@pytest.mark.parametrize(
    "form",
    [
        "![a](data:image/png;base64,{})",
        '<img src="data:image/png;base64,{}">',
        "{}",
        "\n\n[a]: <data:,{}>\n\n",
    ],
)
def test_an_embedded_picture_costs_only_a_few_copies_of_itself(form):
    picture = form.format("iVBORw0K+/" * 150_000 + "==")
    source = f"It scared me {picture} and then it scared her.\n\nIt scared me.\n"
    tracemalloc.start()
    output = rewrite_file("a.md", source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert output == source.replace("scared", "frightened")
    assert peak < 12 * len(source)


def test_endless_data_is_refused(monkeypatch):
    monkeypatch.setattr(embedded, "MAX_DATA_CHARACTERS", 100_000)
    with pytest.raises(StyleEQError, match="embeds over 100,000"):
        list(read_passages(itertools.repeat("A" * 5000)))


def test_a_word_stays_inside_its_highlight():
    engine = RuleEngine([("Slowly he left", "He left slowly")])
    assert rewrite("==Slowly== he left.", engine=engine).text == "==Slowly== he left."


def test_sentences_in_brackets_are_prose_in_a_plain_text_only():
    assert blotted("It is. [Note: It is so.]", "a.txt") == "O o. [O: O o o.]"
    assert blotted("It is. [Note: It is so.]") == "O o. [Note: It is so.]"


def test_words_change_between_template_tags_and_inside_html():
    source = "{% if scared %} It scared me. {% endif %} It <b>scared</b> me<br>very much."
    expected = "{% if scared %} It frightened me. {% endif %} It <b>frightened</b> me<br>much."
    assert rewrite(source).text == expected
