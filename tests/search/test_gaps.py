"""The rules hold whatever the model says, so the model here is noise."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.vocabulary import EOS
from fairseq_styleeq.controls.wordlists import BUILT_IN, LISTED, WORD_CONTROLS
from fairseq_styleeq.search.any_word import AnyWordSpace
from fairseq_styleeq.search.beam import beam_search
from fairseq_styleeq.search.budget import count_rows, word_classes
from fairseq_styleeq.search.gaps import MOST_GAP_WORDS, Frame, fill_gaps
from fairseq_styleeq.search.stepping import actions_of
from fairseq_styleeq.text.render import render
from fairseq_styleeq.text.tokens import Token, words

seeded = settings(derandomize=True, deadline=None, max_examples=60)
contents = st.lists(st.sampled_from(["owl", "did", "hour", "6,171", "well-known"]), min_size=2, max_size=6)


@st.composite
def reachable_counts(draw):
    """Some of the counts of some bag of listed words."""
    counts = count_words(draw(st.lists(st.sampled_from(sorted(LISTED)), max_size=12)))
    return {
        name: counts[name] for name in draw(st.sets(st.sampled_from([each.name for each in WORD_CONTROLS])))
    }


def noise(seed, actions):
    rng = np.random.default_rng(seed)
    return lambda step: -8 * rng.random((len(step.parents), actions), np.float32)


def fill(norms, counts, seed=0, **options):
    (row,) = count_rows([counts])
    frame = Frame(norms, row, row, **options)
    stepper = noise(seed, len(actions_of(BUILT_IN).words))
    return [one.norms(frame) for one in fill_gaps(stepper, [frame], controls=BUILT_IN, beam=3)[0]]


@seeded
@given(contents, reachable_counts(), st.integers(0, 99))
def test_reachable_counts_are_met_in_the_written_text(content, counts, seed):
    outputs = fill([*content, "."], counts, seed)
    assert outputs
    for norms in outputs:
        tokens = [Token(norm, norm, 0, 0) for norm in norms]
        afresh = words(render(range(len(norms)), tokens, None, common=()))
        assert count_words(afresh).items() >= counts.items()
        assert [norm for norm in afresh if norm not in LISTED] == [*content, "."]
        assert afresh[-1] == "."


@seeded
@given(st.lists(st.sampled_from(["owl", "owl", ")"]), max_size=6), st.integers(0, 3), st.integers(0, 99))
def test_brackets_are_paired(content, spare, seed):
    punctuation = content.count(")") + spare
    for norms in fill(["owl", *content, "."], {"punctuation": punctuation}, seed):
        depths = np.cumsum([(norm == "(") - (norm == ")") for norm in norms])
        assert depths.min() >= 0 and depths[-1] == 0
        assert count_words(norms)["punctuation"] == punctuation


def test_too_many_words_fill_what_room_there_is():
    (norms, *_) = fill(["owl", "."], {"conjunction": 500})
    assert count_words(norms)["conjunction"] == 2 * MOST_GAP_WORDS


def test_listed_words_in_the_frame_stay_and_closed_gaps_stay_empty():
    nothing = count_words([])
    for norms in fill(["she", "saw", "new", "york", "."], nothing | {"determiner": 5}, closed=[3]):
        assert [norm for norm in norms if LISTED.get(norm) != "determiner"] == [
            "she",
            "saw",
            "new",
            "york",
            ".",
        ]
        assert "new york" in " ".join(norms)


@seeded
@given(reachable_counts(), st.integers(0, 99), st.integers(1, 20))
def test_a_model_that_may_write_any_word_meets_them_too(counts, seed, longest):
    symbols = ["<s>", "<pad>", "</s>", "<unk>", "owl", "hour", *LISTED]
    space = AnyWordSpace(
        noise(seed, len(symbols)), word_classes(symbols), count_rows([counts]), np.array([longest]), BUILT_IN
    )
    (found,) = beam_search(space, 1, beam=3)
    assert found
    for one in found:
        assert EOS not in one.actions
        assert count_words(symbols[action] for action in one.actions).items() >= counts.items()
