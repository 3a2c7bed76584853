"""WebVTT subtitles. The header, notes, styles and regions have no timing, so they are never read as cues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from html import escape

from fairseq_styleeq.text.formats.cues import read_cues
from fairseq_styleeq.text.passages import Passage


def read_webvtt(pieces: Iterable[str], *, whole: bool = False) -> Iterator[Passage]:
    """Each speaker's turn in each cue. The format is always Unicode, so only ``&<>`` are escaped."""
    return read_cues(pieces, whole=whole, escape=partial(escape, quote=False))
