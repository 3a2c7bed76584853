import pytest

from fairseq_styleeq.corpora.pair_table import read_pairs
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning

PAIRS = [("Yes, sir.", 'He said "aye".'), ("Café", "Inn")]


@pytest.mark.parametrize(
    "content",
    [
        'Yes, sir.\tHe said "aye".\nCafé\tInn\n'.encode(),
        'Source,Target\r\n"Yes,\nsir.","He said ""aye""."\r\nCafé,Inn\r\n,\r\n'.encode("utf-8-sig"),
        "sep=;\r\nYes, sir.;He said “aye”.\r\nCafé;Inn\r\n".encode("cp1252"),
        'id\ttarget\tsource\n1\tHe said "aye".\tYes, sir.\n2\tInn\tCafé\n3\tInn\tCafé\n'.encode("utf-16"),
        'source, target\n"Yes, sir.", "He said ""aye""."\nCafé, Inn\n'.encode(),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "pairs").write_bytes(content)
    assert read_pairs(tmp_path / "pairs") == PAIRS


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
        ("PK\x03\x04\x00", "workbook.* CSV"),
    ],
)
def test_bad_tables_are_refused(tmp_path, text, message):
    (tmp_path / "pairs").write_text(text)
    with pytest.raises(StyleEQError, match=message):
        read_pairs(tmp_path / "pairs")
