"""What the engine promises in each mode, whatever its model prefers."""

import re

import pytest

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.text.tokens import words
from tests.engines.slot.sentences import EXAMPLE, SENTENCES, STYLES


def one(rewriter, sentence, **options):
    return rewriter.rewrite([sentence], **{"mode": "faithful"} | options)[0]


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_names_and_numbers_keep_their_spelling_while_their_sentences_change(rewriter, mode):
    for source, facts in zip(
        SENTENCES[1:3], (["Okonkwo"], ["$6,171", "McAllister", "May", "1987"]), strict=True
    ):
        outputs = {one(rewriter, source, to=style, mode=mode, strength=1).output for style in STYLES}
        assert outputs - {source}
        for output in outputs:
            assert all(fact in output for fact in facts)
            assert not re.search(r"\b(\w+) \1\b|\ba [aeio]", output)


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_an_answer_does_not_depend_on_its_batch(rewriter, mode):
    options = {"to": "gothic", "mode": mode, "n_best": 3}
    together = rewriter.rewrite(SENTENCES, **options)
    assert together == [rewriter.rewrite([each], **options)[0] for each in SENTENCES]
    assert any(each.output != each.source and each.alternatives for each in together)


@pytest.mark.parametrize("options", [{}, {"mode": "free"}, {"mode": "free", "siblings": 16}])
def test_alternatives_are_distinct(rewriter, options):
    rewrite = one(rewriter, EXAMPLE, to="gothic", n_best=4, **options)
    assert len({rewrite.output, *rewrite.alternatives}) == 4


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_strength_runs_from_the_source_to_more_change(rewriter, mode):
    def new_words(strength):
        rewrites = (
            rewrite
            for style in STYLES
            for rewrite in rewriter.rewrite(SENTENCES, to=style, mode=mode, strength=strength)
        )
        return sum(len(set(words(each.output)) - set(words(each.source))) for each in rewrites)

    assert 0 == new_words(0) < new_words(0.2) < new_words(1)


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_a_term_stays_only_if_it_is_kept(rewriter, mode):
    options = {"to": "gothic", "mode": mode, "strength": 1}
    term = "didn't know why"
    assert term not in one(rewriter, EXAMPLE, **options).output
    kept = one(rewriter, EXAMPLE, keep_words=(term,), **options).output
    assert term in kept and kept != EXAMPLE


def test_the_choices_put_the_sources_wording_back(rewriter):
    rewrite = one(rewriter, "His face scared me.", to="gothic", strength=1, choices=True)
    restored = rewrite.output
    for choice in reversed(rewrite.choices):
        (own,) = (wording for wording in choice.wordings if wording in rewrite.source)
        restored = restored[: choice.start] + own + restored[choice.end :]
    assert restored == rewrite.source != rewrite.output


def test_compose_spends_the_counts_between_the_content_words(rewriter):
    content, counts = ["stranger", "opened", "door"], count_words(["the", "the", "of"])
    (rewrite,) = rewriter.compose([Outline(content, counts)])
    assert [norm for norm in words(rewrite.output) if norm not in LISTED] == [*content, "."]
    assert count_words(words(rewrite.output)) == counts
    assert rewrite.output[0].isupper()
