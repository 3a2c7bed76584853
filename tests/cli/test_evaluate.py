"""The scoring commands, on a toy corpus in the layout of the Bible paper's repository."""

import json
import shutil

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.evaluation import bible
from fairseq_styleeq.evaluation.lines import read_lines, write_lines

NAMES = ["Saul", "David", "Samuel", "Gideon", "Barak", "Eli"]
KJV = [f"And the Lord spake unto {name} in the night, and he arose." for name in NAMES]
ASV = [f"And Jehovah spake unto {name} in the night; and he arose." for name in NAMES]
HALFWAY = [verse.replace("the Lord", "Jehovah") for verse in KJV]
# HALFWAY has 10/11, 8/10, 6/9 and 4/8 of ASV's n-grams, and 10/11, 8/10, 7/9 and 6/8 of KJV's.
RESULTS = [
    "Model,Trained,TestedOn,BLEU,PINC",
    "MOSES,KJV->ASV,KJV->ASV,70.17,19.08",
    "MOSES,public->ASV,KJV->ASV,50,0",
]


@pytest.fixture
def data(tmp_path):
    root = tmp_path / "bible"
    for split, count in (("Test", 6), ("Dev", 2)):
        write_lines(
            root / f"Data/Samples/KJVToASV/{split}.sourc", [f"<ASV> {verse}" for verse in KJV[:count]]
        )
        write_lines(root / f"Data/Samples/KJVToASV/{split}.tgt", ASV[:count])
    for version, verses in (("KJV", KJV), ("ASV", ASV[:5])):
        numbered = [f"{number} {verse}" for number, verse in enumerate(verses, 1)]
        write_lines(root / f"Data/Bibles/{version}/Judges/Judges1.txt", numbered)
        write_lines(root / f"Data/Bibles/{version}/Genesis/Genesis1.txt", numbered)
    write_lines(root / "Results/Results.csv", RESULTS)
    write_lines(root / "Results/KJVToASVMoses/KJVToASV.txt", HALFWAY)
    write_lines(root / "Results/publicToASVMoses/KJVToASV.txt", KJV)
    write_lines(tmp_path / "perfect/KJVToASV.txt", ASV)
    return root


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Run `styleeq evaluate`, and return the sections of its report."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        assert main(["evaluate", *map(str, arguments), "--report", "report"]) == 0
        return json.loads((tmp_path / "report/report.json").read_text("utf-8"))["sections"]

    return run


def by_system(table):
    return {row[0]: dict(zip(table["columns"], row, strict=True)) for row in table["rows"]}


def test_a_system_is_tested_against_the_best_of_copying_and_the_published_outputs(data, evaluate, capsys):
    (table,) = evaluate("bible", data, "--sets", "kjv-asv", "--no-model", "--system", "mine=perfect")
    rows = by_system(table)
    assert list(rows) == ["Copy the source", "Moses trained on KJV to ASV", "mine"]
    assert rows["Copy the source"]["PINC"] == 0
    assert rows["mine"]["BLEU gain"]["value"] == pytest.approx(100 - 70.17, abs=0.01)
    assert rows["mine"]["p"] < 0.01
    assert "tok:13a" in capsys.readouterr().out


def test_letter_case_in_a_file_name_and_blank_lines_at_the_end_do_not_matter(data, tmp_path, evaluate):
    write_lines(tmp_path / "padded/kjvtoasv.TXT", [*ASV[:5], "", " ", ""])
    (table,) = evaluate("bible", data, "--sets", "kjv-asv", "--no-model", "--system", "mine=padded")
    (plain,) = evaluate("outputs", "padded/kjvtoasv.TXT", "--reference", "perfect/KJVToASV.txt")
    assert table["sample_size"] == plain["sample_size"] == 6
    assert by_system(table)["mine"]["chrF"] == by_system(plain)["padded/kjvtoasv.TXT"]["chrF"] < 100


def test_a_set_that_a_system_has_no_file_for_is_named(data, evaluate, capsys):
    shutil.copytree(data / "Data/Samples/KJVToASV", data / "Data/Samples/BBEToASV")
    evaluate("bible", data, "--sets", "kjv-asv", "bbe-asv", "--no-model", "--system", "mine=perfect")
    (line,) = capsys.readouterr().err.splitlines()
    assert "warning" in line and "BBEToASV.txt" in line


def test_a_sample_takes_the_same_rows_of_every_file(data, evaluate):
    (table,) = evaluate(
        "bible", data, "--sets", "kjv-asv", "--no-model", "--system", "mine=perfect", "--sample", 3
    )
    assert table["sample_size"] == 3
    assert by_system(table)["mine"]["chrF"] == pytest.approx(100)


def test_dev_has_no_published_rows(data, evaluate):
    (table,) = evaluate("bible", data, "--sets", "kjv-asv", "--no-model", "--split", "dev")
    assert (table["sample_size"], list(by_system(table))) == (2, ["Copy the source"])


def test_the_grid_uses_the_test_verses_that_all_versions_have(data, evaluate):
    (grid,) = evaluate("bible", data, "--sets", "--grid", "--no-model")
    assert (grid["kind"], grid["rows"], grid["sample_size"]) == ("heatmap", ["ASV", "KJV"], 5)


def test_the_grid_has_sources_in_rows_and_targets_in_columns(data):
    texts = bible.load_grid(data, sample=2)

    def to_asv_only(sources, style):
        return texts["ASV"] if style == "asv" else list(sources)

    bleu, copying, gain, pinc = (heat_map.values for heat_map in bible.score_grid(texts, to_asv_only))
    assert bleu[1][0] == pytest.approx(100)
    assert bleu[0][1] == copying[0][1] < 100
    assert gain[0][1] == pinc[0][1] == 0 < min(gain[1][0], pinc[1][0])


def test_published_rows_are_recomputed_and_a_wrong_one_is_shown(data, evaluate):
    (table,) = evaluate("published", data)
    assert [row[-1] for row in table["rows"]] == ["yes", "no"]


def test_plain_files_are_scored(tmp_path, evaluate):
    for name, lines in (("source", KJV), ("reference", ASV), ("old", HALFWAY)):
        write_lines(tmp_path / name, lines)
    (table,) = evaluate("outputs", "old", "--reference", "reference")
    assert by_system(table)["old"]["PINC"] is None
    (table,) = evaluate("outputs", "old", "--reference", "reference", "--source", "source")
    assert by_system(table)["old"]["PINC"]["value"] == pytest.approx(19.08, abs=0.01)
    assert by_system(table)["old"]["BLEU gain"]["low"] > 0
    assert by_system(table)["old"]["SARI"]["low"] > by_system(table)["Copy the source"]["SARI"]["high"]


@pytest.mark.parametrize("references", [("first", "second"), ("second", "first")])
def test_every_reference_is_used(tmp_path, evaluate, capsys, references):
    for name, lines in (("first", ASV), ("second", KJV), ("mixed", ASV[:3] + KJV[3:])):
        write_lines(tmp_path / name, lines)
    (table,) = evaluate("outputs", "mixed", *(f"--reference={name}" for name in references))
    assert by_system(table)["mixed"]["BLEU"]["low"] == pytest.approx(100)
    assert "BLEU: nrefs:2|" in capsys.readouterr().out


def test_later_files_are_tested_against_the_first(tmp_path, evaluate):
    for name, lines in (("source", KJV), ("old", HALFWAY), ("same", HALFWAY), ("new", ASV)):
        write_lines(tmp_path / name, lines)
    _, paired = evaluate("outputs", "old", "same", "new", "--reference", "new", "--source", "source")
    tests = {(name, measure): (difference["value"], p) for name, measure, difference, p in paired["rows"]}
    assert [tests["same", measure] for measure in ("BLEU", "PINC", "SARI")] == [(0, 1)] * 3
    assert tests["new", "BLEU"] == pytest.approx((100 - 70.17, 0), abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("outputs short/KJVToASV.txt --reference perfect/KJVToASV.txt", "has 5 lines but"),
        ("outputs empty --reference empty", "is empty"),
        ("outputs empty --source empty", "give --to STYLE, --reference FILE"),
        ("outputs empty --to gothic", "give --source"),
        ("outputs empty --reference empty --data bible", "with --to"),
        ("outputs short/KJVToASV.txt --source short/KJVToASV.txt --to noir", "gothic, philosophy, scifi"),
        ("outputs short/KJVToASV.txt --source short/KJVToASV.txt --to noir --data bible", "styleeq prepare"),
        ("bible bible --sets kjv-asv --system mine=short", "has 5 lines but its set has 6"),
        ("bible bible --sets kjv-asv --system mine=nowhere", "has no outputs"),
        ("bible bible --sets kjv-asv --system styleeq=perfect", "another name"),
        ("bible bible --sets kjv-asv --system mine=short --system mine=perfect", "the same name"),
        ("bible bible --system perfect", "NAME=DIR"),
        ("bible bible --sets", "nothing to score"),
        ("bible bible --sample 0", "above"),
        ("bible bible --sets --grid --split dev", "share no verse"),
        ("bible perfect", "holds Data and Results"),
    ],
)
def test_bad_input_ends_in_one_line(data, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "short/KJVToASV.txt", ASV[:5])
    write_lines(tmp_path / "empty", [])
    assert main(["evaluate", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_empty_lines_count_and_other_separators_do_not(tmp_path):
    (tmp_path / "lines").write_bytes("a\u2028b\r\n\r\nc".encode())
    assert read_lines(tmp_path / "lines") == ["a\u2028b", "", "c"]
