"""`styleeq transfer` on the shipped bundles."""

import json
import re
import subprocess
import sys

import docx
import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.text.tokens import words

SENTENCE = "I didn't know why he had come, but his face scared me, so I tried to leave the room."
CHAPTER = f"# The café\r\n\r\n{SENTENCE}\r\n\r\n- “Don’t,” she said.\r\n\r\n```\r\n{SENTENCE}\r\n```"
COMMAND = [sys.executable, "-m", "fairseq_styleeq", "transfer"]
FAITHFUL = ("--to", "gothic", "--mode", "faithful")


@pytest.fixture
def transfer(capsys):
    def run(*arguments):
        assert main(["transfer", *map(str, arguments)]) == 0
        return capsys.readouterr()

    return run


def test_a_record_describes_the_text_output(transfer):
    text = transfer("--to", "Gothic", "--mode", "faithful", SENTENCE)
    record = json.loads(transfer(*FAITHFUL, "--format", "jsonl", SENTENCE).out)
    assert list(record) == ["source", "output", "style", "requested", "counts", "unmet", "alternatives"]
    assert (text.out, text.err) == (record["output"] + "\n", "")
    assert record["output"] != record["source"] == SENTENCE


def test_counts_hold_in_the_written_text(transfer):
    output = transfer("--mode", "free", "--set", "conjunction=+1", "--set", "negation=0", SENTENCE).out
    counts = count_words(words(output))
    assert (counts["conjunction"], counts["negation"]) == (3, 0)


def test_unmet_counts_get_one_warning(transfer):
    result = transfer("--set", "third_person=0", "--set", "third_male=2", f"{SENTENCE} {SENTENCE}")
    assert result.err.count("\n") == 1
    assert "not met in 2 of 2 sentences" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_rewritten_in_place_in_its_own_encoding(transfer, tmp_path, encoding):
    path = tmp_path / "a.md"
    path.write_bytes(CHAPTER.encode(encoding))
    transfer(*FAITHFUL, "--strength", 0, "-i", path, "-o", path)
    assert path.read_bytes() == CHAPTER.encode(encoding)
    transfer(*FAITHFUL, "-i", path, "-o", path)
    assert path.read_bytes() == transfer(*FAITHFUL, CHAPTER).out[:-1].encode(encoding)
    assert path.read_bytes().decode(encoding).count(SENTENCE) == 1


def test_a_docx_comes_back_as_one(transfer, tmp_path):
    document = docx.Document()
    document.add_paragraph().add_run(SENTENCE).italic = True
    document.save(tmp_path / "a.docx")
    transfer(*FAITHFUL, "-i", tmp_path / "a.docx", "-o", tmp_path / "b.docx")
    (run,) = docx.Document(tmp_path / "b.docx").paragraphs[0].runs
    assert (run.text + "\n", run.italic) == (transfer(*FAITHFUL, SENTENCE).out, True)


def test_tracked_changes_keep_the_old_words(transfer, tmp_path):
    document = docx.Document()
    document.add_paragraph(SENTENCE)
    document.save(path := tmp_path / "a.docx")
    transfer(*FAITHFUL, "--track-changes", "-i", path, "-o", path)
    body = docx.Document(path).element.body
    assert body.xpath("//w:ins")
    assert "".join(body.xpath("//w:p/w:r/w:t/text() | //w:delText/text()")) == SENTENCE


@pytest.mark.parametrize(
    "command", ["transfer --to gothic --strength 0 -i", "controls --no-parse -i", "profile --no-parse"]
)
def test_a_refused_format_can_be_read_as_text(tmp_path, command):
    (tmp_path / "a.tex").write_text(SENTENCE)
    arguments = [*command.split(), str(tmp_path / "a.tex")]
    assert (main(arguments), main([*arguments, "--input-format", "text"])) == (2, 0)


def test_a_bible_style_keeps_lines_and_addresses(transfer):
    verse = "And he said unto them, Ye shall write to a@b.org, for the kingdom is at hand."
    first, blank, last = transfer(
        "--to", "BBE", "--mode", "free", "--lines", f"{verse}\n\n{verse}"
    ).out.splitlines()
    assert first == last != verse
    assert blank == "" and "a@b.org" in first


def test_a_long_sentence_is_rewritten_to_its_end(transfer):
    clause = "I didn't know why he had come, but his face scared me"
    output = transfer(*FAITHFUL, ", and ".join([clause] * 24) + ".").out
    assert output.count("why") == 24
    assert clause not in output[-100:]


def test_the_diff_holds_both_texts(transfer, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    diff = transfer(*FAITHFUL, "--format", "diff", SENTENCE).out
    output = transfer(*FAITHFUL, SENTENCE).out
    assert words(re.sub(r"\{\+.*?\+\}|\[-|-\]", " ", diff)) == words(SENTENCE)
    assert words(re.sub(r"\[-.*?-\]|\{\+|\+\}", " ", diff)) == words(output) != words(SENTENCE)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32;4m" in transfer(*FAITHFUL, "--format", "diff", SENTENCE).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--to noir Hello", "gothic"),
        ("--set verbs=1 Hello", "conjunction"),
        ("Hello", "--to"),
        ("--to gothic --strength 2 Hello", "0 to 1"),
        ("--to gothic --keep names Hello", "dialogue"),
        ("--to gothic --siblings 4 Hello", "free"),
        ("--to gothic -i missing.txt", "cannot read"),
        ("--to gothic -i a.bin", "binary"),
        ("--to gothic a.bin", "-i a.bin"),
        ("--to gothic Hello -i a.bin", "one of them"),
        ("--to gothic Hello -o missing/a.txt", "cannot write"),
        ("--to gothic Hello -o a.docx", "only a DOCX"),
        ("--to gothic Hello --track-changes", "only a DOCX"),
        ("--to gothic Hello --track-changes --format diff", "not a report"),
        ("--to gothic Hello --input-format pdf", "markdown"),
        ("--to gothic Hello --model .", "not a bundle"),
    ],
)
def test_refusals(capsys, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.bin").write_bytes(bytes(range(256)))
    assert main(["transfer", *arguments.split()]) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "a.txt").write_text(f"{SENTENCE}\n\n" * 20_000)
    with open(tmp_path / "a.txt") as source:
        process = subprocess.Popen(
            [*COMMAND, "--to", "gothic", "--strength", "0"],
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    with process:
        assert process.stdout.readline().decode().strip() == SENTENCE
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_sentence_loads_no_heavy_library():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *FAITHFUL],
        input=SENTENCE,
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "fairseq", "spacy", "lxml", "markdown_it", "tqdm"}
