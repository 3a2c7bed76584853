import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import Cache
from fairseq_styleeq.evaluation.literary.fluency import FluencyJudge, has_loop
from tests.evaluation.literary import toy


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("She ran to it.", "She ran to it, to it, to it.", True),
        ("That which we call a rose.", "That that we call a rose.", True),
        ("He came, and left.", "He came,, and left.", True),
        ("No, no, no!", "No, no, no, sir!", False),
        ("He'd had enough.", "He had had enough.", False),
        ("The end of the day.", "The close of the day.", False),
        ("Go.", "", False),
    ],
)
def test_loops(source, output, expected):
    assert has_loop(source, output) is expected


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-4), (True, 0.05)])
def test_ratios_are_those_of_the_models_own_loss(language_model, tmp_path, bfloat16, tolerance):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model, tokenizer = (
        kind.from_pretrained(language_model) for kind in (AutoModelForCausalLM, AutoTokenizer)
    )

    def loss(text):
        ids = tokenizer(f"# {text}", return_tensors="pt").input_ids
        return model(ids, labels=ids).loss.item()

    source, outputs = (
        toy.sentence("gothic"),
        ["door my opened I", toy.sentence("scifi"), toy.sentence("gothic")],
    )
    ratios = FluencyJudge(Cache(tmp_path), str(language_model), bfloat16=bfloat16).log_ratios(
        [source] * 3, outputs
    )
    assert ratios == pytest.approx([loss(output) - loss(source) for output in outputs], abs=tolerance)
    assert ratios[0] > 1


def test_typography_is_not_judged(language_model, cache):
    assert FluencyJudge(cache, str(language_model)).log_ratios(['"So--go."'], ["“So—go.”"]) == [0]


def test_a_folder_without_a_model_is_named(cache, tmp_path):
    with pytest.raises(StyleEQError, match="cannot load the judge"):
        FluencyJudge(cache, str(tmp_path)).log_ratios(["Go."], ["Stay."])
