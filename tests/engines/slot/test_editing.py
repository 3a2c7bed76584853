"""Edits through the shipped bundles. Each follows from a rule, whatever the weights prefer."""

import pytest

from fairseq_styleeq import Rewriter


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter()


@pytest.mark.parametrize(
    ("source", "counts", "output"),
    [
        ("He left, and she stayed.", {"conjunction": 0}, "He left; she stayed."),
        ("He left and she stayed.", {"conjunction": 0}, "He left; she stayed."),
        ("I can't go.", {"negation": 0}, "I can go."),
        ("The door was open.", {"negation": "+1"}, "The door was not open."),
    ],
)
def test_a_count_is_met_in_english(rewriter, source, counts, output):
    (rewrite,) = rewriter.rewrite([source], counts=counts)
    assert (rewrite.output, rewrite.unmet) == (output, ())


@pytest.mark.parametrize(
    ("source", "counts"),
    [
        ("I am tired, and I want to go home.", {"first_person": 0}),
        ("The budget was cut in May.", {"helper_verb": 0}),
        ("Let's eat, Grandma.", {"punctuation": 0}),
    ],
)
def test_what_english_cannot_do_is_declined(rewriter, source, counts):
    (rewrite,) = rewriter.rewrite([source], counts=counts)
    assert (rewrite.output, rewrite.unmet) == (source, tuple(counts))
