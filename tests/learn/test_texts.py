import warnings

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora.toy import toy_rows
from fairseq_styleeq.errors import StyleEQWarning

PROBE = "The dog slept on the bed while the cat watched, and nobody seemed to mind."


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """An author who always writes "whilst" and "upon"."""
    from fairseq_styleeq.learn.texts import learn_texts

    folder = tmp_path_factory.mktemp("learn")
    texts = [row["text"].replace("; yet", " whilst") for row in toy_rows(600) if row["style"] == "ornate"]
    (folder / "book.md").write_text("# Fables\n\n" + "\n\n".join(texts), encoding="utf-16")
    with pytest.warns(StyleEQWarning, match="the style will be faint"):
        report = learn_texts("Fabulist", [folder], folder / "bundle", updates=4)
    return report, Rewriter(folder / "bundle")


def test_the_style_has_its_authors_wordings(learned):
    report, rewriter = learned
    assert "upon the bed whilst" in rewriter.transfer(PROBE, to="fabulist").text
    assert min(report.perplexities, key=report.perplexities.get) == "fabulist"
    assert ("“whilst”", "“while”") in report.telling and len(report.samples) == 5


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "faithful"},
        {"mode": "free"},
        {"mode": "free", "siblings": 4},
        {"mode": "faithful", "counts": {"negation": 1}},
    ],
)
@pytest.mark.parametrize("style", ["gothic", "philosophy", "scifi"])
def test_the_styles_known_before_do_not_change(learned, style, options):
    before, after = (each.transfer(PROBE, to=style, n_best=4, **options) for each in (Rewriter(), learned[1]))
    assert before == after


def test_the_style_finds_the_sentence_that_is_not_its_own(learned):
    own = [row["text"] for row in toy_rows(20) if row["style"] == "ornate"]
    planted = "It is on this account that we cannot be certain, while the question is not decided."
    (worst,) = learned[1].outliers("\n".join([*own, planted]), to="fabulist", number=1)
    assert (worst.text, worst.line) == (planted, len(own) + 1) and "whilst" in worst.rewrite


def test_the_style_works_in_free_mode(learned):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "dog" in learned[1].transfer(PROBE, to="fabulist", mode="free", siblings=4).text


@pytest.mark.parametrize(
    ("name", "message"),
    [("gothic", "already has a style"), ("my style", "cannot name"), ("tiny", "1 usable sentences")],
)
def test_refusals(tmp_path, capsys, name, message):
    (tmp_path / "note.txt").write_text(PROBE)
    assert main(["learn", name, str(tmp_path / "note.txt"), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()
