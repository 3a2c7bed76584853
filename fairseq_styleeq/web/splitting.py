"""Cuts a document into the paragraphs and sentences that the page asks about, and gives each a key."""

from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import Literal

from fairseq_styleeq.documents.dialogue import speech_spans
from fairseq_styleeq.documents.language import is_foreign
from fairseq_styleeq.documents.rewriting import MAX_SENTENCE_WORDS
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.passages import Passage, Span, View
from fairseq_styleeq.web.page_schema import (
    MAX_DOCUMENT_CHARACTERS,
    Context,
    SplitAnswer,
    SplitParagraph,
    SplitSentence,
)


def split_answer(passages: Iterable[Passage], known: Collection[str], *, docx: bool) -> SplitAnswer:
    """Only paragraphs that are not `known` are cut into sentences, so a keystroke costs one."""
    answer = SplitAnswer(order=[], gaps=[""], paragraphs={}, docx=docx)
    length = 0
    for passage in passages:
        check_length(length := length + len(passage.raw))
        if not passage.prose:
            answer.gaps[-1] += passage.raw
            continue
        key = _key(passage.raw, passage.marks, passage.protected, passage.typography, docx)
        answer.order.append(key)
        answer.gaps.append("")
        if key not in known and key not in answer.paragraphs:
            answer.paragraphs[key] = _paragraph(passage, docx=docx)
    return answer


def check_length(characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise StyleEQError(
            f"the page holds up to {MAX_DOCUMENT_CHARACTERS:,} characters; "
            "open a chapter at a time, or use `styleeq transfer -i FILE`"
        )


def _paragraph(passage: Passage, *, docx: bool) -> SplitParagraph:
    """A sentence's key covers all that its rewrite owes to the paragraph, and nothing else of it."""
    view = View(passage)
    spans, speeches = view.sentences(), speech_spans(view.text)
    typography = passage.typography.updated(view.text)
    in_foreign_paragraph = len(spans) > 1 and is_foreign(view.text)
    sentences, gaps, done = [], [], 0
    for span in spans:
        start, end = view.raw_span(span)
        gap, raw, source = passage.raw[done:start], passage.raw[start:end], view.text[slice(*span)]
        marks = [(left - start, role) for left, _, role, _ in passage.marks if start <= left < end]
        obstacle = _obstacle(source, in_foreign_paragraph=in_foreign_paragraph)
        own = _within(span, view.protected), _within(span, speeches)
        key = _key(gap, raw, source, marks, own, typography, obstacle, docx)
        sentences.append(SplitSentence(key=key, raw=raw, source=source, obstacle=obstacle))
        gaps.append(gap)
        done = end
    context = Context.of(passage, docx=docx)
    return SplitParagraph(context=context, sentences=sentences, gaps=[*gaps, passage.raw[done:]])


def _obstacle(source: str, *, in_foreign_paragraph: bool) -> Literal["foreign", "long"] | None:
    if is_foreign(source, presumed=in_foreign_paragraph):
        return "foreign"
    return "long" if source.count(" ") >= MAX_SENTENCE_WORDS else None


def _within(sentence: Span, spans: Iterable[Span]) -> list[Span]:
    first, last = sentence
    return [
        (max(start, first) - first, min(end, last) - first)
        for start, end in spans
        if start < last and first < end
    ]


def _key(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
