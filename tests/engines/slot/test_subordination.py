import pytest

from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.engines.slot.subordination import with_frames, with_relatives, without_relatives
from tests.controls.wordings.tagged import parse


@pytest.mark.parametrize(
    ("propose", "source", "expected"),
    [
        (with_relatives, "he/PRP found/VBD a/DT dark/JJ room/NN .", ["he found a room that was dark ."]),
        (with_relatives, "i/PRP like/VBP the/DT tall/JJ men/NNS .", ["i like the men who are tall ."]),
        (with_relatives, "he/PRP found/VBD the/DT same/JJ room/NN .", []),
        (without_relatives, "a/DT room/NN that/WDT was/VBD dark/JJ .", ["a dark room ."]),
        (without_relatives, "the/DT man/NN who/WP was/VBD at/IN home/NN", ["the man at home"]),
        (without_relatives, "the/DT man/NN who/WP was/VBD in/IN bed/NN and/CC slept/VBD", []),
        (with_frames, "but/CC he/PRP left/VBD .", ["but it is true that he left ."]),
        (with_frames, "did/VBD he/PRP leave/VB ?", []),
        (with_frames, "leave/VB now/RB .", []),
    ],
)
def test_what_is_proposed(propose, source, expected):
    norms, tags = parse(source)
    assert [" ".join(draft) for draft in propose(norms, TaggedSentence(norms, tags))] == expected
