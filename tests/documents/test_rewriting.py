import itertools
import random
import re
import textwrap
import unicodedata

import pytest

from fairseq_styleeq.documents.rewriting import rewrite_passages
from fairseq_styleeq.engines.protocol import Brief, Candidate, Route
from fairseq_styleeq.engines.records import Choice
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.lines import MAX_BLOCK_CHARACTERS
from fairseq_styleeq.text.formats.markdown import read_passages
from fairseq_styleeq.text.passages import apply_edits
from tests.documents.rule_engine import RuleEngine, rewrite, rewrite_all

TAIL = ", and it went on" * 10 + "."
SENTENCES = [
    "I did not know why the café scared her, but it was very dark.",
    "Did not the dog bark?",
    '"I can\'t stay," he said.',
    "And then we knew he was gone; so we left.",
    "Rain fell on Mr. Holt at 3.14 and scared him.",
    "Nothing happens in this one.",
]


def prose(chance):
    return [" ".join(chance.choices(SENTENCES, k=chance.randint(1, 6))) for _ in range(chance.randint(1, 5))]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It *scared* me.", "It *frightened* me."),
        ("I **did not** go.", "I **didn't** go."),
        ("I did *not* go, but it scared me.", "I did *not* go, but it scared me."),
        ("It was *very* dark.", "It was *very* dark."),
        ("It was **very dark** there.", "It was **dark** there."),
        ("**It was very** dark.", "**It was** dark."),
        ("We knew **he** left.", "We knew that **he** left."),
        ("We **knew** he left.", "We **knew** that he left."),
        ("**Rain** fell.", "The **rain** fell."),
        ("*And* then it ended.", "*And* then it ended."),
        ("I did\nnot go there.", "I didn't\ngo there."),
        ("Well, I did\nnot.", "Well, I\ndidn't."),
        ("It was very\ndark there.", "It was\ndark there."),
        ("> I did\r\n> not go,\r\n> but he did.\r\n", "> I didn't\r\n> go;\r\n> but he did.\r\n"),
        (
            "- It scared me.\n  1. I did not go.\n- [x] Rain fell.",
            "- It frightened me.\n  1. I didn't go.\n- [x] The rain fell.",
        ),
        ("It  scared\xa0me.  I\tcan't.", "It  frightened\xa0me.  I\tcannot."),
        ("It \x1b[1mscared\x1b[0m me.", "It \x1b[1mfrightened\x1b[0m me."),
        ("It sca\xadred me.", "It frightened me."),
        (
            "A [scared cat](http://x.org/a_(b)) scared me.",
            "A [scared cat](http://x.org/a_(b)) frightened me.",
        ),
        ("Type `x. I did not` if scared.", "Type `x. I did not` if frightened."),
        (
            "See http://x.org/scared, but scared@x.org is scared.",
            "See http://x.org/scared; but scared@x.org is frightened.",
        ),
        (
            "A & B [4] <unk> &apos; @@ <ASV> scared me 😱.",
            "A & B [4] <unk> &apos; @@ <ASV> frightened me 😱.",
        ),
        ("`It scared me,' I said, `a lot.'", "`It frightened me,' I said, `a lot.'"),
        ("I DID NOT GO, BUT IT SCARED ME.", "I DIDN'T GO; BUT IT FRIGHTENED ME."),
        ("    It scared me, and\n    I ran.\n", "    It frightened me, and\n    I ran.\n"),
        ("It was late; so I did not go.", "It was late--so I didn't go."),
        ("“Hm.”\n\nIt was late; so I did not go.", "“Hm.”\n\nIt was late—so I didn’t go."),
        ("One – two.\n\nIt was late; so I left.", "One – two.\n\nIt was late – so I left."),
        ("Run `a --b`; so it ends.", "Run `a --b`--so it ends."),
        ("It is known [4, 7], but old.", "It is known [4, 7]; but old."),
        ("It was late -- very late.", "It was late -- late."),
        ('"It’s late." I did not go.', '"It’s late." I didn’t go.'),
    ],
)
def test_edits_are_put_back(source, expected):
    assert rewrite(source).text == expected


@pytest.mark.parametrize(
    "block",
    [
        "# It scared me",
        "It scared me\n---",
        "```\nIt scared me.\n\nIt scared me.\n```",
        "    scared = very (dark)",
        "| It scared me. | b |\n|---|---|\n| It scared me. | d |",
        "<!-- It scared me.\n\nIt scared me. -->",
        '[id]: http://x.org "It scared me."',
        "Rain Over London",
        "Name     scared\nAge      very old",
    ],
)
def test_what_is_not_prose_stays(block):
    assert (
        rewrite(f"It scared me.\n\n{block}\n\nIt scared me.").text
        == f"It frightened me.\n\n{block}\n\nIt frightened me."
    )


def test_indentation_is_code_only_in_markdown():
    assert rewrite("    It scared me.", markdown=True).text == "    It scared me."
    assert rewrite("~~~\n\n    it scared me", markdown=False).text == "~~~\n\n    it frightened me"


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        ("---\ntitle: It scared me.\n\nnote: It scared me.\n---\n", ""),
        (
            "It scared me.\n\n*** START OF THE PROJECT GUTENBERG EBOOK\nFEAR ***\n",
            "*** END OF THE PROJECT GUTENBERG EBOOK FEAR ***\n\nIt scared me.",
        ),
    ],
)
def test_wrappers_pass_through(header, footer):
    assert rewrite(f"{header}It scared me.\n{footer}").text == f"{header}It frightened me.\n{footer}"


@pytest.mark.parametrize("seed", range(30))
def test_a_file_as_people_save_it_gives_the_same_words(seed):
    chance = random.Random(seed)
    paragraphs = prose(chance)
    clean = "\n\n".join(paragraphs) + "\n"
    wrapped = "\n\n".join(textwrap.fill(paragraph, chance.randint(25, 70)) for paragraph in paragraphs)
    expected = rewrite(clean).text.split()
    assert expected != clean.split()
    for variant in (
        wrapped,
        wrapped.replace("\n", "\r\n"),
        wrapped.replace("\n", "\r"),
        textwrap.indent(wrapped, "  "),
        re.sub(" ", lambda _: chance.choice([" ", "  ", "\xa0"]), clean),
        unicodedata.normalize("NFD", clean),
    ):
        output = rewrite(variant).text
        assert unicodedata.normalize("NFC", output).split() == expected
        assert re.findall(r"[\r\n]+", output) == re.findall(r"[\r\n]+", variant)
    assert rewrite(clean.upper()).text.split() == [word.upper() for word in expected]


@pytest.mark.parametrize("seed", range(100))
def test_any_text_comes_back_whole(seed):
    chance = random.Random(seed)
    bits = [
        *"*_`[]()<>#|\\\"'.!-\n\n\r\t\x0c\u2028\u0301\xad\ue000😱  ",
        "\r\n",
        "    ",
        "It ",
        "scared",
        "](",
        "> ",
        "1. ",
        "did not ",
    ]
    source = "".join(chance.choices(bits, k=150))
    for lines in (False, True):
        assert rewrite(source, lines=lines, strength=0).text == source
        assert rewrite(source, lines=lines, engine=RuleEngine([])).text == source
        result = rewrite(source, lines=lines, batch_size=chance.randint(1, 4))
        edits = [(item.start, item.end, item.replacement) for item in result.sentences]
        assert apply_edits(source, edits) == result.text
        assert re.sub(r"[\w\s'\xad\u0301]", "", result.text) == re.sub(r"[\w\s'\xad\u0301]", "", source)


@pytest.mark.parametrize("joint", ["\n\n", "\n", "\n- ", "\n\n```\nIt scared me.\n\n```\n\n"])
def test_an_endless_input_is_streamed(joint):
    endless = itertools.repeat(f"It scared me{TAIL}{joint}")
    parts = rewrite_passages(read_passages(endless), Route(Request(mode="free"), RuleEngine))
    text = "".join(part.text for part in itertools.islice(parts, 3))
    assert text.startswith(f"It frightened me{TAIL}{joint}" * 750)


def test_an_endless_line_is_refused():
    with pytest.raises(StyleEQError, match=f"{MAX_BLOCK_CHARACTERS:,} characters"):
        list(read_passages(itertools.repeat("word " * 20_000)))


def test_a_line_does_not_depend_on_its_neighbours():
    assert rewrite("“Hm.”\nI did not go.", lines=True).text == "“Hm.”\nI didn't go."


def test_lines_never_shift():
    result = rewrite("It scared\u2028me. I did not go.\r\n\n  \n- I  did not go\n12", lines=True)
    assert result.text == "It frightened\u2028me. I didn't go.\r\n\n  \n- I  didn't go\n12"
    assert [item.rewrite.output for item in result.sentences] == [
        "It frightened me. I didn't go.",
        "",
        "",
        "I didn't go",
        "12",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            '"It scared me. I did not go," he said, scared.',
            '"It scared me. I did not go," said he, frightened.',
        ),
        ("‘The boys’ dog scared me,’ he said.", "‘The boys’ dog scared me,’ said he."),
        ("I was scared. “It scared me. I did not go.", "I was frightened. “It scared me. I did not go."),
        ("The boys' dog scared me.", "The boys' dog frightened me."),
    ],
)
def test_dialogue_is_kept(source, expected):
    assert rewrite(source, keep=frozenset({"dialogue"})).text == expected


def test_a_term_is_kept_though_the_engine_would_change_it():
    result = rewrite("It scared me. I did not go.", keep_words=("Did not",))
    assert result.text == "It frightened me. I did not go."


def test_marks_that_are_not_punctuation_are_hidden_from_the_engine():
    source = "See [4, 7] and &amp; in C:\\a :) now."
    assert rewrite(source, engine=RuleEngine([(r"[][,;:]", "")])).text == source


def test_half_a_move_is_never_made():
    engine = RuleEngine([("Slowly he left", "He left slowly")])
    assert rewrite("*Slowly* he left.", engine=engine).text == "*Slowly* he left."


def test_counts_are_those_of_the_whole_final_sentence():
    engine = RuleEngine([(" the ", " ")])
    (sentence,) = rewrite("See [the map](x) of the town.", engine=engine, counts={"determiner": 1}).sentences
    assert engine.calls[0][0].counts == {"determiner": 0}
    assert (sentence.rewrite.requested, sentence.rewrite.counts["determiner"], sentence.rewrite.unmet) == (
        {"determiner": 1},
        1,
        (),
    )

    result = rewrite("See *the* town.", engine=engine, counts={"determiner": "-1"})
    assert result.sentences[0].rewrite.unmet == ("determiner",)
    assert result.warning == "the counts asked for were not met in 1 of 1 sentence (determiner)"


def test_choices_follow_their_words():
    class Offering(RuleEngine):
        def candidate(self, sentence):
            text = super().candidate(sentence).text
            return Candidate(text, (Choice(start := text.index("didn't"), start + 6, ("wouldn't",)),))

    (sentence,) = rewrite("“At `make all` I did not stop.”", engine=Offering()).sentences
    ((start, end, wordings),) = [vars(choice).values() for choice in sentence.rewrite.choices]
    assert (sentence.rewrite.output[start:end], wordings) == ("didn’t", ("wouldn’t",))


def test_one_warning_sums_up_what_passed_through():
    engine = RuleEngine()
    source = f"Je ne sais pas pourquoi il est venu. Non, non.\n\nIt scared me.\n\nThe {'very ' * 1000}end."
    result = rewrite(source, engine=engine)
    assert engine.calls == [[Brief("It scared me.")]]
    assert result.warning == (
        "2 of 4 sentences passed through as not English; "
        "1 of 4 sentences passed through as over 1000 words long"
    )
    assert "nothing to rewrite" in rewrite("12 + 30").warning
    assert (
        rewrite("It scared me.").warning is rewrite("").warning is rewrite("Hm.", strength=0).warning is None
    )


def test_sentences_go_in_batches():
    engine = RuleEngine()
    rewrite_all(read_passages(["It scared me. " * 600]), engine=engine)
    assert [len(briefs) for briefs in engine.calls] == [256, 256, 88]
