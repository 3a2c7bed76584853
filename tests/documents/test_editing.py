"""Counts and narrators, with an editor that answers from a table."""

import pytest

from fairseq_styleeq.documents.rewriting import rewrite_passages
from fairseq_styleeq.engines.protocol import Candidate, Route
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.narrating import narrated
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.markdown import read_passages
from tests.documents.rule_engine import RuleEngine

LONG = "He left, and she stayed, and it rained."
STEPS = {
    LONG: ["He left, and she stayed, and it poured down.", "He left. She stayed, and it rained."],
    "He left. She stayed, and it rained.": ["He left. She stayed. It rained."],
    "I am tired, and I am old.": ["Am tired; am old."],
    "It frightened me, and I ran.": ["It frightened me; I ran."],
    "The report was written by Maya.": ["Maya wrote the report."],
    "I can't go.": ["He can go.", "I can go."],
}


class SilentEditor:
    vouches_for_words = True

    def edit(self, changes):
        return [[] for _ in changes]


class TableEditor:
    vouches_for_words = False

    def __init__(self):
        self.asked = []

    def edit(self, changes):
        self.asked += changes
        return [map(Candidate, STEPS.get(change.text, ())) for change in changes]

    def narrate(self, sentences, narrator):
        outputs = [narrated(sentence, sentence, narrator) for sentence in sentences]
        return [[Candidate(output)] if output else [] for output in outputs]


def edited(text, editor=None, engine=None, **options):
    request, editors = Request(**options), [SilentEditor, lambda: editor or TableEditor()]
    route = Route(request, engine, editors, TableEditor if request.narrator else None)
    (part,) = rewrite_passages(read_passages([text]), route)
    return part.text, [name for sentence in part.sentences for name in sentence.rewrite.unmet]


def test_a_count_is_reached_step_by_step():
    assert edited(LONG, counts={"conjunction": 0}) == ("He left. She stayed. It rained.", [])
    assert edited(LONG, counts={"conjunction": "-1"}) == ("He left. She stayed, and it rained.", [])


def test_a_change_stops_at_zero():
    assert edited(LONG, counts={"conjunction": "-5"}) == ("He left. She stayed. It rained.", [])


def test_what_breaks_a_guard_is_declined():
    assert edited("I am tired, and I am old.", counts={"conjunction": 0}) == (
        "I am tired, and I am old.",
        ["conjunction"],
    )


def test_half_of_the_way_is_not_taken():
    assert edited(LONG, limits={"words": 1}) == (LONG, ["words"])


def test_a_limit_splits_and_a_sentence_within_it_is_not_touched():
    editor = TableEditor()
    assert edited(f"It  was *late*. {LONG}", editor, limits={"words": 5}) == (
        "It  was *late*. He left. She stayed, and it rained.",
        [],
    )
    assert [change.text for change in editor.asked] == [LONG]


def test_a_passive_turns_round():
    assert edited("The report was written by Maya.", limits={"passive": 0}) == ("Maya wrote the report.", [])


def test_setting_negation_changes_nothing_else():
    assert edited("I can't go.", counts={"negation": 0}) == ("I can go.", [])


def test_edits_follow_the_style():
    result = edited("It scared me, and I ran.", engine=RuleEngine, mode="faithful", counts={"conjunction": 0})
    assert result == ("It frightened me; I ran.", [])


def test_the_narrator_changes_and_speech_does_not():
    source = '"I am late. My `bus` left," I said. I took *my* coat. We ran.'
    expected = '"I am late. My `bus` left," she said. She took *her* coat. They ran.'
    assert edited(source, narrator="she") == (expected, [])


def test_a_narrator_who_would_be_taken_for_another_is_reported():
    assert edited("I gave her my coat.", narrator="she") == ("I gave her my coat.", ["narrator"])
    assert edited("I gave her my coat.", narrator="he") == ("He gave her his coat.", [])


def test_a_limit_has_no_sign():
    with pytest.raises(StyleEQError, match="no sign"):
        Request(limits={"words": "-1"})
