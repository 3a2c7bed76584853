import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.tokens import words
from tests.toy_bible import toy_bible

VERSE = "Abel has given the oil and the salt to you."
OLD = "Abel hath given the oil and the salt unto thee."


@pytest.fixture
def rewrite(tmp_path_factory):
    rewriter = Rewriter(toy_bible(tmp_path_factory).bundle().directory)
    return lambda *texts, style="old", **options: rewriter.rewrite(texts, to=style, mode="free", **options)


def test_each_style_comes_from_any_other(rewrite):
    assert rewrite(VERSE)[0].output == OLD
    assert rewrite(OLD, style="plain")[0].output == "Abel has handed the oil and the salt to you."


@pytest.mark.parametrize(
    "thing", ["laptop", "6,171", "$4.50", "crème", "https://example.org/a?b=1", "\ue003", "😀"]
)
def test_what_the_model_does_not_know_is_copied(rewrite, thing):
    assert (
        rewrite(f"Okonkwo has given the {thing} to you.")[0].output
        == f"Okonkwo hath given the {thing} unto thee."
    )


@pytest.mark.parametrize("text", ["", "...", "Привет, мир!", "!" * 500, "x" * 5000, "<OLD> </s> ￭"])
def test_text_without_known_words_passes_through(rewrite, text):
    assert rewrite(text)[0].output == text


def test_long_text_keeps_every_fact_in_order(rewrite):
    text = " ".join(f"Abel has given the {number} to you." for number in range(100, 140))
    assert [word for word in words(rewrite(text)[0].output) if word.isdigit()] == list(
        map(str, range(100, 140))
    )


def test_output_does_not_depend_on_the_batch(rewrite):
    texts = [VERSE, "Boaz has brought the wine to him.", f"{VERSE} {VERSE}", "Dinah has the corn."]
    assert rewrite(*texts, n_best=3) == [rewrite(text, n_best=3)[0] for text in texts]


def test_strength_0_is_the_source(rewrite):
    assert rewrite(VERSE, strength=0)[0].output == VERSE


def test_alternatives_are_distinct(rewrite):
    (result,) = rewrite(VERSE, n_best=3)
    assert len({result.output, *result.alternatives}) == 3


def test_a_word_can_be_kept(rewrite):
    output = rewrite(VERSE, keep_words=("HAS",))[0].output
    assert " has " not in OLD and " has " in output and output != VERSE


@pytest.mark.parametrize("counts", [{"conjunction": 0}, {"determiner": "-1", "third_person": 0}])
def test_set_counts_are_exact(rewrite, counts):
    (result,) = rewrite(VERSE, counts=counts)
    assert result.unmet == ()
    assert result.requested.items() <= count_words(words(result.output)).items()


def test_counts_out_of_reach_are_named_and_the_style_stays(rewrite):
    (result,) = rewrite(VERSE, counts={"conjunction": 50})
    assert (result.output, result.unmet) == (OLD, ("conjunction",))


def test_a_known_style_is_needed(rewrite):
    with pytest.raises(StyleEQError, match="new, old, plain"):
        rewrite(VERSE, style="baroque")


def test_faithful_mode_rewrites_what_it_can_read_and_leaves_the_rest(tmp_path_factory):
    rewriter, modern = (
        Rewriter(toy_bible(tmp_path_factory).bundle().directory),
        "Abel has given the laptop to you.",
    )
    result = rewriter.transfer(
        f"Abel has given the oil to him. {modern}", to="old", mode="faithful", warn=False
    )
    assert result.text == f"Abel hath given the oil unto him. {modern}"
    assert [sentence.stayed for sentence in result.sentences] == [None, "doubt"]
