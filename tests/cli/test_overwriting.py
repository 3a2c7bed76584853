import io
import shlex
import sys
from pathlib import Path

import docx
import pytest

from fairseq_styleeq.cli.main import main

TRANSFER = "transfer --to gothic --strength 0"
RECORD = '{"content": ["door", "."], "counts": {}}\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text("The door was shut.\n\nNobody came.\n")
    Path("note").write_text("The door was open.\n")
    Path("blank.txt").write_text("\n", "utf-16")
    Path("a.jsonl").write_text(RECORD)
    document = docx.Document()
    document.add_paragraph("The door was shut.")
    document.save("n.docx")
    for link, target in {"link.log": "a.md", "link.txt": "n.docx", "link.png": "n.docx"}.items():
        Path(link).symlink_to(target)
    Path("hard.log").hardlink_to("a.md")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO())))


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{TRANSFER} --format diff -i n.docx -o n.docx", "is the input"),
        (f"{TRANSFER} --format jsonl -i a.md -o hard.log", "is the input"),
        (f"{TRANSFER} --format diff -i n.docx -o a.md", "is a document"),
        (f"{TRANSFER} --format diff -i n.docx -o link.log", "is a document"),
        (f"{TRANSFER} --format diff -i a.md -o new.docx", "is a document"),
        ("controls -i n.docx -o n.docx", "is the input"),
        ("controls -i a.md -o note", "is a document"),
        ("compose --to gothic -i a.jsonl -o a.jsonl", "is the input"),
        ("compose --to gothic -i a.jsonl -o n.docx", "only a DOCX"),
        ("profile a.md --plot link.png", "is a link"),
        (f"{TRANSFER} -o a.md", "emptied"),
        (f"{TRANSFER} -i blank.txt -o a.md", "emptied"),
        ("compose --to gothic -o a.md", "emptied"),
        (f"{TRANSFER} chaptr.md -o a.md", "TEXT is the text"),
        (f"{TRANSFER} 'my notes' -o note", "TEXT is the text"),
        (f"{TRANSFER} 'It was late.' -o a.md", "TEXT is the text"),
        (f"{TRANSFER} '' -o a.md", "TEXT is the text"),
        (f"{TRANSFER} -i a.md -o link.txt", "only a DOCX"),
        (f"{TRANSFER} -i n.docx -o link.log", "written as a DOCX"),
        (f"{TRANSFER} -i n.docx -o page.html", "written as a DOCX"),
    ],
)
def test_no_slip_costs_a_file(capsys, command, cause):
    before = contents()
    assert main(shlex.split(command)) == 2
    assert cause in capsys.readouterr().err
    assert contents() == before


def test_the_input_is_known_through_a_redirection(monkeypatch, capsys):
    with open("a.jsonl") as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert main(["compose", "--to", "gothic", "-o", "a.jsonl"]) == 2
    assert "is the input" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    [
        f"{TRANSFER} 'It was late.' -o new.txt",
        f"{TRANSFER} -i a.md -o note",
        f"{TRANSFER} -i n.docx -o n.docx",
        f"{TRANSFER} -i blank.txt -o blank.txt",
        f"{TRANSFER} --format jsonl -i a.md -o new.txt",
        f"{TRANSFER} --format diff -i a.md -o new.diff",
        "controls --no-parse -i a.md -o new.txt",
    ],
)
def test_a_command_can_be_run_again(command):
    assert main(shlex.split(command)) == main(shlex.split(command)) == 0
