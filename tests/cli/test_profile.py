import json

import pytest

from fairseq_styleeq.cli.main import main


def test_styles_lists_those_of_every_bundle(capsys):
    assert main(["styles"]) == 0
    names = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert names == {
        "gothic",
        "philosophy",
        "scifi",
        "plain",
        "asv",
        "bbe",
        "darby",
        "dra",
        "kjv",
        "leb",
        "web",
        "ylt",
    }


def test_files_are_profiled_together(capsys, tmp_path):
    (tmp_path / "a.txt").write_text("The cat sat.")
    (tmp_path / "b.md").write_text("# The the the\n\nCats and dogs ran off.")
    arguments = ["profile", str(tmp_path / "a.txt"), str(tmp_path / "b.md"), "--no-parse"]
    assert main([*arguments, "--format", "json", "--plot", str(tmp_path / "a.svg")]) == 0
    output, errors = capsys.readouterr()
    profile = json.loads(output)
    assert profile["rates"]["determiner"] == profile["rates"]["conjunction"] == pytest.approx(10)
    assert "only 10 tokens" in errors
    assert f"Nearest style: {profile['nearest']}" in (tmp_path / "a.svg").read_text("utf-8")
    assert main(arguments) == 0
    assert f"Nearest style: {profile['nearest']}" in capsys.readouterr().out
