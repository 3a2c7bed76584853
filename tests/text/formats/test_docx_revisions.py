"""Edits written as Word's tracked changes."""

import io
import random
import subprocess
from itertools import pairwise

import docx
import pytest
from lxml import etree

from tests.documents.rule_engine import AnswerEngine, RuleEngine
from tests.text.formats.word_files import (
    CASES,
    NAMESPACES,
    by_editor,
    find,
    member,
    paragraph,
    run,
    transferred,
    word_file,
)

OURS = "[@w:author = 'StyleEQ']"


def marked(content):
    """The text, with our deletions in brackets and our insertions in braces."""
    forms = {"del": "[{}]", "ins": "{{{}}}"}
    pieces = find(content, "//w:t | //w:delText")
    text = "".join(
        forms.get(etree.QName(piece.getparent().getparent()).localname, "{}").format(piece.text)
        for piece in pieces
    )
    return text.replace("][", "")


def resolved(content, dropped):
    """Each character or object outside our revisions of the kind `dropped`, with its run's format."""
    found = []
    for each in find(content, f"//w:r[not(parent::w:{dropped}{OURS})]"):
        look = [etree.QName(setting).localname for setting in each.xpath("w:rPr/*", namespaces=NAMESPACES)]
        for child in each.xpath("*[not(self::w:rPr)]", namespaces=NAMESPACES):
            name = etree.QName(child).localname
            found += [(item, look) for item in (child.text or "" if name in ("t", "delText") else [name])]
    return found


def read_by_pandoc(content, changes):
    command = ["pandoc", "--from=docx", "--to=markdown", "--wrap=none", f"--track-changes={changes}"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    ("parts", "answer", "expected"),
    [
        (["It scared me."], "It frightened me.", "It [scared]{frightened} me."),
        (["It was a", "n", "d is."], "It was a is.", "It was [and]{a} is."),
        (["It was very late."], "It was late.", "It was [very ]late."),
        (["We knew he", " left."], "We knew that he left.", "We knew {that }he left."),
        (["Rain fell."], "The rain fell.", "[Rain]{The rain} fell."),
        (["We left, and she stayed."], "We left. She stayed.", "We left[, and she]{. She} stayed."),
        (
            ["Our bud", "get was c", "ut by them in ", run("May", "<w:i/>"), "."],
            "They cut it in May.",
            "[Our budget was]{They} cut [by them]{it} in May.",
        ),
    ],
)
def test_revisions_are_whole_words(parts, answer, expected):
    source = word_file(paragraph(*parts))
    assert marked(transferred(source, engine=AnswerEngine(answer), track_changes=True)) == expected


def test_revisions_stay_small_in_a_long_paragraph_whose_sentences_all_change():
    template = "Dog {0} {1} cat {0}{2} left room {0}."
    old = " ".join(
        template.format(number, "scared", ", and she" if number % 3 else " and") for number in range(150)
    )
    engine = RuleEngine([("scared", "frightened"), (", and she", ". She")])
    new = marked(transferred(word_file(paragraph(old)), engine=engine, track_changes=True))
    assert new == old.replace("scared", "[scared]{frightened}").replace(", and she", "[, and she]{. She}")


def test_a_file_without_edits_comes_back_as_it_was():
    source = word_file(paragraph("It was late."))
    assert transferred(source, track_changes=True) == source


def test_pandoc_rejects_to_the_source_and_accepts_to_the_plain_output():
    document = docx.Document()
    document.add_heading("It scared me")
    first = document.add_paragraph("And then it ")
    first.add_run("scared").bold = True
    first.add_run(" me, but we knew he did not\tcare. Rain fell & it was very <late>; so I can't go.\nIt sca")
    first.add_run("red me, he said.")
    document.add_paragraph("It was very dark, but I did not mind.", style="List Bullet")
    stream = io.BytesIO()
    document.save(stream)
    source = stream.getvalue()
    plain, tracked = transferred(source), transferred(source, track_changes=True)
    assert read_by_pandoc(tracked, "reject") == read_by_pandoc(source, "accept")
    assert read_by_pandoc(tracked, "accept") == read_by_pandoc(plain, "accept")
    assert '[frightened]{.insertion author="StyleEQ"' in read_by_pandoc(tracked, "all")


@pytest.mark.parametrize("track_changes", [False, True])
def test_what_others_wrote_stays_theirs(track_changes):
    source = (CASES / "tracked.docx").read_bytes()
    rules = [("until", "till"), ("scared", "frightened"), ("didn't|don't", "never"), ("Maybe", "Perhaps")]
    new = transferred(source, engine=RuleEngine(rules), track_changes=track_changes)
    theirs = (
        "//*[@w:author = 'Ed'] | //m:oMath | //w:sdt | //w:hyperlink | //w:fldSimple | //w:commentReference"
    )
    assert list(map(etree.tostring, find(new, theirs))) == list(map(etree.tostring, find(source, theirs)))
    commented = "//w:commentRangeStart/following::w:t[following::w:commentRangeEnd]/text()"
    assert find(new, commented) == ["frightened"]
    if track_changes:
        assert resolved(new, "ins") == resolved(source, "ins")


def test_each_revision_has_an_id_of_its_own():
    source = word_file(paragraph("It scared me. ", by_editor("ins", "It did.")), paragraph("It scared us."))
    ids = find(transferred(source, track_changes=True), "//@w:id")
    assert len(set(ids)) == len(ids) == 5


def test_a_second_pass_leaves_the_first_one_to_be_reviewed():
    once = transferred(word_file(paragraph("It scared me.")), track_changes=True)
    assert transferred(once, engine=AnswerEngine("It alarmed me."), track_changes=True) == once


class Shuffler(RuleEngine):
    """Answers with whole sentences, whose words are dropped, added and moved."""

    def candidate(self, sentence):
        chance, words = random.Random(sentence), sentence[:-1].split()
        for _ in range(chance.randint(1, 3)):
            word = words.pop(chance.randrange(len(words)))
            words.insert(chance.randrange(len(words)), chance.choice([word, "indeed,", "so—and", "then. We"]))
        return super().candidate(" ".join(words) + ".")


@pytest.mark.parametrize("engine", [RuleEngine(), Shuffler()])
def test_rejecting_gives_the_source_and_accepting_the_plain_output(engine):
    chance = random.Random(0)
    sentences = [
        "And then I did not know why it  scared me, but we knew he was very late.",
        "Rain fell on the café\u00a0roof; so I can’t say what he said -- or why.",
        "It was a very well-known thing that scared them all.",
    ]
    extras = ["<w:lastRenderedPageBreak/>", '<w:footnoteReference w:id="1"/>', "<w:softHyphen/>", *[""] * 9]
    paragraphs = []
    for _ in range(120):
        text = " ".join(chance.choices(sentences, k=chance.randint(1, 3)))
        cuts = [0, *sorted(chance.choices(range(len(text)), k=8)), len(text)]
        runs = [
            run(text[start:end], chance.choice(["<w:i/>", *[""] * 9]))
            .replace("l-k", "l</w:t><w:noBreakHyphen/><w:t>k")
            .replace("</w:r>", chance.choice(extras) + "</w:r>")
            for start, end in pairwise(cuts)
        ]
        paragraphs.append(paragraph(*runs))
    source = word_file(*paragraphs)
    plain, tracked = (transferred(source, engine=engine, track_changes=flag) for flag in (False, True))
    assert member(tracked).count(b"<w:ins ") > 100
    assert resolved(tracked, "ins") == resolved(source, "ins")
    # What cannot be seen may come before or after a new word.
    unseen = ("softHyphen", "lastRenderedPageBreak")
    accepted, expected = (
        [each for each in resolved(content, "del") if each[0] not in unseen] for content in (tracked, plain)
    )
    assert accepted == expected
