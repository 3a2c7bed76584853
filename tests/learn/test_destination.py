import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export import write_bundle
from fairseq_styleeq.learn.destination import find_host


@pytest.fixture
def bundle(tmp_path):
    def write(folder, *learned, architecture="styleeq_bart"):
        manifest = {
            "architecture": architecture,
            "modes": ["rewrite"],
            "requests": [],
            "styles": [{"name": name} for name in ("plain", *learned)],
            "learned": {name: {} for name in learned},
        }
        return write_bundle(tmp_path / folder, manifest, {}).directory

    return write


def test_a_style_joins_those_in_out(bundle):
    mine = bundle("mine", "first")
    for model in (None, mine, bundle("base")):
        assert find_host("second", mine, model).styles == ["plain", "first"]


def test_a_bundle_that_would_be_lost_is_refused(bundle):
    with pytest.raises(StyleEQError, match="not made from"):
        find_host("second", bundle("mine", "first"), bundle("base", "other"))


def test_another_kind_of_bundle_is_replaced_only_if_the_style_is_all_that_it_learned(bundle):
    older = bundle("older", "first", architecture="styleeq_slot")
    assert find_host("first", older, None) is None
    with pytest.raises(StyleEQError, match="not a bundle of the rewriter"):
        find_host("second", older, None)


@pytest.mark.parametrize("out", ["a.txt/mine", "x" * 300])
def test_a_place_that_cannot_be_written_is_refused_first(tmp_path, out):
    (tmp_path / "a.txt").touch()
    with pytest.raises(StyleEQError, match="cannot write"):
        find_host("first", tmp_path / out, None)
