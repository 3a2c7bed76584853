import pytest

from fairseq_styleeq.errors import StyleEQWarning
from fairseq_styleeq.learn.reading import read_runs


def test_each_file_that_gave_nothing_is_named_with_its_reason(tmp_path):
    lines = "".join(f"The dog slept for {hours} hours.\n" for hours in range(40))
    files = {
        "a.txt": lines,
        "copy.txt": lines,
        "empty.txt": "",
        "code.md": "# Notes\n\n```\nit is code.\n```\n",
        "long.txt": "The " + "very " * 50 + "old grey " * 30 + "dog slept.",
        "paper.pdf": "%PDF-",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.warns(StyleEQWarning) as caught:
        runs = read_runs([tmp_path])
    assert sum(map(len, runs)) == 40
    summary = str(caught[0].message)
    assert "a.txt" not in summary
    for part in (
        "copy.txt (only",
        "empty.txt (empty",
        "md (no English",
        "long.txt (no sent",
        "pdf (not named",
    ):
        assert part in summary
