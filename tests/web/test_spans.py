import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from fairseq_styleeq.text.edits import find_edits
from fairseq_styleeq.web.places import find_places, read_text
from fairseq_styleeq.web.spans import find_spans


def place_of(raw):
    return next(find_places(read_text(raw)))


def edits(place, output):
    return find_edits(place.source, output, lambda edit: int(place.breaks_line(edit)))


def align(raw, output, *, choices=(), rivals=()):
    place = place_of(raw)
    choices, rivals = ([edits(place, text) for text in texts] for texts in (choices, rivals))
    return find_spans(place, edits(place, output), choices=choices, rivals=rivals)


def changed(spans):
    return [(span.source, span.output, span.wordings) for span in spans if span.source != span.output]


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("I didn't go.", "I did not go.", [(" didn't", " did not", [])]),
        ("I knew he left.", "I knew that he left.", [("", " that", [])]),
        ("It was very big.", "It was big.", [(" very", "", [])]),
        ("Go, and see.", "Go and see.", [(",", "", [])]),
        ("He left.", "And he left.", [("He", "And he", [])]),
        ("“No,” he said.", "“No,” said he.", [(" he said", " said he", [])]),
        ("It was\nbig.", "It was large.", [("big", "large", [])]),
        ("It was *big*.", "It was large.", [(" *big*", " *large*", [])]),
        ("> I did\n> not go home.", "I didn't go home.", [(" did\n> not go", " didn't\n> go", [])]),
    ],
)
def test_a_change_is_one_span(source, output, expected):
    assert changed(align(source, output)) == expected


def test_a_span_grows_to_hold_its_choices():
    spans = align("I came in order to see.", "I came so as to see.", choices=["I came that I might see."])
    assert changed(spans) == [(" in order to", " so as to", [" that I might"])]


def test_a_choice_makes_a_span_of_an_unchanged_word():
    spans = align("It was big.", "It was big.", choices=["It was large."])
    assert [(span.output, span.wordings) for span in spans] == [
        ("It was", []),
        (" big", [" large"]),
        (".", []),
    ]


def test_a_rival_gives_only_the_wordings_that_fit():
    spans = align(
        "He sat on a rock.", "He sat upon a rock.", rivals=["She sat by a rock.", "He sat on a rock!"]
    )
    assert changed(spans) == [(" on", " upon", [" by"])]
    assert sum(len(span.wordings) for span in spans) == 1


def sentences(*pieces):
    return st.lists(st.sampled_from([" a", " b", " c", ",", " 😀", *pieces]), max_size=9).map(
        lambda words: f"Go{''.join(words)}."
    )


@given(sentences("\nc"), sentences(), st.lists(sentences(), max_size=2))
def test_spans_add_up_and_any_one_can_be_turned_down(raw, output, rivals):
    place = place_of(raw)
    assume(place.raw == raw)
    spans = align(raw, output, rivals=rivals)
    outputs = [span.output for span in spans]
    assert "".join(span.source for span in spans) == raw
    assert "".join(outputs).split() == output.split()
    for at, span in enumerate(spans):
        assert "  " not in "".join([*outputs[:at], span.source, *outputs[at + 1 :]])


@given(sentences(), sentences(), st.lists(sentences(), max_size=2))
def test_spans_hold_every_choice(source, output, choices):
    spans = align(source, output, choices=choices)
    outputs = [span.output for span in spans]
    reachable = {
        "".join([*outputs[:at], wording, *outputs[at + 1 :]])
        for at, span in enumerate(spans)
        for wording in (span.source, *span.wordings)
    }
    assert set(choices) <= reachable | {output}
