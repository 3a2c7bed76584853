"""Checks the records that `compose` is given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fairseq_styleeq.controls.counting import check_settings
from fairseq_styleeq.controls.wordlists import SHAPE_NAMES, ControlSet
from fairseq_styleeq.documents.rewriting import MAX_SENTENCE_WORDS
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.errors import StyleEQError


def check_outline(record: Any, controls: ControlSet) -> Outline:
    """The outline in a record `{"content", "counts", "style"}`. Other fields, such as `text`, are ignored."""
    if not isinstance(record, Mapping) or "content" not in record:
        raise StyleEQError('the record has no content; write {"content": ["rain", "fell", "."]}')
    content, counts, style = record["content"], record.get("counts") or {}, record.get("style")
    if isinstance(content, str):
        content = [content]
    if not isinstance(content, list | tuple) or not all(isinstance(word, str) for word in content):
        raise StyleEQError("the content is not a list of words; write each word as a string")
    words = [word for item in content for word in item.split()]
    if len(words) > MAX_SENTENCE_WORDS:
        raise StyleEQError(
            f"the content has {len(words)} words; give at most {MAX_SENTENCE_WORDS} a sentence"
        )
    if not isinstance(counts, Mapping):
        raise StyleEQError('the counts are not named; write "counts": {"determiner": 2}')
    if not (style is None or isinstance(style, str)):
        raise StyleEQError(f"the style {style!r} is not a name; see `styleeq styles`")
    given = {str(name): _whole(value) for name, value in counts.items() if value is not None}
    # `controls` gives the counts of shape too, which follow from the others.
    checked = {
        name: value for name, value in check_settings(given, controls).items() if name not in SHAPE_NAMES
    }
    if changes := [name for name, value in checked.items() if isinstance(value, str)]:
        raise StyleEQError(f"{changes[0]} is a change, but there is no source to change; give a count")
    return Outline(words, {name: int(value) for name, value in checked.items()}, style or None)


def _whole(value: Any) -> Any:
    """A data frame with a gap in a column writes its counts as 2.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
