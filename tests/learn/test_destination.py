import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export import write_bundle
from fairseq_styleeq.learn.destination import find_host


@pytest.fixture
def bundle(tmp_path):
    def write(folder, *learned, architecture="styleeq_bart", weights=b"1"):
        manifest = {
            "architecture": architecture,
            "modes": ["rewrite"],
            "requests": [],
            "styles": [{"name": name} for name in ("plain", *learned)],
            "learned": {name: {} for name in learned},
        }
        return write_bundle(tmp_path / folder, manifest, {"model.bin": weights}).directory

    return write


def test_a_style_joins_those_in_out(bundle):
    mine = bundle("mine", "first")
    for model in (None, mine, bundle("base")):
        assert find_host(mine, model).styles == ["plain", "first"]


def test_a_bundle_that_would_be_lost_is_refused(bundle):
    mine = bundle("mine", "first")
    for model in (bundle("base", "other"), bundle("retrained", weights=b"2")):
        with pytest.raises(StyleEQError, match="not made from"):
            find_host(mine, model)


def test_another_kind_of_bundle_is_never_replaced(bundle):
    with pytest.raises(StyleEQError, match="not a bundle of the rewriter"):
        find_host(bundle("older", "first", architecture="styleeq_slot"), None)


@pytest.mark.parametrize("out", ["a.txt/mine", "x" * 300])
def test_a_place_that_cannot_be_written_is_refused_first(tmp_path, out):
    (tmp_path / "a.txt").touch()
    with pytest.raises(StyleEQError, match="cannot write"):
        find_host(tmp_path / out, None)
