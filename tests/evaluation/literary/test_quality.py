import pytest

from fairseq_styleeq.evaluation.literary.quality import oracle_picks, score
from fairseq_styleeq.evaluation.literary.transfers import RankedTransfer, mean_by_source
from tests.evaluation.literary import toy

GOTHIC, PHILOSOPHY, SCIFI = map(toy.sentence, toy.PATTERNS)


@pytest.mark.parametrize(
    ("target", "output", "expected"),
    [
        ("philosophy", PHILOSOPHY, {"Style": 1, "Changed": 1, "Meaning": 1, "Fluent": 1, "All three": 1}),
        ("philosophy", GOTHIC, {"Style": 0, "Changed": 0, "Meaning": 1, "Fluent": 1, "All three": 0}),
        ("scifi", SCIFI, {"Style": 1, "Meaning": 0, "Fluent": 1, "All three": 0}),
        ("philosophy", PHILOSOPHY.replace("we", "we we"), {"Style": 1, "No loop": 0, "All three": 0}),
        ("philosophy", "door we a old, some or.", {"No loop": 1, "Fluent": 0, "All three": 0}),
    ],
)
def test_each_judge_can_fail_an_output(judges, target, output, expected):
    scores = score([RankedTransfer(toy.row(GOTHIC), target, [output])], judges)
    assert {name: scores[name].value for name in expected} == expected


def test_the_oracle_takes_the_output_that_the_classifier_likes(judges):
    [picked] = oracle_picks([RankedTransfer(toy.row(GOTHIC), "scifi", [GOTHIC, SCIFI, PHILOSOPHY])], judges)
    assert picked.output == SCIFI


def test_more_outputs_of_the_same_sources_do_not_narrow_an_interval():
    sources, values = list("abcdefgh"), [0, 1] * 4
    assert mean_by_source(sources * 50, values * 50) == mean_by_source(sources, values)
