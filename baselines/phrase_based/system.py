"""The steps for one pair of versions: align, estimate, extract, tune and translate."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from baselines.phrase_based import language_model
from baselines.phrase_based.alignment import Links, align, format_links, parse_links
from baselines.phrase_based.decoder import BEAM, FEATURES, Decoder
from baselines.phrase_based.phrases import build_table
from baselines.phrase_based.tokens import Words, detokenize, tokenize
from baselines.phrase_based.tuning import ROUNDS, tune
from fairseq_styleeq.evaluation.lines import read_lines, write_lines
from fairseq_styleeq.files import replacing

logger = logging.getLogger(__name__)

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Result:
    outputs: list[str]
    weights: dict[str, float]
    tuning_bleu: float


def train_and_translate(
    training: Pairs,
    tuning: Pairs,
    inputs: Sequence[str],
    work: Path,
    *,
    rounds: int = ROUNDS,
    beam: int = BEAM,
) -> Result:
    """Translate `inputs`. The alignment and the language model are kept in `work` for later runs."""
    sources = [tokenize(source) for source, _ in training]
    targets = [tokenize(target) for _, target in training]
    tuning_sources = [tokenize(source) for source, _ in tuning]
    input_words = [tokenize(text) for text in inputs]

    work.mkdir(parents=True, exist_ok=True)
    model = _language_model(targets, work)
    alignments = _alignments(sources, targets, work)
    logger.info("extracting phrases")
    table = build_table(sources, targets, alignments, tuning_sources + input_words)
    make_decoder = partial(Decoder, table, model, beam=beam)
    weights, bleu = tune(make_decoder, tuning_sources, [reference for _, reference in tuning], rounds=rounds)
    logger.info("translating %d verses", len(inputs))
    decoder = make_decoder(weights)
    outputs = [detokenize(next(decoder.translate(words)).words) for words in input_words]
    return Result(outputs, dict(zip(FEATURES, weights.tolist(), strict=True)), bleu)


def _language_model(targets: Sequence[Words], work: Path) -> language_model.LanguageModel:
    verses = list(dict.fromkeys(targets))  # With several source versions, each target comes several times.
    path = work / f"{_digest(verses)}.arpa"
    if not path.exists():
        logger.info("estimating the language model from %d verses", len(verses))
        language_model.estimate(verses, path)
    return language_model.LanguageModel(path)


def _alignments(sources: Sequence[Words], targets: Sequence[Words], work: Path) -> list[Links]:
    path = work / f"{_digest([*sources, *targets])}.links"
    if not path.exists():
        logger.info("aligning %d pairs", len(sources))
        with replacing(path) as draft:
            write_lines(draft, map(format_links, align(sources, targets)))
    return [parse_links(line) for line in read_lines(path)]


def _digest(verses: Sequence[Words]) -> str:
    """Name a file after the text that it was made from, so that other text never finds it."""
    return hashlib.sha256("\n".join(map(" ".join, verses)).encode()).hexdigest()[:16]
