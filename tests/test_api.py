"""The Python API on the shipped bundles."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fairseq_styleeq
from fairseq_styleeq.errors import StyleEQWarning

TEXT = "I didn't know why he had come.\nMaybe it *scared* him.\n\nWe couldn't leave, so we started to talk."


@pytest.fixture(scope="module")
def rewriter():
    return fairseq_styleeq.Rewriter()


def test_every_way_in_gives_the_same_text(rewriter):
    result = rewriter.transfer(TEXT, to="gothic", mode="faithful")
    assert result.text != TEXT
    assert [TEXT[item.start : item.end] for item in result.sentences] == list(filter(None, TEXT.split("\n")))
    assert fairseq_styleeq.transfer(TEXT, to="GOTHIC", mode="faithful") == result.text
    parts = rewriter.stream(io.StringIO(TEXT), to="gothic", mode="faithful", batch_size=1)
    assert "".join(part.text for part in parts) == result.text


@pytest.mark.parametrize("mode", ["faithful", "rewrite"])
def test_threads_share_a_rewriter(rewriter, mode):
    styles = ["gothic", "scifi", "kjv", "philosophy"] * 2
    fresh = fairseq_styleeq.Rewriter()
    with ThreadPoolExecutor(4) as pool:
        texts = list(
            pool.map(lambda style: fresh.transfer(TEXT, to=style, mode=mode, warn=False).text, styles)
        )
    assert texts == [rewriter.transfer(TEXT, to=style, mode=mode, warn=False).text for style in styles]


def test_one_warning_points_at_the_caller(rewriter):
    with pytest.warns(StyleEQWarning, match="2 of 2 sentences") as caught:
        rewriter.transfer("Je ne sais pas. Il est venu avec elle.", to="gothic")
    assert [warning.filename for warning in caught] == [__file__]


def test_counted_sentences_can_be_composed(rewriter):
    (counted,) = rewriter.controls("The door of the house was open.", parse=False)
    (composed,) = rewriter.compose([counted])
    assert rewriter.controls(composed.output, parse=False)[0].counts == counted.counts


def test_a_misspelt_option_is_not_ignored(rewriter):
    with pytest.raises(TypeError, match="keep_words"):
        rewriter.transfer(TEXT, to="gothic", keep_word="come")


def test_the_examples_in_the_docs_run(tmp_path):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    (tmp_path / "a.txt").write_bytes(TEXT.encode("utf-16"))
    names["rewrite_file"](tmp_path / "a.txt", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_bytes().decode("utf-16") == fairseq_styleeq.transfer(TEXT, to="gothic")
