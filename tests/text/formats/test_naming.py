import pytest

from fairseq_styleeq.errors import StyleEQError
from tests.text.formats.rewriting import case, rewrite_file


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("keys.json", case("keys.json"), "JSON"),
        ("table.csv", case("table.csv"), "a table"),
        ("ref.tex", case("ref.tex"), "LaTeX"),
        ("A.PY", "# It scared me.", "source code"),
        ("src/Makefile", "# It scared me.", "source code"),
        ("a.ass", "It scared me.", "a file of subtitles"),
        ("standard input", case("keys.json"), "JSON"),
        ("standard input", "% a\n\\documentclass{book}", "LaTeX"),
        ("run", "#!/bin/sh\n", "source code"),
        ("a.txt", "[Script Info]\n", "a file of subtitles"),
    ],
)
def test_a_structured_file_is_refused_by_name(name, text, kind):
    with pytest.raises(StyleEQError, match=f"^{name} is {kind}.*--input-format text$"):
        rewrite_file(name, text)


@pytest.mark.parametrize(
    ("name", "format", "expected"),
    [
        ("a.csv", "text", "    It frightened me."),
        ("a.txt", "markdown", "    It scared me."),
        ("a.md", "html", "    It frightened me."),
        ("test.src", None, "    It frightened me."),
    ],
)
def test_a_format_that_is_given_overrides_the_name(name, format, expected):
    assert rewrite_file(name, "    It scared me.", format=format) == expected


def test_an_unknown_format_is_refused():
    with pytest.raises(StyleEQError, match="choose from text, markdown, html, srt, vtt"):
        rewrite_file("a.txt", "It is.", format="json")
