"""The pieces of text in a Word file, and what may be done to each."""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from fairseq_styleeq.text.formats.docx.styles import Setting


class Standing(IntEnum):
    """What an element makes of the text inside it. The highest of those around a text holds."""

    PROSE = auto()
    FIXED = auto()  # stays, and the words around it may change: a link, a field, an equation, code
    REVISED = auto()  # someone has yet to accept or reject it, so its sentence has two readings, and stays
    UNREAD = auto()  # is no part of the prose: hidden, deleted, in a table


class Gap(Enum):
    """What lies between a text and the one before it."""

    NOTHING = auto()
    OBJECT = auto()  # a picture, a note's mark, hidden text, the edge of a link or of a comment
    DELETION = auto()  # text that someone has deleted or moved away, with changes tracked


class Look(NamedTuple):
    """A run's own `settings`, and the number of comments and bookmarks that cover it."""

    settings: tuple[Setting, ...]
    ranges: int
    code_font: str


class Text(NamedTuple):
    """A `w:t`, or an element that is one character, from byte `start` to `end` of its part.

    From `run_start` to `run_content` lie the opening tag and the properties of its run.
    """

    text: str
    standing: Standing
    look: Look
    gap: Gap
    start: int
    end: int
    run_start: int
    run_content: int

    def fixed(self) -> Text:
        """This text, closed to any change."""
        return self._replace(standing=max(self.standing, Standing.FIXED))

    def continues(self, before: Text) -> bool:
        """Whether nothing shows where this text begins. Word cuts a run wherever typing stopped."""
        return self.gap is Gap.NOTHING and (self.look, self.standing) == (before.look, before.standing)


#: A paragraph, or the part of one between tabs and line breaks.
Line = list[Text]
