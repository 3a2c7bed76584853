"""SubRip subtitles: a number, a timing and the text, which has a few tags but no way to escape anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from fairseq_styleeq.text.formats.cues import read_cues
from fairseq_styleeq.text.passages import Passage


def read_srt(pieces: Iterable[str], *, whole: bool = False) -> Iterator[Passage]:
    """Each speaker's turn in each cue."""
    return read_cues(pieces, whole=whole)
