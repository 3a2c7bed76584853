import pytest

from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import BUILT_IN, LISTED, WORD_CONTROLS
from fairseq_styleeq.engines.slot.frames import PRONOUNS, punctuation_job
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.text.tokens import is_word, words
from tests.engines.slot.sentences import EXAMPLE, SENTENCES, STATEMENTS, STYLES


def content(text):
    return [norm for norm in words(text) if norm not in LISTED and is_word(norm)]


def words_of(controls, text):
    """With contractions spelt out, since they are no change."""
    full = {"n't": "not", "ca": "can", "'ve": "have", "'d": "had", "'re": "are", "'m": "am"}
    return [full.get(norm, norm) for norm in words(text) if LISTED.get(norm) in controls]


@pytest.mark.parametrize("name", [control.name for control in WORD_CONTROLS])
def test_every_change_of_a_word_list_count_is_exact_and_stops_at_zero(rewriter, name):
    for change in range(-3, 4):
        for rewrite in rewriter.rewrite(SENTENCES, mode="free", counts={name: f"{change:+}"}):
            before, after = count_words(words(rewrite.source)), count_words(words(rewrite.output))
            assert (after[name], rewrite.unmet) == (max(before[name] + change, 0), ()), rewrite
            assert content(rewrite.output) == content(rewrite.source)
            assert rewrite.output.count("(") == rewrite.output.count(")")
            moved = {other for other in before if before[other] != after[other]} - {name}
            assert all(other.startswith("third") and name.startswith("third") for other in moved), rewrite


def test_a_count_is_met_at_strength_zero_too(rewriter):
    (rewrite,) = rewriter.rewrite([EXAMPLE], to="gothic", mode="free", strength=0, counts={"conjunction": 4})
    assert count_words(words(rewrite.output))["conjunction"] == 4


@pytest.mark.parametrize(
    ("counts", "unmet"),
    [({"third_person": 0, "third_male": 2}, "third_person"), ({"determiner": 900}, "determiner")],
)
def test_what_cannot_be_met_is_named(rewriter, counts, unmet):
    assert rewriter.rewrite([EXAMPLE], mode="free", counts=counts)[0].unmet == (unmet,)


def test_a_parse_count_moves(rewriter):
    if find_annotator() is None:
        pytest.skip("needs spaCy's en_core_web_sm")
    rewrites = rewriter.rewrite(STATEMENTS, mode="free", counts={"sbar": "+1"})
    assert any(each.counts["sbar"] == each.requested["sbar"] for each in rewrites)


@pytest.mark.parametrize("strength", [None, 1])
@pytest.mark.parametrize("style", STYLES)
def test_the_first_answer_keeps_the_content_the_narrator_and_the_tense(rewriter, style, strength):
    rewrites = rewriter.rewrite(STATEMENTS, to=style, mode="free", strength=strength)
    assert any(each.output != each.source for each in rewrites)
    for each in rewrites:
        assert content(each.output) == content(each.source)
        for controls in (PRONOUNS, {"helper_verb", "negation"}):  # as sets: a repeated subject may go
            assert set(words_of(controls, each.output)) == set(words_of(controls, each.source))


@pytest.mark.parametrize(("keep", "controls"), [("pronouns", PRONOUNS), ("negation", {"negation"})])
def test_siblings_change_pronouns_and_negation_unless_they_are_kept(rewriter, keep, controls):
    def changes(**options):
        rewrites = rewriter.rewrite(SENTENCES, to="philosophy", mode="free", siblings=4, n_best=4, **options)
        assert any(each.output != each.source for each in rewrites)
        return any(
            words_of(controls, output) != words_of(controls, each.source)
            for each in rewrites
            for output in (each.output, *each.alternatives)
        )

    assert changes() and not changes(keep=keep)


def test_a_mark_may_come_or_go_only_at_a_joint():
    source = Source.read("Now, the son of Ann sang and danced; we left; but he stayed.")
    tags = "RB , DT NN IN NNP VBD CC VBD : PRP VBD : CC PRP VBD .".split()
    frame = punctuation_job(source, tags, None, BUILT_IN).frame
    assert " ".join(frame.norms) == "now the son of ann sang and danced ; we left but he stayed ."
    assert [norm for gap, norm in enumerate(frame.norms) if gap not in frame.closed] == ["the", "and", "but"]
