"""The Python API. docs/python.md shows it at work."""

from __future__ import annotations

import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, cast

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.documents.counted import Counted, count_passages, with_parse_counts
from fairseq_styleeq.documents.language import is_foreign
from fairseq_styleeq.documents.outlines import check_outline
from fairseq_styleeq.documents.rewriting import BATCH_SENTENCES, Summary, Transfer, rewrite_passages
from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.engines.records import Outline, Rewrite, Style
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.errors import StyleEQWarning
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages
from fairseq_styleeq.text.passages import Passage

if TYPE_CHECKING:
    from fairseq_styleeq.controls.annotators import Annotator
    from fairseq_styleeq.engines.bundle import Bundle
    from fairseq_styleeq.engines.protocol import Composer
    from fairseq_styleeq.profile.comparing import Profile
    from fairseq_styleeq.profile.outliers import Manuscript, Outlier


class Rewriter:
    """Rewrites, counts and profiles text, with the shipped styles and those of the bundle at `model`.

    Models load on first use. One rewriter may serve several threads. The `options` of its methods are
    those of `styleeq transfer`, which `engines.request.Request` declares.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self.catalogue = Catalogue(model)
        self._parser_lock = threading.Lock()

    @property
    def styles(self) -> dict[str, Style]:
        """The known styles by name."""
        return self.catalogue.styles

    def transfer(self, text: str, *, lines: bool = False, warn: bool = True, **options: Any) -> Transfer:
        """Rewrite plain text or Markdown. With `lines`, each line is one unit.

        What passed through, or missed its counts, is summed up in the result's `warning`, which is also
        issued as a `StyleEQWarning` unless `warn` is false.
        """
        parts = list(self.stream(text, lines=lines, warn=False, **options))
        sentences = tuple(sentence for part in parts for sentence in part.sentences)
        _warn(parts[-1].warning if warn else None)
        return Transfer("".join(part.text for part in parts), sentences, parts[-1].warning)

    def stream(
        self,
        text: str | Iterable[str],
        *,
        lines: bool = False,
        warn: bool = True,
        batch_size: int = BATCH_SENTENCES,
        **options: Any,
    ) -> Iterator[Transfer]:
        """`transfer` in parts of at most `batch_size` sentences. `text` may be an open file."""
        parts = self.transfer_passages(_passages(text, lines=lines), batch_size=batch_size, **options)
        return _warn_at_end(parts) if warn else parts

    def transfer_passages(
        self, passages: Iterable[Passage], *, batch_size: int = BATCH_SENTENCES, **options: Any
    ) -> Iterator[Transfer]:
        """`stream`, without its warning, for a document that `text.readers.open_document` has opened."""
        request = Request.of(options, self.catalogue.controls)
        return rewrite_passages(passages, self.catalogue.route(request), batch_size=batch_size)

    def rewrite(self, sentences: Iterable[str], **options: Any) -> list[Rewrite]:
        """One record for each of the plain `sentences`, in which nothing is taken for markup."""
        passages = (Passage(sentence, prose=True, whole=True) for sentence in sentences)
        return [
            each.rewrite for part in self.transfer_passages(passages, **options) for each in part.sentences
        ]

    def controls(self, text: str, *, lines: bool = False, parse: bool = True) -> list[Counted]:
        """Each sentence's content and counts. Parse counts need `parse` and an installed parser."""
        return list(self.count_passages(_passages(text, lines=lines), parse=parse))

    def count_passages(self, passages: Iterable[Passage], *, parse: bool = True) -> Iterator[Counted]:
        """`controls` as a stream, for an opened document."""
        sentences = count_passages(passages, shape=True)
        for batch in batched(sentences, BATCH_SENTENCES):
            yield from self._parsed(batch) if parse else batch

    def compose(
        self, outlines: Iterable[Outline | Counted | Mapping[str, Any]], *, warn: bool = True
    ) -> list[Rewrite]:
        """A sentence from each outline: its `content` words in order, any `counts`, and perhaps a `style`."""
        groups: defaultdict[Bundle, dict[int, Outline]] = defaultdict(dict)
        composed: dict[int, Rewrite] = {}
        for index, given in enumerate(outlines):
            outline = check_outline(
                given if isinstance(given, Mapping) else vars(given), self.catalogue.controls
            )
            style, bundle = self.catalogue.find(outline.style, request="compose")
            self.catalogue.check_controls(bundle, style, outline.counts)
            if outline.content:
                groups[bundle][index] = replace(outline, style=style)
            else:  # A blank line from `controls --lines` stays one.
                unmet = tuple(name for name, count in outline.counts.items() if count)
                composed[index] = Rewrite("", "", style, outline.counts, count_words(()), unmet)
        for bundle, group in groups.items():
            engine = cast("Composer", self.catalogue.engine(bundle))
            composed.update(zip(group, engine.compose(list(group.values())), strict=True))
        summary = Summary()
        for rewrite in composed.values():
            summary.add(rewrite)
        _warn(summary.warning if warn else None)
        return [composed[index] for index in sorted(composed)]

    def profile(self, text: str | Iterable[str], *, parse: bool = True) -> Profile:
        """The text's rates beside those of the known styles."""
        return self.profile_passages(_passages(text, lines=False), parse=parse)

    def profile_passages(self, passages: Iterable[Passage], *, parse: bool = True) -> Profile:
        """`profile` for opened documents."""
        from fairseq_styleeq.profile.comparing import make_profile

        english = (sentence for sentence in count_passages(passages) if not is_foreign(sentence.text))
        return make_profile(english, self.styles, self._parsed if parse else list)

    def outliers(self, text: str | Iterable[str], *, to: str, number: int = 10) -> list[Outlier]:
        """The `number` sentences that sound least like the style `to`, worst first, with their rewrites."""
        from fairseq_styleeq.profile.outliers import Manuscript

        return self.outliers_in([Manuscript(None, _passages(text, lines=False))], to=to, number=number)

    def outliers_in(self, manuscripts: Iterable[Manuscript], *, to: str, number: int = 10) -> list[Outlier]:
        """`outliers` for opened documents, taken together."""
        from fairseq_styleeq.profile.outliers import find_outliers

        return find_outliers(manuscripts, self.catalogue, style=to, number=number)

    @cached_property
    def _annotator(self) -> Annotator | None:
        from fairseq_styleeq.controls.annotators import find_annotator

        return find_annotator()

    def _parsed(self, sentences: Sequence[Counted]) -> list[Counted]:
        with self._parser_lock:
            return with_parse_counts(sentences, self._annotator) if self._annotator else list(sentences)


def transfer(text: str, *, lines: bool = False, **options: Any) -> str:
    """`text` rewritten by the shipped models, as by `Rewriter.transfer`."""
    result = _shipped().transfer(text, lines=lines, warn=False, **options)
    _warn(result.warning)
    return result.text


@cache
def _shipped() -> Rewriter:
    return Rewriter()


def _passages(text: str | Iterable[str], *, lines: bool) -> Iterator[Passage]:
    if isinstance(text, bytes | os.PathLike):
        raise TypeError(f"text must be a str or an open text file, not {type(text).__name__}")
    pieces = [text] if isinstance(text, str) else text
    return read_lines(pieces) if lines else read_passages(pieces)


def _warn(warning: str | None) -> None:
    if warning:
        warnings.warn(warning, StyleEQWarning, stacklevel=3)


def _warn_at_end(parts: Iterator[Transfer]) -> Iterator[Transfer]:
    warning = None
    for part in parts:
        warning = part.warning
        yield part
    _warn(warning)
