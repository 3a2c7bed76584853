"""`styleeq evaluate outputs --to STYLE`, with small judges of meaning and fluency."""

import json

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.evaluation.lines import write_lines
from tests.evaluation.literary import toy

GOTHIC, PHILOSOPHY, SCIFI = map(toy.sentence, toy.PATTERNS)


@pytest.fixture
def evaluate(judges, nli_model, language_model, tmp_path, monkeypatch):
    """Score files of these lines against the one called `source`, and return the report."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options):
        for name, lines in files.items():
            write_lines(tmp_path / name, lines)
        command = ["evaluate", "outputs", *(name for name in files if name != "source"), "--source=source"]
        command += [f"--nli-model={nli_model}", f"--language-model={language_model}", "--report=report"]
        assert main([*command, *options]) == 0
        return json.loads((tmp_path / "report/report.json").read_text("utf-8"))

    return run


def values(table, *columns):
    places = [table["columns"].index(column) for column in columns]
    return {row[0]: [row[place]["value"] for place in places] for row in table["rows"]}


def test_files_are_judged_beside_the_copy_and_against_each_other(evaluate, corpus):
    files = {
        "source": [GOTHIC] * 4 + [""],
        "mixed": [PHILOSOPHY, SCIFI, f" {GOTHIC} ", "", ""],
        "good": [PHILOSOPHY] * 4 + [""],
    }
    report = evaluate(files, "--to=Philosophy", f"--data={corpus.folder}", "--reference=good")
    judged, matched, paired = report["sections"]
    assert values(judged, "Style", "Changed", "Meaning", "Fluent", "All three") == {
        "Copy the source": [0, 0, 1, 1, 0],
        "mixed": [0.25, 0.75, 0.5, 0.75, 0.25],
        "good": [1, 1, 1, 1, 1],
    }
    assert values(matched, "BLEU")["good"] == pytest.approx([100])
    assert {row[1]: row[2]["value"] for row in paired["rows"]}["All three"] == 0.75
    assert {"Style", "Meaning", "Fluent", "BLEU", "PINC", "SARI"} <= report["settings"].keys()


@pytest.mark.parametrize(
    ("style", "output"),
    [
        (
            "philosophy",
            "It is therefore evident that the idea of a cause is not, in itself, an object of sense.",
        ),
        ("kjv", "And the LORD said unto him, Get thee up; for the time is short, saith the LORD of hosts."),
    ],
)
def test_the_shipped_styles_need_no_corpus(evaluate, style, output):
    source = '"Get the ship up, Joe," he said. "We don\'t have much time."'
    [judged] = evaluate({"source": [source], "output": [output]}, f"--to={style}")["sections"]
    assert values(judged, "Style") == {"Copy the source": [0], "output": [1]}
