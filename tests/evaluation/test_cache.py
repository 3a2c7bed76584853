import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import Cache, fingerprint, package_fingerprint


def test_each_distinct_item_is_computed_once_for_each_setting(tmp_path):
    seen = []

    def lengths(texts):
        seen.extend(texts)
        return [len(text) for text in texts]

    assert Cache(tmp_path).map("one", ["ccc", "a", "ccc"], lengths) == [3, 1, 3]
    assert Cache(tmp_path).map("one", ["bb", "a"], lengths) == [2, 1]
    assert seen == ["a", "ccc", "bb"]
    assert Cache(tmp_path).map("two", ["a"], lambda texts: [None]) == [None]


def test_an_interrupted_run_keeps_its_finished_chunks(tmp_path):
    items = list(range(1000))

    def fragile(numbers):
        if 999 in numbers:
            raise KeyboardInterrupt
        return numbers

    with pytest.raises(KeyboardInterrupt):
        Cache(tmp_path).map("", items, fragile)
    results = Cache(tmp_path).map("", items, lambda numbers: [None] * len(numbers))
    assert results[:99] == items[:99]
    assert results[-1] is None


def test_a_fingerprint_follows_content_and_not_place(tmp_path):
    for name, content in (("a", "same"), ("b", "same"), ("c", "other")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "weights").write_text(content)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b") != fingerprint(tmp_path / "c")


def test_a_missing_path_has_no_fingerprint(tmp_path):
    with pytest.raises(FileNotFoundError):
        fingerprint(tmp_path / "moved")


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("engines/guards/lexicon.json", True),
        ("bundles/prose/manifest.json", True),
        ("a_new_folder/beam.py", True),
        ("engines/__pycache__/bundle.pyc", False),
        ("web/static/index.html", False),
    ],
)
def test_whatever_could_change_an_output_outdates_it(tmp_path, name, matters):
    for content in ("before", "after"):
        (tmp_path / content / name).parent.mkdir(parents=True)
        (tmp_path / content / name).write_text(content)
    assert (package_fingerprint(tmp_path / "before") != package_fingerprint(tmp_path / "after")) == matters


def test_a_damaged_cache_is_named(tmp_path):
    Cache(tmp_path).map("", [1], list)
    next(tmp_path.iterdir()).write_text("not a database" * 100)
    with pytest.raises(StyleEQError, match="delete it"):
        Cache(tmp_path).map("", [1], list)
