"""Tells the user which files gave nothing to train on, and why."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from fairseq_styleeq.errors import StyleEQWarning
from fairseq_styleeq.text.books import read_paragraphs

OTHER_FORMAT = "not named as text, Markdown, EPUB or DOCX"


def why_no_sentence(path: Path, shortest: int, longest: int) -> str:
    """The reason why the file at `path` has no sentence with that many content tokens."""
    if not path.stat().st_size:
        return "empty"
    if not any(read_paragraphs(path)):
        return "no English prose outside headings, tables and code"
    return f"no sentence of {shortest} to {longest} content words"


def warn_of_unused(reasons: Mapping[Path, str]) -> None:
    """One warning that names each file, if there is any."""
    groups = [
        f"{', '.join(str(path) for path in reasons if reasons[path] == reason)} ({reason})"
        for reason in dict.fromkeys(reasons.values())
    ]
    if groups:
        warnings.warn(f"took nothing from {'; '.join(groups)}", StyleEQWarning, stacklevel=2)
