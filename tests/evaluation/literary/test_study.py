"""The human study, from the sheets to the tables."""

import csv
from dataclasses import replace

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.literary.study_scores import read_answers, study_tables
from fairseq_styleeq.evaluation.literary.study_sheets import TASKS, draw_items, read_key, write_study
from fairseq_styleeq.evaluation.literary.systems import Copy


class Secret(Copy):
    name = "secret"

    def reconstruct(self, rows):
        return [row["text"] for row in rows]


@pytest.fixture
def study(corpus, tmp_path):
    write_study(draw_items([Copy(), Secret()], [Secret()], corpus, size=2), tmp_path)
    return tmp_path


def read_sheet(study, task):
    with (study / "sheets" / f"{task}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_sheet(path, rows, *, encoding="utf-8", delimiter=",", first_line=""):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(first_line)
        writer = csv.DictWriter(file, sorted(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows([*reversed(rows), {}])


def test_sheets_are_balanced_shuffled_and_blind(study):
    sheets, key = {task: read_sheet(study, task) for task in TASKS}, read_key(study / "key.json")
    assert [len(rows) for rows in sheets.values()] == [24, 6, 12, 12]
    assert len({row["sentence"] for rows in sheets.values() for row in rows}) == 54
    assert "secret" not in str(sheets)
    sources = [key[row["id"]].source for row in sheets["fluency"]]
    assert sources != sorted(sources)
    assert all(row["original style"] not in row["choices"] for row in sheets["which-of-2"])
    assert {key[row["id"]].target for row in sheets["which-of-3"]} == {"gothic", "philosophy", "scifi"}


def test_no_sentence_becomes_a_formula(corpus, tmp_path):
    item = next(item for item in draw_items([], [], corpus, size=1) if item.task == "fluency")
    texts = ["=1+1", '--And so, "café"; it went.', "\t@home", "+1", "Plain."]
    write_study([replace(item, text=text) for text in texts], tmp_path)
    assert [row["sentence"] for row in read_sheet(tmp_path, "fluency")] == [
        "'=1+1", "'--And so, \"café\"; it went.", "'@home", "'+1", "Plain.",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "saved_as",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252", "delimiter": ";", "first_line": "sep=;\r\n"},
        {"encoding": "utf-16", "delimiter": "\t"},
    ],
)
def test_sheets_are_read_as_spreadsheets_save_them(study, saved_as):
    key = read_key(study / "key.json")
    for task in TASKS:
        rows = read_sheet(study, task)
        for row in rows:
            item = key[row["id"]]
            fluency = "5" if item.kind == "reference" else "3,0"
            style = (
                f" {item.target.title()}"
                if item.system != "copy"
                else {*item.choices}.difference([item.target]).pop()
            )
            row |= {"answer": fluency if task == "fluency" else style, "note": "déjà vu; twice, even"}
        save_sheet(study / "A1" / f"{task} (1).csv", rows, **saved_as)
    fluency, accuracy = study_tables(key, {"A1": read_answers(study / "A1", key)})
    assert [(row[0], row[-1].value) for row in fluency.rows] == [
        ("reference", 5), ("reconstruction", 3), ("transfer", 3), ("transfer", 3),
    ]  # fmt: skip
    assert [(row[0], row[1], round(row[3], 2), row[4].value) for row in accuracy.rows] == [
        ("reference", "-", 0.33, 1),
        ("which-of-3", "copy", 0.33, 0),
        ("which-of-3", "secret", 0.33, 1),
        ("which-of-2", "copy", 0.5, 0),
        ("which-of-2", "secret", 0.5, 1),
    ]


def test_the_command_says_how_much_was_answered(study, capsys):
    first, *others = read_sheet(study, "reference")
    save_sheet(study / "A1.csv", [first | {"answer": "gothic"}, *others])
    assert main(["evaluate", "study", "score", str(study / "key.json"), str(study / "A1.csv")]) == 0
    assert "1 of 6" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "message"),
    [({"answer": "7"}, "row 2 of .* '7'"), ({"answer": "3", "id": "q"}, "unknown id"), ({}, "no answers")],
)
def test_bad_answers_are_named(study, change, message):
    save_sheet(study / "A1.csv", [read_sheet(study, "fluency")[0] | change])
    with pytest.raises(StyleEQError, match=message):
        read_answers(study / "A1.csv", read_key(study / "key.json"))


def test_a_workbook_is_not_passed_over(study):
    save_sheet(study / "A1" / "fluency.csv", [read_sheet(study, "fluency")[0] | {"answer": "3"}])
    (study / "A1" / "reference.xlsx").write_bytes(b"PK")
    with pytest.raises(StyleEQError, match="save it as CSV"):
        read_answers(study / "A1", read_key(study / "key.json"))


def test_a_workbook_beside_its_blank_sheet_is_not_passed_over(study):
    key, row = read_key(study / "key.json"), read_sheet(study, "reference")[0]
    save_sheet(study / "sheets" / "fluency.csv", [read_sheet(study, "fluency")[0] | {"answer": "3"}])
    (study / "sheets" / "reference.xlsx").write_bytes(b"PK")
    with pytest.raises(StyleEQError, match="save it as CSV"):
        read_answers(study / "sheets", key)
    save_sheet(study / "sheets" / "reference.csv", [row | {"answer": "Ｇothic."}])
    assert read_answers(study / "sheets", key)[row["id"]] == "gothic"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,sentence,answer\n{0},"Go,3\n{1},Stay.,4\n', "unclosed quotation mark at or after row 2"),
        ('"id","sentence","answer"\n"{0}","Go.","3\n"{1}","Stay.","4"\n', "unclosed quotation mark"),
        ("id,answer,answer\n{0},3,4\n", "two columns"),
        ("id,answer\n{0},3\n{1},,4\n", "row 3 .* another column"),
        ("id,answer\n{0},3\nTotal,3\n", "delete the row"),
    ],
)
def test_no_answer_is_lost_in_a_misshapen_sheet(study, text, message):
    (study / "A1.csv").write_text(text.format(*(row["id"] for row in read_sheet(study, "fluency"))))
    with pytest.raises(StyleEQError, match=message):
        read_answers(study / "A1.csv", read_key(study / "key.json"))


def test_a_study_is_never_overwritten_or_padded(study, corpus):
    with pytest.raises(StyleEQError, match="already holds a study"):
        write_study([], study)
    with pytest.raises(StyleEQError, match="too few"):
        draw_items([Copy()], [], corpus, size=30)
