"""Turns what the Python API gives into the JSON API's answers."""

from dataclasses import asdict
from pathlib import Path

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import CONTROLS, LISTED
from fairseq_styleeq.documents.units import Sentence
from fairseq_styleeq.engines.records import Rewrite, Style
from fairseq_styleeq.text.tokens import tokenize, words
from fairseq_styleeq.web.places import Place
from fairseq_styleeq.web.schema import (
    CatalogueAnswer,
    ControlEntry,
    CountedWord,
    Record,
    SentenceAnswer,
    StyleEntry,
    WordCounts,
)
from fairseq_styleeq.web.spans import find_spans


def catalogue_answer(rewriter: Rewriter, model: Path | None) -> CatalogueAnswer:
    """The styles of `rewriter`, which was given the bundle `model`, and the controls."""
    return CatalogueAnswer(
        styles=[_style_entry(rewriter, style, model) for style in rewriter.styles.values()],
        controls=[ControlEntry(**asdict(control), needs_parser=bool(control.label)) for control in CONTROLS],
    )


def sentence_answer(sentence: Sentence, place: Place) -> SentenceAnswer:
    """The rewritten sentence at `place`, with all that the page needs to show and change it."""
    rewrite, edits, others = sentence.rewrite, sentence.edits, sentence.alternative_edits
    choices = sentence.choice_edits
    return SentenceAnswer(
        **rewrite.to_json(),
        start=sentence.start,
        end=sentence.end,
        replacement=sentence.replacement,
        stayed=sentence.stayed,
        before=_word_counts(rewrite.source, place.raw),
        after=_word_counts(rewrite.output, sentence.replacement),
        spans=find_spans(place, edits, choices=choices, rivals=() if choices else others),
        alternative_spans=[find_spans(place, other, rivals=[edits, *others]) for other in others],
    )


def composed_answer(rewrite: Rewrite) -> Record:
    """One composed sentence."""
    return Record(**rewrite.to_json(), after=_word_counts(rewrite.output, rewrite.output))


def find_marks(text: str) -> list[CountedWord]:
    """The words of `text` that are on a control's list."""
    listed = (token for token in tokenize(text) if token.norm in LISTED)
    return [CountedWord(start=token.start, end=token.end, control=LISTED[token.norm]) for token in listed]


def _style_entry(rewriter: Rewriter, style: Style, model: Path | None) -> StyleEntry:
    modes = rewriter.catalogue.modes(style.name)
    bundles = {mode: rewriter.catalogue.find(style.name, mode=mode)[1] for mode in modes}
    strengths = {mode: bundles[mode].manifest.get("settings", {}).get("strength", 1.0) for mode in modes}
    return StyleEntry(
        **asdict(style),
        modes=modes,
        composes=bool(rewriter.catalogue.bundles(style.name, request="compose")),
        own=bundles[modes[0]].directory == model,
        strength=strengths[modes[0]],
        strengths=strengths,
    )


def _word_counts(plain: str, raw: str) -> WordCounts:
    norms = words(plain)
    return WordCounts(tokens=len(norms), counts=count_words(norms), marks=find_marks(raw))
