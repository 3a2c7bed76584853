"""Sentences of another style, planted in a few of our own, with the shipped models."""

import json
import subprocess
import sys

import pytest

from fairseq_styleeq import Rewriter, StyleEQError
from fairseq_styleeq.cli.main import main
from tests.engines.slot.sentences import LITERARY
from tests.text.formats.test_epub import epub
from tests.text.formats.word_files import paragraph, word_file

GOTHIC = [
    "The tempest howled around the turrets, and my heart sunk within me as I approached the chamber.",
    "Her countenance was pale with terror; yet she resolved to conceal her anguish from her father.",
]
SCIFI = "He checked the gauges, figured they'd got ten minutes of air, and didn't like it."
VERSE = "And he said unto them, Why are ye fearful, and wherefore do ye seek me?"
FIRST, SECOND = GOTHIC
CUE = "00:00:0{0}.000 --> 00:00:0{0}.900\n{1}\n\n".format
MARKDOWN = f"# One\n\n```\n{VERSE}\n```\n\n{FIRST}\n{SECOND} *{SCIFI}*\n".replace(" figured", "\nfigured")


def listed(capsys, *arguments):
    assert main(["profile", *map(str, arguments), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)["outliers"]


@pytest.mark.parametrize(
    ("style", "own", "planted"),
    [
        ("gothic", GOTHIC, SCIFI),
        ("gothic", GOTHIC, VERSE),
        ("SciFi", [SCIFI], SECOND),
        ("kjv", [VERSE], SCIFI),
        ("plain", ["I'll send you the new schedule after the meeting."], FIRST),
    ],
)
def test_the_planted_sentence_comes_first(style, own, planted):
    worst, *others = Rewriter().outliers("\n\n".join([*own, planted]), to=style)
    assert (worst.text, worst.line) == (planted, 2 * len(own) + 1) and worst.nearer
    assert len(others) == len(own) and all(other.score < worst.score / 2 for other in others)


FILES = {
    "a.md": (MARKDOWN.encode(), 8, None),
    "windows.md": (MARKDOWN.replace("\n", "\r\n").encode("utf-16"), 8, None),
    "mac.txt": (f"{FIRST}\r\r\r{SECOND}\r{SCIFI}".encode(), 5, None),
    "a.html": (f"<h1>One</h1>\r\n<p>{FIRST}</p>\r\n<p\r\n>{SECOND}<br>\r\n{SCIFI}</p>".encode(), 5, None),
    "a.srt": (
        f"1\n{CUE(1, FIRST)}2\n{CUE(2, SCIFI)}".replace(".", ",", 2).replace("\n", "\r\n").encode(),
        7,
        None,
    ),
    "a.vtt": (f"WEBVTT\n\n{CUE(1, FIRST)}{CUE(2, SCIFI)}".encode(), 7, None),
    "a.docx": (word_file(paragraph(FIRST), paragraph(), paragraph(f"{SECOND} ", SCIFI)), None, 2),
    "a.epub": (epub(f"<h1>One</h1><p>{FIRST}</p><p>{SECOND}</p><p>{SCIFI}</p>"), None, 3),
}


def test_each_format_gives_its_place(tmp_path, capsys):
    for name, (content, *_) in FILES.items():
        (tmp_path / name).write_bytes(content)
    found = listed(capsys, *(tmp_path / name for name in FILES), "--to", "gothic", "--outliers", len(FILES))
    assert {each["file"]: (each["text"], each["line"], each["paragraph"]) for each in found} == {
        str(tmp_path / name): (SCIFI, *place) for name, (_, *place) in FILES.items()
    }


def test_scraps_and_other_languages_are_not_listed():
    text = (
        f"Yeah. Okay, I'll check it. Verily, saith he.\n\nJe ne sais pas ce que vous voulez dire.\n\n{FIRST}"
    )
    assert [(each.text, each.nearer) for each in Rewriter().outliers(text, to="gothic")] == [(FIRST, None)]
    with pytest.raises(StyleEQError, match="no English sentence of 6 words"):
        Rewriter().outliers("Yeah. Okay.", to="gothic")


def test_the_score_does_not_depend_on_the_default_mode(monkeypatch):
    monkeypatch.setattr("fairseq_styleeq.engines.catalogue.REWRITTEN_BY_DEFAULT", {"gothic"})
    (rewritten,), (faithful,) = (Rewriter(model).outliers(SCIFI, to="gothic") for model in (None, LITERARY))
    assert (rewritten.mode, faithful.mode) == ("rewrite", "faithful")
    assert rewritten.score == faithful.score


def test_the_rewrite_is_that_of_transfer_and_leaves_code_alone():
    text = "I didn't think that `it isn't` was maybe a good name for the ship."
    rewriter = Rewriter(LITERARY)  # whose default mode is faithful
    (outlier,) = rewriter.outliers(text, to="gothic")
    assert outlier.rewrite == rewriter.transfer(text, to="gothic").sentences[0].rewrite.output
    assert outlier.mode == "faithful" and "it isn't" in outlier.rewrite


def test_the_list_says_which_sentence_stays_and_needs_no_torch():
    program = "from fairseq_styleeq.cli.main import *; main(); assert 'torch' not in sys.modules"
    command = [sys.executable, "-c", program, "profile", "--to", "gothic", "--outliers", "1"]
    command += ["--model", LITERARY]
    done = subprocess.run(command, input=f"{FIRST}\n{VERSE}", capture_output=True, text=True, check=True)
    place, *rest = done.stdout.splitlines()
    assert place.startswith("-:2: sounds more like ")
    assert rest == [f"  - {VERSE}", "    It stays: faithful mode has no safe change to offer."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--outliers 3", "give both"),
        ("--to gothic", "give both"),
        ("--to gothic --outliers 0", "ask for 1 or more"),
        ("--to goth --outliers 3", "unknown style 'goth'"),
        ("--to gothic --outliers 3 --plot a.png", "not allowed with"),
    ],
)
def test_refusals(tmp_path, capsys, options, message):
    (tmp_path / "a.txt").write_text(FIRST)
    assert main(["profile", str(tmp_path / "a.txt"), *options.split()]) == 2
    assert message in capsys.readouterr().err
