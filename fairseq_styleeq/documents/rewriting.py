"""Takes a document through an engine, a batch of sentences at a time, so that memory stays flat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_styleeq.documents.choosing import choose
from fairseq_styleeq.documents.dialogue import speech_spans
from fairseq_styleeq.documents.language import is_foreign
from fairseq_styleeq.documents.units import Sentence, Unit
from fairseq_styleeq.engines.protocol import Route
from fairseq_styleeq.engines.records import Rewrite
from fairseq_styleeq.text.passages import Edit, Passage, View, apply_edits

BATCH_SENTENCES = 256
MAX_SENTENCE_WORDS = 1000
_BATCH_CHARACTERS = 1 << 17


@dataclass
class Summary:
    """What a user should know about a run, gathered for one warning at its end."""

    sentences: int = 0
    changed: int = 0
    foreign: int = 0
    too_long: int = 0
    stayed: int = 0
    missed: int = 0
    unmet: Counter[str] = field(default_factory=Counter)
    expects_changes: bool = False

    def add(self, rewrite: Rewrite) -> None:
        """Count one sentence."""
        self.sentences += bool(rewrite.output or rewrite.unmet)
        self.changed += rewrite.output != rewrite.source
        self.missed += bool(rewrite.unmet)
        self.unmet.update(rewrite.unmet)

    @property
    def warning(self) -> str | None:
        """One line, or None if there is nothing to say."""
        of_all = f"of {self.sentences} sentence{'s' * (self.sentences != 1)}"
        notes = []
        if self.missed:
            names = ", ".join(name for name, _ in self.unmet.most_common())
            notes.append(f"the counts asked for were not met in {self.missed} {of_all} ({names})")
        if self.stayed:
            notes.append(f"{self.stayed} {of_all} stayed, for want of a rewrite that was safe")
        if self.foreign:
            notes.append(f"{self.foreign} {of_all} passed through as not English")
        if self.too_long:
            notes.append(f"{self.too_long} {of_all} passed through as over {MAX_SENTENCE_WORDS} words long")
        if self.expects_changes and not (self.changed or notes):
            notes.append("found nothing to rewrite, so the text is unchanged")
        return "; ".join(notes) or None


@dataclass(frozen=True)
class Transfer:
    """A rewritten text, or in a stream the next part of one. `warning` sums up the text so far."""

    text: str
    sentences: tuple[Sentence, ...]
    warning: str | None = None

    def __str__(self) -> str:
        return self.text


class _Job(NamedTuple):
    unit: Unit
    needs_engine: bool


def rewrite_passages(
    passages: Iterable[Passage], route: Route, *, batch_size: int = BATCH_SENTENCES
) -> Iterator[Transfer]:
    """The parts of the rewritten document. An engine is loaded only if some sentence needs it."""
    summary = Summary()
    pending: list[str] = []  # the raw text from `written` to `read`
    jobs: list[_Job] = []
    written = read = 0

    def flush(*, whole: bool) -> Transfer:
        nonlocal written
        sentences = _run(jobs, route)
        for sentence in sentences:
            summary.add(sentence.rewrite)
            summary.stayed += sentence.stayed is not None and not sentence.rewrite.unmet
        raw = "".join(pending)
        length = len(raw) if whole else sentences[-1].end - written
        edits = [Edit(item.start - written, item.end - written, item.replacement) for item in sentences]
        pending[:] = [raw[length:]]
        jobs.clear()
        written += length
        return Transfer(apply_edits(raw[:length], edits), tuple(sentences), summary.warning)

    for passage in passages:
        pending.append(passage.raw)
        if route.engine and not route.request.controls and passage.raw.strip():
            summary.expects_changes = True
        for job in _jobs(passage, route, summary, offset=read):
            jobs.append(job)
            if len(jobs) >= batch_size:
                yield flush(whole=False)
        read += len(passage.raw)
        if read - written > _BATCH_CHARACTERS:
            yield flush(whole=True)
    yield flush(whole=True)


def read_units(
    passage: Passage, *, hides_speech: bool = False, finds_speech: bool = False, offset: int = 0
) -> Iterator[tuple[Unit, bool]]:
    """Each sentence, and whether its paragraph is foreign, which says more than a short sentence does."""
    view = View(passage)
    spans = view.sentences()
    speeches = speech_spans(view.text) if hides_speech or finds_speech else []
    typography = passage.typography.updated(view.text)
    in_foreign_paragraph = len(spans) > 1 and is_foreign(view.text)
    for span in spans:
        unit = Unit(
            view, span, speeches=speeches, hides_speech=hides_speech, typography=typography, offset=offset
        )
        yield unit, in_foreign_paragraph


def _jobs(passage: Passage, route: Route, summary: Summary, *, offset: int) -> Iterator[_Job]:
    if not passage.prose:
        return
    hides_speech, narrates = "dialogue" in route.request.keep, bool(route.request.narrator)
    units = read_units(passage, hides_speech=hides_speech, finds_speech=narrates, offset=offset)
    for unit, in_foreign_paragraph in units:
        needs_engine = unit.has_words and not route.is_idle
        if needs_engine and is_foreign(unit.prompt, presumed=in_foreign_paragraph):
            summary.foreign += 1
            needs_engine = False
        elif needs_engine and unit.prompt.count(" ") >= MAX_SENTENCE_WORDS:
            summary.too_long += 1
            needs_engine = False
        yield _Job(unit, needs_engine)


def _run(jobs: Sequence[_Job], route: Route) -> list[Sentence]:
    rewritten = iter(choose([job.unit for job in jobs if job.needs_engine], route))
    unchanged = iter(choose([job.unit for job in jobs if not job.needs_engine], Route(route.request)))
    return [next(rewritten if job.needs_engine else unchanged) for job in jobs]
