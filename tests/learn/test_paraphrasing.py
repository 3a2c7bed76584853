import pytest

from fairseq_styleeq.learn.paraphrasing import lightly_punctuated, run_together


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("It rained. The hay rotted.", "It rained, and the hay rotted."),
        ("We ate. We slept. But Ada read.", "We ate and slept, but Ada read."),
        ("It rained. Ada read. I slept.", "It rained, and Ada read, and I slept."),
        ("He ran. Mark followed.", "He ran, and Mark followed."),
        ("He said she was ill. He was not.", "He said she was ill, and he was not."),
        ("Who is it? Nobody.", "Who is it? Nobody."),
    ],
)
def test_sentences_are_run_together_as_a_writer_might(text, sentence):
    assert run_together(text, {"Mark"}) == sentence


def test_only_marks_of_taste_are_taken_out():
    heavy = "She knew, that Ada, who had come, sat, and read; but she was tired, and he left; it rained."
    light = "She knew that Ada, who had come, sat and read, but she was tired, and he left; it rained."
    assert lightly_punctuated(heavy) == light
