from pathlib import Path

import pytest

from fairseq_styleeq.corpora.pair_table import read_pairs
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning

CASES = Path(__file__).parents[1] / "cases"
PAIRS = [("Yes, sir.", 'He said "aye".'), ("Café", "Inn")]


@pytest.mark.parametrize(
    "content",
    [
        'Yes, sir.\tHe said "aye".\nCafé\tInn\n'.encode(),
        'Source,Target\r\n"Yes,\nsir.","He said ""aye""."\r\nCafé,Inn\r\n,\r\n'.encode("utf-8-sig"),
        "sep=;\r\nYes, sir.;He said “aye”.\r\nCafé;Inn\r\n".encode("cp1252"),
        'id\ttarget\tsource\n1\tHe said "aye".\tYes, sir.\n2\tInn\tCafé\n3\tInn\tCafé\n'.encode("utf-16"),
        'source, target\n"Yes, sir.", "He said ""aye""."\nCafé, Inn\n'.encode(),
        'Yes, sir.|He said "aye".\nCafé|Inn\n'.encode(),
        ';;\n;Yes, sir.;"He said ""aye""."\n;;\n;Café;Inn\n'.encode(),
        '"Yes, sir."\t"He said ""aye""."\nCafé\tInn\n'.encode(),
        'Target (KJV);source_id;sourceText\nHe said "aye".;1;Yes, sir.\nInn;2;Café\n'.encode(),
        'Rewritten sentences\tModern\nHe said "aye".\tYes, sir.\nInn\tCafé\n'.encode(),
        'Pirate\tModern\nHe said "aye".\tYes, sir.\nPirate\tModern\nInn\tCafé\n'.encode(),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "pairs").write_bytes(content)
    assert read_pairs(tmp_path / "pairs", style="pirate") == PAIRS


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("pairs-headings.csv", ("You have bread.", "Thou hast bread.")),
        ("pairs-semicolons.csv", ("Well, you have bread.", "Thou hast bread.")),
        ("pairs-quoted.tsv", ('"Go home."', '"Get thee home."')),
    ],
)
def test_a_table_is_read_as_it_was_meant(name, first):
    pairs = read_pairs(CASES / name)
    assert pairs[0] == first and len(pairs) == 2


@pytest.mark.parametrize(
    "text", ['"source"\t"target"\n"Yes."\t"Aye, sir."\n', 'source\ttarget\nYes.\t"Aye, sir."\n']
)
def test_the_quotation_marks_that_a_program_adds_between_tabs_go(tmp_path, text):
    (tmp_path / "pairs").write_text(text)
    assert read_pairs(tmp_path / "pairs") == [("Yes.", "Aye, sir.")]


def test_unknown_headings_are_named_and_not_learned(tmp_path):
    (tmp_path / "pairs").write_text("Modern,Old style\nYes.,Aye.\n")
    with pytest.warns(StyleEQWarning) as caught:
        assert read_pairs(tmp_path / "pairs") == [("Yes.", "Aye.")]
    assert "'Modern' is taken as the source" in str(caught[0].message)


def test_a_plain_tsv_keeps_a_quotation_that_opens_a_text(tmp_path):
    (tmp_path / "pairs").write_text('"Go," he said.\t"Begone," quoth he.\n')
    assert read_pairs(tmp_path / "pairs") == [('"Go," he said.', '"Begone," quoth he.')]


def test_a_quotation_that_runs_over_rows_swallows_none(tmp_path):
    (tmp_path / "pairs").write_text('"Go.\tBegone.\nRun.\tFlee.\nNow."\tAnon.\n')
    assert read_pairs(tmp_path / "pairs") == [('"Go.', "Begone."), ("Run.", "Flee."), ('Now."', "Anon.")]


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("My pairs,\n,\ntarget,source\nAye.,Yes.\n", "1, from line 1"),
        ("# Exported today\n# by me\nYes.,Aye.\n", "2, from line 1"),
        ("Exported,12 May,2024\nsource,target\nYes.,Aye.\nTotal,1\n", "2, from line 1"),
        ("sep=;\nYes.;Aye.\nNo.;\n;Nay.\n", "2, from line 3"),
    ],
)
def test_titles_and_half_rows_are_left_out_with_a_warning(tmp_path, text, summary):
    (tmp_path / "pairs").write_text(text)
    with pytest.warns(StyleEQWarning, match=summary):
        assert read_pairs(tmp_path / "pairs") == [("Yes.", "Aye.")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("one\ntwo\n", "no pairs"),
        ("a,b\nc,d,e\n", "line 2 .* columns"),
        ("source,target\nYes, sir.,Aye.\n", "line 2 .* columns"),
        ('a,b\n"c,d\ne,f\n', "line 2 .* quotation mark"),
        ("source,input,target\na,b,c\n", "'source', 'input', 'target'"),
        ("Well, you have bread.\nYes, he has gone.\n", "whether the commas"),
        ("a,b;c\nd,e;f\n", "commas or semicolons"),
        ("PK\x03\x04\x00", "workbook.* CSV"),
    ],
)
def test_bad_tables_are_refused(tmp_path, text, message):
    (tmp_path / "pairs").write_text(text)
    with pytest.raises(StyleEQError, match=message):
        read_pairs(tmp_path / "pairs")
