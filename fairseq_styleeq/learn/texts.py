"""Teaching a `styleeq_slot` bundle a style from plain texts.

A style owns a vector in each network and a row of the prior over wordings. The row is estimated from counts,
and fairseq-train fits the vectors in a model rebuilt from the bundle. Nothing else moves, so the styles known
before write exactly what they wrote.
"""

import json
import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import numpy as np
import torch

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.rates import describe_rates
from fairseq_styleeq.controls.siblings import shape_of
from fairseq_styleeq.controls.tags import TAGS, tag_ids
from fairseq_styleeq.controls.wordlists import WORD_CONTROLS
from fairseq_styleeq.corpora.binarize import binarize
from fairseq_styleeq.corpora.literary import Lengths, seeded_hash, select_sentences
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.corpora.splits import Corpus, write_splits
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.engines.slot.wording_scores import WordingScores, score_wordings
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.export.checkpoints import read_checkpoint
from fairseq_styleeq.export.graph import read_weights
from fairseq_styleeq.export.slot import model_name, sibling_tables, write_graphs
from fairseq_styleeq.export.writing import check_destination, write_bundle
from fairseq_styleeq.learn.finetuning import check_request, finetune
from fairseq_styleeq.learn.text_report import TextsReport, in_batches, report_on
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.tasks.styleeq import StyleEQTask
from fairseq_styleeq.tasks.styleeq.config import StyleEQConfig
from fairseq_styleeq.text.books import read_paragraphs
from fairseq_styleeq.text.readers import SUFFIXES

FEWEST_SENTENCES = 30
ADVISED_WORDS = 20_000

_LENGTHS = Lengths(2, 40)
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1000
_BATCH_TOKENS = 2000
_EPOCHS, _FEWEST_UPDATES, _MOST_UPDATES = 1, 20, 200
#: A wording's prior moves as if it had been seen, and expected, this many more times.
_SMOOTHING = 1.5
_PRIOR_ROUNDS = 2
_VECTORS = ("filler.styles.weight", "chooser.styles.weight")

PathLike = str | os.PathLike[str]


def learn_texts(
    name: str,
    paths: Sequence[PathLike],
    out: PathLike,
    *,
    model: PathLike | None = None,
    updates: int | None = None,
    seed: int = 1,
) -> TextsReport:
    """Write to `out` the bundle `model` (by default the literary one) with the style of these texts."""
    name, base = (
        name.lower(),
        Bundle.open(model) if model else Catalogue().find(None, request="learn-texts")[1],
    )
    if "learn-texts" not in base.manifest["requests"]:
        raise StyleEQError(f"{base.directory} cannot learn from texts; give --pairs, or another bundle")
    check_request(name, base, updates)
    check_destination(Path(out))
    training, held_out = _read_sentences(paths, seed)

    known = SlotGraphs(base)
    scores = [score_wordings(known, batch) for batch in in_batches(training)]
    tags = [each for batch in scores for each in batch.tags]
    rows = [_row(source, its_tags, name) for source, its_tags in zip(training, tags, strict=True)]
    weights = {model_name(key): weight for key, weight in read_weights(base).items()}
    weights["chooser.prior"] = weights["chooser.prior"].reshape(len(known.styles), -1)
    prior = _fit_prior(scores, weights["chooser.prior"], base.manifest["base_styles"])
    tokens = sum(len(source.tokens) for source in training)
    updates = updates or min(max(_EPOCHS * tokens // _BATCH_TOKENS, _FEWEST_UPDATES), _MOST_UPDATES)
    vectors = _fit_vectors(base, known, weights, prior, rows, updates=updates, seed=seed)
    for key, row in (vectors | {"chooser.prior": prior}).items():
        weights[key] = np.insert(weights[key], len(known.styles), row, axis=0)

    shapes = np.stack([shape_of(tag_ids(each)) for each in tags])
    counts = {
        control.name: np.array([row["counts"][control.name] for row in rows]) for control in WORD_CONTROLS
    }
    style = {"name": name, "description": "learned from texts", **describe_rates(counts, shapes[:, 0])}
    manifest: dict[str, Any] = base.manifest | {
        "styles": [*base.manifest["styles"], style],
        "learned": base.manifest.get("learned", {})
        | {name: {"sentences": len(rows), "updates": updates, "seed": seed}},
    }
    files = {
        **{file: base.read(file) for file in base.files},
        **write_graphs(weights, manifest["sizes"], manifest["input_ranges"], quantize=manifest["quantized"]),
        "siblings.npz": base.arrays("siblings")
        | sibling_tables(name, shapes, count_rows(row["counts"] for row in rows)),
    }
    return report_on(write_bundle(out, manifest, files), name, trained=len(rows), held_out=held_out)


def _read_sentences(paths: Sequence[PathLike], seed: int) -> tuple[list[Source], list[Source]]:
    """The distinct sentences to train on, in their order, and those held out."""
    paragraphs = (paragraph for path in _files(paths) for paragraph in read_paragraphs(path))
    sentences = list(dict.fromkeys(select_sentences(paragraphs, _LENGTHS)))
    if len(sentences) < FEWEST_SENTENCES:
        raise StyleEQError(
            f"the texts have {len(sentences)} usable sentences; give at least {FEWEST_SENTENCES}, "
            f"and better {ADVISED_WORDS:,} words or more of English prose"
        )
    if (words := sum(len(sentence.split()) for sentence in sentences)) < ADVISED_WORDS:
        advice = (
            f"the texts have only {words:,} words, so the style will be faint; give {ADVISED_WORDS:,} or more"
        )
        warnings.warn(advice, StyleEQWarning, stacklevel=3)
    shuffled = sorted(sentences, key=lambda sentence: seeded_hash(seed, sentence))
    held = dict.fromkeys(shuffled[: min(round(_HELD_OUT_SHARE * len(sentences)), _MOST_HELD_OUT)])
    return [Source.read(text) for text in sentences if text not in held], [Source.read(text) for text in held]


def _files(paths: Sequence[PathLike]) -> Iterator[Path]:
    for path in map(Path, paths):
        if path.is_dir():
            yield from sorted(file for file in path.rglob("[!.~]*") if file.suffix.lower() in SUFFIXES)
        else:
            yield path


def _row(source: Source, tags: list[str], style: str) -> Row:
    """The bundle's own tagger stands in for an annotator, so there are no lemmas and no parse counts."""
    blank = [""] * len(tags)
    return Row(
        text=source.text or "",
        style=style,
        author=style,
        book=style,
        tokens=[token.text for token in source.tokens],
        tags=tags,
        coarse_tags=blank,
        lemmas=blank,
        counts=count_words(source.norms),
    )


def _fit_prior(scores: Sequence[WordingScores], priors: Floats, base_styles: int) -> Floats:
    """Start from the styles' mean, and scale each wording by how often it was chosen over expected."""
    prior: Floats = priors[:base_styles].mean(axis=0)
    start = prior.copy()
    chosen = sum(np.bincount(batch.ids[batch.is_current], minlength=len(prior)) for batch in scores)
    for _ in range(_PRIOR_ROUNDS):
        expected = _SMOOTHING * np.exp(prior - start)
        for batch in scores:
            logits = batch.fits[:, :base_styles].mean(axis=1) + prior[batch.ids]
            expected = expected + np.bincount(batch.ids, np.exp(batch.likelihoods(logits)), len(prior))
        prior += np.log((chosen + _SMOOTHING) / expected)
    return prior


def _fit_vectors(
    base: Bundle,
    known: SlotGraphs,
    weights: dict[str, Floats],
    prior: Floats,
    rows: Sequence[Row],
    **options: Any,
) -> dict[str, Floats]:
    """Train a model whose one style is the new one. It starts as the mean of the others."""
    count = len(known.styles)
    start = weights | {"chooser.prior": prior[None]}
    for key in _VECTORS:  # the gap filler has one more row, for no style
        start[key] = np.vstack(
            [weights[key][: base.manifest["base_styles"]].mean(axis=0), weights[key][count:]]
        )
    # Bundles leave out the tagger that only helps the gap filler to learn. All zeros, it has no say.
    start["filler.tagger.weight"] = np.zeros(
        (len(TAGS), weights["filler.word_after.weight"].shape[1]), np.float32
    )
    start["filler.tagger.bias"] = np.zeros(len(TAGS), np.float32)
    with tempfile.TemporaryDirectory() as scratch:
        data = _binarize(Path(scratch), rows, known)
        record = StyleEQTask.setup_task(
            StyleEQConfig(data=str(data), vocabulary_size=len(known.vocabulary.words))
        ).state_dict()
        checkpoint = {
            "model": {key: torch.from_numpy(weight) for key, weight in start.items()},
            "task_state": record | {"inventory": json.dumps(known.inventory.to_json())},
        }
        path = finetune(
            data,
            checkpoint,
            task="styleeq",
            arch="styleeq_slot",
            only_styles=True,
            valid_subset="train",
            dropout=0,
            lr=0.02,
            max_tokens=_BATCH_TOKENS,
            **base.manifest["sizes"],
            **options,
        )
        trained = read_checkpoint(path)["model"]
    return {key: trained[key][0].numpy() for key in _VECTORS}


def _binarize(folder: Path, rows: Sequence[Row], known: SlotGraphs) -> Path:
    """A data set with the bundle's words."""
    sentences = (("train", row, list(Source.read(row["text"]).norms)) for row in rows)
    write_splits(folder, sentences, styles=[rows[0]["style"]], annotator="the bundle's tagger")
    data, dictionary = folder / "bin", folder / "dict.txt"
    replace(Corpus.load(data), common=sorted(known.vocabulary.common)).save(data)
    dictionary.write_text("".join(f"{word} 1\n" for word in known.vocabulary.words[4:]), encoding="utf-8")
    binarize(folder, dictionary=dictionary, quiet=True)
    return data
