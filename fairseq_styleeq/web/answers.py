"""Turns what the Python API gives into the JSON API's answers."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import CONTROLS, LISTED
from fairseq_styleeq.documents.units import Sentence
from fairseq_styleeq.engines.records import Rewrite, Style
from fairseq_styleeq.text.edits import find_edits
from fairseq_styleeq.text.formats.markdown import read_passages
from fairseq_styleeq.text.passages import View
from fairseq_styleeq.text.tokens import tokenize, words
from fairseq_styleeq.web.schema import (
    CatalogueAnswer,
    ControlEntry,
    Mark,
    Reading,
    Record,
    SentenceAnswer,
    StyleEntry,
)
from fairseq_styleeq.web.spans import align


def catalogue_answer(rewriter: Rewriter, model: Path | None) -> CatalogueAnswer:
    """The styles of `rewriter`, which was given the bundle `model`, and the controls."""
    return CatalogueAnswer(
        styles=[_style_entry(rewriter, style, model) for style in rewriter.styles.values()],
        controls=[ControlEntry(**asdict(control), needs_parser=bool(control.label)) for control in CONTROLS],
    )


def sentence_answer(sentence: Sentence, text: str) -> SentenceAnswer:
    """One rewritten sentence of `text`, with all that the page needs to show and change it."""
    rewrite, raw, replacement = sentence.rewrite, text[sentence.start : sentence.end], sentence.replacement
    variants = (
        rewrite.output[: choice.start] + wording + rewrite.output[choice.end :]
        for choice in rewrite.choices
        for wording in choice.wordings
    )
    others = sentence.alternatives
    choices = _in_markup(variants, rewrite.source, raw)
    return SentenceAnswer(
        **rewrite.to_json(),
        start=sentence.start,
        end=sentence.end,
        replacement=replacement,
        before=_reading(rewrite.source, raw),
        after=_reading(rewrite.output, replacement),
        spans=align(raw, replacement, choices=choices, rivals=() if choices else others),
        alternative_spans=[align(raw, other, rivals=[replacement, *others]) for other in others],
    )


def composed_answer(rewrite: Rewrite) -> Record:
    """One composed sentence."""
    return Record(**rewrite.to_json(), after=_reading(rewrite.output, rewrite.output))


def find_marks(text: str) -> list[Mark]:
    """The words of `text` that are on a control's list."""
    listed = (token for token in tokenize(text) if token.norm in LISTED)
    return [Mark(start=token.start, end=token.end, control=LISTED[token.norm]) for token in listed]


def _style_entry(rewriter: Rewriter, style: Style, model: Path | None) -> StyleEntry:
    _, bundle = rewriter.catalogue.find(style.name)
    return StyleEntry(
        **asdict(style),
        modes=rewriter.catalogue.modes(style.name),
        composes=bool(rewriter.catalogue.bundles(style.name, request="compose")),
        own=bundle.directory == model,
        strength=bundle.manifest.get("settings", {}).get("strength", 1.0),
    )


def _reading(plain: str, raw: str) -> Reading:
    norms = words(plain)
    return Reading(tokens=len(norms), counts=count_words(norms), marks=find_marks(raw))


def _in_markup(outputs: Iterable[str], source: str, raw: str) -> list[str]:
    """Rewrites of the plain `source` with the markup and line breaks that it has in `raw`.

    There are none if that markup cannot be read apart from the rest of its paragraph.
    """
    if raw == source:
        return list(outputs)
    view = next((View(passage) for passage in read_passages([raw]) if passage.prose), None)
    if view is None or view.passage.raw != raw or view.text != source:
        return []
    found = (
        find_edits(source, output, lambda edit: None if view.harms_markup(edit) else 0) for output in outputs
    )
    return [view.put_back((0, len(source)), edits) for edits in found if edits is not None]
