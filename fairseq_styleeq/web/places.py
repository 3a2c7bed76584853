"""Sentences in their paragraphs, so that one can be rewritten by itself and still read as it does there."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.documents.rewriting import BATCH_SENTENCES, Transfer, rewrite_passages
from fairseq_styleeq.documents.units import Sentence
from fairseq_styleeq.engines.protocol import Route
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages
from fairseq_styleeq.text.passages import Edit, Passage, Span, View, overlaps

#: Rewrites a document, as `Rewriter.transfer_passages` does once it has its options.
Rewriting = Callable[[Iterable[Passage]], Iterator[Transfer]]


class Place(NamedTuple):
    """A sentence: the `span` of its paragraph's `view`. The methods' offsets count from its start."""

    view: View
    span: Span

    @property
    def source(self) -> str:
        return self.view.text[slice(*self.span)]

    @property
    def raw(self) -> str:
        """The source with its markup and line breaks."""
        return self.view.put_back(self.span, ())

    def written(self, start: int, end: int, edits: Iterable[Edit] = ()) -> str:
        """The raw text from `start` to `end` of the source, with those of `edits` made that lie there."""
        own = [self._in_view(edit) for edit in edits if start <= edit.start and edit.end <= end]
        return self.view.put_back((self.span[0] + start, self.span[0] + end), own)

    def breaks_line(self, edit: Edit) -> bool:
        return self.view.breaks_line(self._in_view(edit))

    def _in_view(self, edit: Edit) -> Edit:
        return Edit(edit.start + self.span[0], edit.end + self.span[0], edit.text)


def read_text(text: str, *, lines: bool = False) -> list[Passage]:
    """The passages of plain text or Markdown, as `Rewriter.transfer` reads them."""
    return list(read_lines([text]) if lines else read_passages([text]))


def find_places(passages: Iterable[Passage]) -> Iterator[Place]:
    """One for each sentence that a rewrite of `passages` has."""
    for view in (View(passage) for passage in passages if passage.prose):
        yield from (Place(view, span) for span in view.sentences())


def asks_for_nothing(options: Mapping[str, Any]) -> bool:
    """Whether there is no style and no edit, as on a page where only one sentence's sliders are to move."""
    return not any(options.get(name) for name in ("to", "counts", "limits", "narrator"))


def rewriting_with(
    rewriter: Rewriter, options: Mapping[str, Any], batch_size: int = BATCH_SENTENCES
) -> Rewriting:
    """If `options` ask for nothing, sentences are only counted."""
    if asks_for_nothing(options):
        return partial(rewrite_passages, route=Route(Request()))
    return partial(rewriter.transfer_passages, batch_size=batch_size, **options)


def rewrite_in_place(places: Sequence[Place], rewriting: Rewriting) -> list[Sentence]:
    """The sentences at `places` as they are in a rewrite of their paragraphs. No engine sees the others."""
    passages, starts, offset = [], [], 0
    for view, own in groupby(places, key=lambda place: place.view):
        spans = [place.span for place in own]
        passages.append(_protected_around(view, spans))
        starts += [offset + view.raw_span(span)[0] for span in spans]
        offset += len(view.passage.raw)
    by_start = {sentence.start: sentence for part in rewriting(passages) for sentence in part.sentences}
    return [by_start[start] for start in starts]


def _protected_around(view: View, wanted: Sequence[Span]) -> Passage:
    """The passage of `view`, in which each run of other sentences is one protected span."""
    runs = [list(run) for is_wanted, run in groupby(view.sentences(), wanted.__contains__) if not is_wanted]
    others = [view.raw_span((run[0][0], run[-1][1])) for run in runs]
    own = [span for span in view.passage.protected if not overlaps(*span, others)]
    return replace(view.passage, protected=sorted(others + own))
