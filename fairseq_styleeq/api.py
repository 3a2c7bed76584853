"""The Python API. docs/python.md shows it at work."""

from __future__ import annotations

import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, TypedDict, cast

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.documents.counted import Counted, count_passages, with_parse_counts
from fairseq_styleeq.documents.language import is_foreign
from fairseq_styleeq.documents.outlines import check_outline
from fairseq_styleeq.documents.rewriting import BATCH_SENTENCES, Summary, Transfer, rewrite_passages
from fairseq_styleeq.engines.catalogue import LITERARY_ARCHITECTURE, Catalogue
from fairseq_styleeq.engines.records import Engine, Outline, Request, Rewrite, Style
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages
from fairseq_styleeq.text.passages import Passage

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from fairseq_styleeq.controls.annotators import Annotator
    from fairseq_styleeq.engines.bundle import Bundle
    from fairseq_styleeq.engines.slot import SlotEngine
    from fairseq_styleeq.profile.comparing import Profile


class Options(TypedDict, total=False):
    """How to rewrite. These are the options of `styleeq transfer`; `Request` has their defaults."""

    to: str | None
    mode: str
    strength: float | None
    counts: Mapping[str, int | str] | None
    keep: str | Iterable[str]
    keep_words: str | Iterable[str]
    n_best: int
    seed: int
    siblings: int
    choices: bool


class Rewriter:
    """Rewrites, counts and profiles text, with the shipped styles and those of the bundle at `model`.

    Models load on first use. One rewriter may serve several threads.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._catalogue = Catalogue(model)
        self._parser_lock = threading.Lock()

    @property
    def styles(self) -> dict[str, Style]:
        """The known styles by name."""
        return self._catalogue.styles

    def bundle(self, style: str | None = None) -> Bundle:
        """The bundle that writes `style`."""
        return self._catalogue.find(style)[1]

    def engine(self, style: str | None = None) -> Engine:
        """The engine that writes `style`, for callers who have plain sentences and no document."""
        return self._catalogue.engine(self.bundle(style))

    def transfer(
        self, text: str, *, lines: bool = False, warn: bool = True, **options: Unpack[Options]
    ) -> Transfer:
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
        **options: Unpack[Options],
    ) -> Iterator[Transfer]:
        """`transfer` in parts of at most `batch_size` sentences. `text` may be an open file."""
        parts = self.transfer_passages(_passages(text, lines=lines), batch_size=batch_size, **options)
        return _warn_at_end(parts) if warn else parts

    def transfer_passages(
        self, passages: Iterable[Passage], *, batch_size: int = BATCH_SENTENCES, **options: Unpack[Options]
    ) -> Iterator[Transfer]:
        """`stream`, without its warning, for a document that `text.readers.open_document` has opened."""
        request = _request(options)
        style, bundle = self._catalogue.find(request.style)
        return rewrite_passages(
            passages,
            lambda: self._catalogue.engine(bundle),
            replace(request, style=style),
            batch_size=batch_size,
        )

    def controls(self, text: str, *, lines: bool = False, parse: bool = True) -> list[Counted]:
        """Each sentence's content and counts. Parse counts need `parse` and an installed parser."""
        return list(self.count_passages(_passages(text, lines=lines), parse=parse))

    def count_passages(self, passages: Iterable[Passage], *, parse: bool = True) -> Iterator[Counted]:
        """`controls` as a stream, for an opened document."""
        sentences = count_passages(passages)
        while batch := list(islice(sentences, BATCH_SENTENCES)):
            yield from self._parsed(batch) if parse else batch

    def compose(
        self, outlines: Iterable[Outline | Counted | Mapping[str, Any]], *, warn: bool = True
    ) -> list[Rewrite]:
        """A sentence from each outline: its `content` words in order, any `counts`, and perhaps a `style`."""
        groups: defaultdict[Bundle, dict[int, Outline]] = defaultdict(dict)
        composed: dict[int, Rewrite] = {}
        for index, given in enumerate(outlines):
            outline = check_outline(given if isinstance(given, Mapping) else vars(given))
            style, bundle = self._catalogue.find(outline.style)
            if bundle.manifest["architecture"] != LITERARY_ARCHITECTURE:
                raise StyleEQError(
                    f"the style {style} cannot compose from content words; choose a literary style"
                )
            if outline.content:
                groups[bundle][index] = replace(outline, style=style)
            else:  # A blank line from `controls --lines` stays one.
                unmet = tuple(name for name, count in outline.counts.items() if count)
                composed[index] = Rewrite("", "", style, outline.counts, count_words(()), unmet)
        for bundle, group in groups.items():
            engine = cast("SlotEngine", self._catalogue.engine(bundle))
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

    @cached_property
    def _annotator(self) -> Annotator | None:
        from fairseq_styleeq.controls.annotators import find_annotator

        return find_annotator()

    def _parsed(self, sentences: Sequence[Counted]) -> list[Counted]:
        with self._parser_lock:
            return with_parse_counts(sentences, self._annotator) if self._annotator else list(sentences)


def transfer(text: str, *, lines: bool = False, **options: Unpack[Options]) -> str:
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


def _request(options: Options) -> Request:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}; choose from: {', '.join(Options.__annotations__)}")
    fields: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    keep, terms = fields.pop("keep", ()), fields.pop("keep_words", ())
    kinds = (keep if isinstance(keep, str) else ",".join(keep)).lower().replace(",", " ").split()
    request = Request(
        style=fields.pop("to", None),
        keep=frozenset(kinds),
        keep_words=tuple(term for term in ([terms] if isinstance(terms, str) else terms) if term.strip()),
        **fields,
    )
    if request.style is None and not request.counts:
        raise StyleEQError("nothing is asked for; give a style with --to, or counts with --set")
    if request.siblings and request.mode != "free":
        raise StyleEQError("siblings are for free mode only; add --mode free")
    return request


def _warn(warning: str | None) -> None:
    if warning:
        warnings.warn(warning, StyleEQWarning, stacklevel=3)


def _warn_at_end(parts: Iterator[Transfer]) -> Iterator[Transfer]:
    warning = None
    for part in parts:
        warning = part.warning
        yield part
    _warn(warning)
