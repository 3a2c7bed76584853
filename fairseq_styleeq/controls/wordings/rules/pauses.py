"""What the rules for commas share: the pauses that may stand at a place, and where one begins."""

from __future__ import annotations

from collections.abc import Collection

from fairseq_styleeq.controls.wordings.rules.rule import Alternation
from fairseq_styleeq.controls.wordings.rules.vocabulary import (
    ASKING,
    REPORTING,
    TELLING,
)
from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    MARKS,
    TaggedSentence,
)
from fairseq_styleeq.controls.wordings.slots import Pieces

OPTIONAL = ("none", "comma")
PAUSES: dict[str, Pieces] = {"none": (), "comma": (",",), "semicolon": (";",), "dash": ("--",)}
BINDING = ASKING | REPORTING | TELLING | AUXILIARIES


def optional_comma(
    s: TaggedSentence, at: int, barred: Collection[str] = (), case: str = "", doubtful: Collection[str] = ()
) -> Alternation:
    """Return the choice of a comma at `at`, where the sentence has either the comma or the word after it."""
    return Alternation(at, at + (s.words[at] == ","), {"none": (), "comma": (",",)}, barred, case, doubtful)


def after_comma(s: TaggedSentence, at: int) -> int:
    return at + (s.words[at] == ",")


def pause_before(s: TaggedSentence, at: int) -> int | None:
    """Return where the pause before `at` begins, or None if it is a mark that must stay."""
    start = at - 1 if s.words[at - 1] in (",", ";", "--") else at
    if (
        s.words[start - 1] in MARKS
        or s.tags[start - 1] == "CC"
        or (s.words[start] == "--" and s.words.count("--") > 1)
    ):
        return None
    return start
