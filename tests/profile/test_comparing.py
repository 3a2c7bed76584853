import pytest

from fairseq_styleeq.documents.counted import count_passages
from fairseq_styleeq.engines.records import Style
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.profile import comparing
from fairseq_styleeq.text.formats.markdown import read_passages

STYLES = {
    "terse": Style("terse", rates={"determiner": 4, "conjunction": 0, "negation": 0}),
    "full": Style("full", rates={"determiner": 16, "conjunction": 1, "negation": 9, "s": 99}),
    "unmeasured": Style("unmeasured"),
}


def profile_of(text, parse=list):
    return comparing.make_profile(count_passages(read_passages([text])), STYLES, parse)


def test_the_nearest_style_and_the_widest_gaps():
    result = profile_of("The cat sat. The dog ran.")
    assert result.rates["determiner"] == 25
    assert result.distances == pytest.approx({"terse": 3, "full": 11**0.5})
    assert result.nearest == "terse"
    assert next(iter(result.gaps("full").items())) == ("negation", -3)


def test_only_a_sample_from_all_over_the_text_is_parsed(monkeypatch):
    monkeypatch.setattr(comparing, "PARSED_SENTENCES", 20)
    parsed = []
    profile_of("Cats sat. " * 100 + "Dogs ran. " * 100, lambda sample: parsed.extend(sample) or sample)
    assert len(parsed) == 20
    assert {sentence.text for sentence in parsed} == {"Cats sat.", "Dogs ran."}


def test_no_prose_is_refused():
    with pytest.raises(StyleEQError, match="no English sentence"):
        profile_of("# A heading")
