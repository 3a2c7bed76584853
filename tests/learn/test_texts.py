"""A style of texts, on the shipped model."""

from itertools import product

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.errors import StyleEQWarning

PROBE = "The dog slept on the bed while the cat watched, and nobody seemed to mind."


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """An author who always writes "whilst" and "upon"."""
    from fairseq_styleeq.learn.texts import learn_texts

    folder = tmp_path_factory.mktemp("learn")
    parts = product(("fox", "hare", "goat", "hen"), ("sat", "lay", "stood"), ("hill", "road", "wall", "roof"))
    texts = [f"The {who} {did} upon the {where} whilst we ate." for who, did, where in parts]
    (folder / "book.md").write_text("# Fables\n\n" + "\n\n".join(texts), encoding="utf-16")
    with pytest.warns(StyleEQWarning, match="the style will be faint"):
        report = learn_texts("Fabulist", [folder], folder / "bundle", minutes=0.15, updates=10)
    return report, folder / "bundle", texts


def test_the_style_has_its_authors_wordings_in_a_small_folder(learned):
    report, folder, _ = learned
    assert "upon the bed whilst" in Rewriter(folder).transfer(PROBE, to="fabulist").text
    assert report.output_bleu > report.source_bleu
    assert sum(path.stat().st_size for path in folder.iterdir()) < 15e6


@pytest.mark.parametrize("options", [{"to": "gothic"}, {"to": "philosophy"}, {"counts": {"conjunction": 0}}])
def test_the_shipped_styles_and_edits_do_not_change(learned, options):
    before, after = (each.transfer(PROBE, **options) for each in (Rewriter(), Rewriter(learned[1])))
    assert before == after


def test_the_style_takes_counts(learned):
    source = "He left the room while we ate, and she stayed."
    [rewrite] = Rewriter(learned[1]).rewrite([source], to="fabulist", counts={"conjunction": 0})
    assert "whilst" in rewrite.output and not rewrite.unmet


def test_the_style_finds_the_sentence_that_is_not_its_own(learned):
    planted = "It is on this account that we cannot be certain, while the question is not decided."
    (worst,) = Rewriter(learned[1]).outliers("\n".join([*learned[2], planted]), to="fabulist", number=1)
    assert (worst.text, worst.line) == (planted, len(learned[2]) + 1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gothic", "already a style"),
        ("web", "already a style"),
        ("my style", "cannot name"),
        ("tiny", "1 usable sentences"),
    ],
)
def test_refusals(tmp_path, capsys, name, message):
    (tmp_path / "note.txt").write_text(PROBE)
    assert main(["learn", name, str(tmp_path / "note.txt"), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()
