"""Whole-sentence answers, on their way through the guards and into a document."""

import pytest

from tests.documents.rule_engine import AnswerEngine, rewrite

SOURCE = "I don't think *Tom* will survive."


def answered(source, *answers, **options):
    return rewrite(source, engine=AnswerEngine(*answers), **{"mode": "rewrite", "style": "gothic"} | options)


def test_markup_stays_round_its_word():
    assert answered(SOURCE, "I do not believe that Tom will survive.").text == (
        "I do not believe that *Tom* will survive."
    )


@pytest.mark.parametrize("mode", ["rewrite", "free"])
def test_an_answer_is_written_whole_or_not_at_all(mode):
    assert answered(SOURCE, "I think not that Tom shall survive.", mode=mode).text != SOURCE
    assert answered(SOURCE, "Tom, I think, will not survive.", mode=mode).text == SOURCE
    assert answered("I do *not* think so.", "I don't believe so.", mode=mode).text == "I do *not* think so."


def test_the_first_answer_that_passes_is_used_and_no_more_are_asked_for():
    engine = AnswerEngine("I think Tom will survive.", "I do not think Tom will survive.", "Never asked for.")
    result = rewrite(SOURCE, engine=engine, mode="rewrite", style="gothic")
    assert (result.text, result.warning) == ("I do not think *Tom* will survive.", None)
    assert len(engine.given) == 2


def test_one_line_says_how_many_stayed():
    result = answered(f"{SOURCE} We think so.", "We believe so.")
    assert result.text == f"{SOURCE} We believe so."
    assert [sentence.stayed for sentence in result.sentences] == ["names", None]
    assert result.warning == "1 of 2 sentences stayed, for want of a rewrite that was safe"


def test_alternatives_pass_the_guards_and_have_the_markup():
    answers = ("I do not think Tom will survive.", "Tom will survive.", "I think not that Tom will survive.")
    (sentence,) = answered(SOURCE, *answers, n_best=3).sentences
    assert sentence.rewrite.alternatives == answers[2:]
    assert sentence.alternatives == ("I think not that *Tom* will survive.",)


def test_words_move_round_a_link():
    source = "We went to the old [mill](http://x.org) on foot that day."
    answer = "That day on foot we went to the old \ue000."
    assert answered(source, answer).text == "That day on foot we went to the old [mill](http://x.org)."


@pytest.mark.parametrize("answer", ["Run it.", "Run \ue000 \ue000.", "Run \ue001."])
def test_a_placeholder_must_come_back(answer):
    assert answered("Run `make`.", answer).text == "Run `make`."


def test_free_mode_is_unguarded_unless_something_is_to_be_kept():
    source, answer = "He never came without her.", "He came with her."
    assert answered(source, answer, mode="free").text == answer
    assert answered(source, answer, mode="free", keep="negation").text == source


def test_a_verse_may_lose_the_backtick_that_opens_its_speech():
    result = answered("He saith, `Stand here.'", "He said, Stand here.", mode="free", lines=True)
    assert result.text == "He said, Stand here."
