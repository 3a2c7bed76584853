import json

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.wordlists import NAMES


def records(capsys, *arguments):
    assert main(["controls", "--format", "jsonl", *arguments]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_content_is_all_that_no_list_holds(capsys):
    first, second = records(capsys, "--no-parse", "“I didn’t see the *Moon*,” she said. It rose!")
    assert first["content"] == ["“", "did", "see", "Moon", "”", "said", "."]
    assert {name: count for name, count in first["counts"].items() if count} == dict.fromkeys(
        ["first_person", "negation", "determiner", "punctuation", "third_female", "third_person"], 1
    ) | {"words": 7}
    assert "s" not in first["counts"]
    assert second["text"] == "It rose!"


def test_parse_counts_come_with_a_parser(capsys):
    sentence, blank = records(capsys, "--lines", "He stayed because she left.\n\n")
    if find_annotator():
        assert tuple(sentence["counts"]) == (*NAMES, "words", "passive")
        assert sentence["counts"]["sbar"] == 1
    assert sentence["counts"].keys() == blank["counts"].keys()
    assert not any(blank["counts"].values())


def test_the_table_has_every_count(capsys):
    assert main(["controls", "--no-parse", "Cats and dogs and mice."]) == 0
    assert "content: Cats dogs mice . conjunction 2" in " ".join(capsys.readouterr().out.split())
