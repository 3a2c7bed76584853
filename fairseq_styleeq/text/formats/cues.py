"""The text of a subtitle's cue. Each cue is read alone, so no word can move to another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, pairwise

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.entities import literals_between, references
from fairseq_styleeq.text.formats.lines import check_length, split_lines
from fairseq_styleeq.text.passages import Mark, Passage, Role, merge_spans
from fairseq_styleeq.text.typography import Typography

# The typography of a file is that of its first lines, which are about an hour of film.
_SAMPLE_LINES = 3000
_TIMING = re.compile(r"\s*[\d:.,]+\s*-+>\s*[\d:.,]+")
_TAG = r"</?[\w:.][^<>\r\n]*>|\{\\[^{}]*\}"
_MARKUP = re.compile(rf"{_TAG}|[^\S\r\n]*[\r\n]\s*")
# A dash, chevrons, a name in capitals or a voice's tag start another speaker's turn.
_SPEAKER = r"[-–—]+|>>+|(?:&gt;){2,}|[A-Z][A-Z\d .']+:(?!\d)|<v[ .][^<>]*>"
_TURN = re.compile(rf"(?:^|(?<=\r))(?:(?:{_TAG}){{0,5}}[ \t]*(?:{_SPEAKER})){{1,3}}[ \t]*", re.MULTILINE)
# Sounds, songs, and text that is marked as in another language or as a reading aid.
_NOT_SPEECH = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫][^♪♫]*[♪♫]?|<(lang|ruby)\b.*?</\1>", re.DOTALL)
_STRUCTURE = re.compile(r"->|[<>{}]|^[^\S\n]*(?:[-–—]|\d+\s*$|\r?$)|\r\n?|\n", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.?!…]['\"’”]*\s*$")


def read_cues(
    pieces: Iterable[str], *, whole: bool, escape: Callable[[str], str] | None = None
) -> Iterator[Passage]:
    """A cue's text runs from its timing to a blank line. With `escape`, it may have references too."""
    lines = split_lines(pieces)
    sample = list(islice(lines, _SAMPLE_LINES))
    if "".join(sample[1:]).strip() and not any(map(_TIMING.match, sample)):
        raise StyleEQError(
            "the subtitles have no timing line; if they are plain text, give --input-format text"
        )
    spoken = "".join(line for line in sample if not _TIMING.match(line))
    typography = Typography().updated(re.sub(_TAG, "", spoken))
    passages = partial(_cue, whole=whole, typography=typography, escape=escape)
    cue: str | None = None
    for line in chain(sample, lines):
        if _TIMING.match(line) or not line.strip():
            yield from passages(cue or "")
            yield Passage(line)
            cue = "" if line.strip() else None
        elif cue is None:
            yield Passage(line)
        else:
            cue += line
            check_length(len(cue), "cue")
    yield from passages(cue or "")


def _cue(
    text: str, *, whole: bool, typography: Typography, escape: Callable[[str], str] | None
) -> Iterator[Passage]:
    # Where the blank line between two cues is missing, the next one's number ends this one.
    end = len(re.sub(r"[\r\n]\d+\s*\Z", "", text).rstrip())
    turns = [(0, 0), *(turn.span() for turn in _TURN.finditer(text, 0, end)), (end, end)]
    position = 0
    for (_, start), (following, _) in pairwise(turns):
        if raw := text[start:following].rstrip():
            marks = list(_marks(raw, has_references=escape is not None))
            protected = merge_spans(
                [sound.span() for sound in _NOT_SPEECH.finditer(raw)] + literals_between(raw, marks)
            )
            yield Passage(text[position:start])
            yield Passage(raw, True, marks, protected, whole, typography, escape or str, _structure)
            position = start + len(raw)
    yield Passage(text[position:])


def _marks(raw: str, *, has_references: bool) -> Iterator[Mark]:
    position = 0
    for markup in _MARKUP.finditer(raw):
        if has_references:
            yield from references(raw, position, markup.start())
        position = markup.end()
        if markup[0].isspace():
            yield Mark(*markup.span(), Role.SPACE)
        elif markup[0][1].isalpha():
            yield Mark(*markup.span(), Role.BREAK if markup[0].startswith("<br") else Role.OPENS)
        else:
            yield Mark(*markup.span(), Role.CLOSES if markup[0][1] == "/" else Role.OBJECT)
    if has_references:
        yield from references(raw, position, len(raw))


def _structure(raw: str) -> object:
    """The lines and tags, and whether the sentence comes from the cue before or runs on into the next."""
    words = re.sub(_TAG, "", raw)
    return _STRUCTURE.findall(raw), words.lstrip()[:1].islower(), bool(_SENTENCE_END.search(words))
