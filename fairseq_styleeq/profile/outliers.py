"""The sentences of a manuscript that sound least like a style, each with its place and a rewrite."""

from __future__ import annotations

import heapq
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from fairseq_styleeq.batching import batched
from fairseq_styleeq.documents.choosing import choose
from fairseq_styleeq.documents.language import is_foreign
from fairseq_styleeq.documents.rewriting import MAX_SENTENCE_WORDS, read_units
from fairseq_styleeq.documents.units import Unit
from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.profile.misfit import StyleJudge
from fairseq_styleeq.text.passages import Passage
from fairseq_styleeq.text.readers import Document, TextDocument
from fairseq_styleeq.text.tokens import CLITICS, words

#: A shorter sentence shows too little of any style to be judged.
FEWEST_WORDS = 6
_JUDGED_AT_ONCE = 128
_LINE_END = re.compile(r"\r\n?|\n")


class Manuscript(NamedTuple):
    """The passages of one `file`. Unless it `has_lines`, places in it are counted in paragraphs of prose."""

    file: str | None
    passages: Iterable[Passage]
    has_lines: bool = True

    @classmethod
    def of(cls, file: str, document: Document) -> Manuscript:
        return cls(file, document.passages(), has_lines=isinstance(document, TextDocument))


@dataclass(frozen=True)
class Outlier:
    """A sentence without its markup, and the `line` where it starts or else its `paragraph`, from 1.

    `nearer` is the style that it sounds most like, or None if that is the one asked for. The `rewrite` is in
    the style's default `mode`, and None if the sentence stays.
    """

    file: str | None
    line: int | None
    paragraph: int | None
    text: str
    score: float
    nearer: str | None
    mode: str
    rewrite: str | None

    def to_json(self) -> dict[str, Any]:
        """A record of `styleeq profile --outliers N --format json`."""
        return asdict(self)


class _Placed(NamedTuple):
    unit: Unit
    file: str | None
    line: int | None
    paragraph: int | None


def find_outliers(
    manuscripts: Iterable[Manuscript], catalogue: Catalogue, *, style: str, number: int
) -> list[Outlier]:
    """The `number` sentences that fit `style` least, the worst first. Only those are held, and rewritten."""
    if number < 1:
        raise StyleEQError(f"cannot list {number} outliers; ask for 1 or more")
    route = catalogue.route(Request.of({"to": style}))
    judge = StyleJudge(catalogue, str(route.request.style))
    sentences = (sentence for manuscript in manuscripts for sentence in _sentences(manuscript))
    judged = (
        pair
        for batch in batched(sentences, _JUDGED_AT_ONCE)
        for pair in zip(batch, judge.misfits([each.unit.prompt for each in batch]), strict=True)
    )
    worst = heapq.nlargest(number, judged, key=lambda pair: pair[1].score)
    if not worst:
        raise StyleEQError(
            f"the text has no English sentence of {FEWEST_WORDS} words or more; give some prose"
        )
    rewritten = choose([sentence.unit for sentence, _ in worst], route)
    return [
        Outlier(
            file,
            line,
            paragraph,
            text=unit.source,
            score=round(misfit.score, 3),
            nearer=misfit.rival if misfit.score > 0 else None,
            mode=str(route.request.mode),
            rewrite=new.rewrite.output if new.rewrite.output != unit.source else None,
        )
        for ((unit, file, line, paragraph), misfit), new in zip(worst, rewritten, strict=True)
    ]


def _sentences(manuscript: Manuscript) -> Iterator[_Placed]:
    first_line, paragraph = 1, 0
    for passage in manuscript.passages:
        line_starts = [match.end() for match in _LINE_END.finditer(passage.raw)]
        if passage.prose and passage.raw.strip():
            paragraph += 1
            for unit in _worth_judging(passage):
                line = first_line + bisect_right(line_starts, unit.raw_start)
                yield _Placed(
                    unit, manuscript.file, *((line, None) if manuscript.has_lines else (None, paragraph))
                )
        first_line += len(line_starts)


def _worth_judging(passage: Passage) -> Iterator[Unit]:
    """The English sentences of a length to judge."""
    for unit, in_foreign_paragraph in read_units(passage):
        length = sum(norm[0].isalpha() and norm not in CLITICS for norm in words(unit.prompt))
        is_english = not is_foreign(unit.prompt, presumed=in_foreign_paragraph)
        if is_english and FEWEST_WORDS <= length <= MAX_SENTENCE_WORDS:
            yield unit
