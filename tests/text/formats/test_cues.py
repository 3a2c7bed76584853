import re

import pytest

from fairseq_styleeq.errors import StyleEQError
from tests.documents.rule_engine import AnswerEngine
from tests.text.formats.rewriting import ShufflingEngine, blotting_engine, case, rewrite_file

SRT_CUE = "1\n00:00:01,200 --> 00:00:03,900\n{}\n"
VTT_CUE = "WEBVTT\n\n00:01.200 --> 00:03.900\n{}\n"
VTT = """WEBVTT - It is a film.
Kind: it is so

STYLE
::cue(.so) { color: red }

NOTE It is a note.
It is so.

it is the name
00:01.200 --> 00:03.900 align:start line:90%
<v Old Tom>{}&nbsp;{} &amp; <c.so>{}</c> <00:02.000>{}.
<v Ann>{} <lang fr>it is</lang> {}.
"""


@pytest.mark.parametrize("name", ["sub.srt", "standard input"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_the_text_of_cues_changes(name, line_end):
    source = case("sub.srt").replace("\n", line_end)
    expected = re.sub(r"(?<![</])\b[A-Za-z']+", lambda word: "O" if word[0][0].isupper() else "o", source)
    assert rewrite_file(name, source, engine=blotting_engine()) == expected


@pytest.mark.parametrize("name", ["a.vtt", "standard input"])
def test_webvtt_keeps_its_header_notes_names_and_tags(name):
    def filled(*words):
        remaining = iter(words)
        return re.sub("{}", lambda _: next(remaining), VTT)

    output = rewrite_file(name, filled("It", "is", "so", "too", "And", "is"), engine=blotting_engine())
    assert output == filled("O", "o", "o", "o", "O", "o")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("OLD TOM: It is. [door slams]", "OLD TOM: O o. [door slams]"),
        ("{\\an8}<font color=red>(sighs) It is.</font>", "{\\an8}<font color=red>(sighs) O o.</font>"),
        ("<i>-It is.</i>\n>> ♪ It is so ♪", "<i>-O o.</i>\n>> ♪ It is so ♪"),
        ("It is.\n2\n00:00:04,000 --> 00:00:05,000\nIt is.", "O o.\n2\n00:00:04,000 --> 00:00:05,000\nO o."),
    ],
)
def test_speakers_sounds_and_songs_stay(source, expected):
    assert rewrite_file("a.srt", SRT_CUE.format(source), engine=blotting_engine()) == SRT_CUE.format(expected)


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("and so he tried to", "And so he tried to"),
        ("and so he tried to", "and so he tried."),
        ("It is so.", "It is <so>."),
        ("It is so.", "- It is so."),
        ("It is\nso.", "Yes."),
    ],
)
def test_a_cue_keeps_its_lines_and_its_open_ends(source, answer):
    assert rewrite_file("a.srt", SRT_CUE.format(source), engine=AnswerEngine(answer)) == SRT_CUE.format(
        source
    )


@pytest.mark.parametrize(("name", "cue", "written"), [("a.srt", SRT_CUE, "&"), ("a.vtt", VTT_CUE, "&amp;")])
def test_new_text_is_escaped_as_the_format_needs(name, cue, written):
    output = rewrite_file(name, cue.format("It is A and B."), engine=AnswerEngine("It is A & B."))
    assert output == cue.format(f"It is A {written} B.")


@pytest.mark.parametrize("seed", range(20))
def test_timings_and_tags_stay_on_their_lines_whatever_the_engine_does(seed):
    def frame(text):
        return [re.findall(r"^\d+$|^- |.*-->.*|<[^>]*>|^$", line) for line in text.split("\n")]

    output = rewrite_file("a.srt", case("sub.srt"), engine=ShufflingEngine(seed))
    assert output != case("sub.srt")
    assert frame(output) == frame(case("sub.srt"))


def test_subtitles_without_timings_are_refused():
    with pytest.raises(StyleEQError, match="no timing line"):
        rewrite_file("a.srt", "It is.\n\nIt is.\n")
