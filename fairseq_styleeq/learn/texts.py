"""Teaching a `styleeq_slot` bundle a style from plain texts.

A style owns a vector in each network and a row of the prior over wordings. The row is estimated from counts,
and fairseq-train fits the vectors in a model rebuilt from the bundle. Nothing else moves, so the styles known
before write exactly what they wrote.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import numpy as np
import torch

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.rates import describe_rates
from fairseq_styleeq.controls.siblings import shape_of
from fairseq_styleeq.controls.tags import TAGS, tag_ids
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.corpora.binarize import binarize
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.corpora.splits import Corpus, write_splits
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.engines.slot.wording_scores import WordingScores, score_wordings
from fairseq_styleeq.export.checkpoints import read_checkpoint
from fairseq_styleeq.export.slot import sibling_tables, write_graphs
from fairseq_styleeq.export.writing import write_bundle
from fairseq_styleeq.learn.finetuning import PathLike, check_request, find_base, finetune, scratch_folder
from fairseq_styleeq.learn.reading import read_sentences
from fairseq_styleeq.learn.text_report import SCORED_AT_ONCE, TextsReport, report_on
from fairseq_styleeq.models.graph_weights import read_weights
from fairseq_styleeq.models.slot_networks import model_name
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.tasks.styleeq import StyleEQTask
from fairseq_styleeq.tasks.styleeq.config import StyleEQConfig

_BATCH_TOKENS = 2000
_EPOCHS, _FEWEST_UPDATES, _MOST_UPDATES = 1, 20, 200
#: A wording's prior moves as if it had been seen, and expected, this many more times.
_SMOOTHING = 1.5
_PRIOR_ROUNDS = 2
_VECTORS = ("filler.styles.weight", "chooser.styles.weight")


def learn_texts(
    name: str,
    paths: Sequence[PathLike],
    out: PathLike,
    *,
    model: PathLike | None = None,
    updates: int | None = None,
    seed: int = 1,
) -> TextsReport:
    """Add the style of these texts to the bundle in `out`, which starts as `model` or the literary one."""
    name = name.lower()
    fields = ("base_styles", "controls", "input_ranges", "quantized", "sizes")
    base = find_base(name, request="learn-texts", fields=fields, out=out, model=model)
    check_request(name, base, updates)
    training, held_out = ([Source.read(text) for text in texts] for texts in read_sentences(paths, seed))

    known = SlotGraphs(base)
    scores = [score_wordings(known, batch) for batch in batched(training, SCORED_AT_ONCE)]
    tags = [each for batch in scores for each in batch.tags]
    rows = [
        _row(source, its_tags, name, known.controls) for source, its_tags in zip(training, tags, strict=True)
    ]
    weights = {model_name(key): weight for key, weight in read_weights(base).items()}
    weights["chooser.prior"] = weights["chooser.prior"].reshape(len(known.styles), -1)
    prior = _fit_prior(scores, weights["chooser.prior"], base.manifest["base_styles"])
    tokens = sum(len(source.tokens) for source in training)
    updates = updates or min(max(_EPOCHS * tokens // _BATCH_TOKENS, _FEWEST_UPDATES), _MOST_UPDATES)
    vectors = _fit_vectors(base, known, weights, prior, rows, updates=updates, seed=seed)
    for key, row in (vectors | {"chooser.prior": prior}).items():
        weights[key] = np.insert(weights[key], len(known.styles), row, axis=0)

    shapes = np.stack([shape_of(tag_ids(each)) for each in tags])
    counts = {control: np.array([row["counts"][control] for row in rows]) for control in rows[0]["counts"]}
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
        | sibling_tables(name, shapes, count_rows([row["counts"] for row in rows], known.controls)),
    }
    return report_on(write_bundle(out, manifest, files), name, trained=len(rows), held_out=held_out)


def _row(source: Source, tags: list[str], style: str, controls: ControlSet) -> Row:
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
        counts=count_words(source.norms, controls),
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
    with scratch_folder() as scratch:
        data = _binarize(scratch, rows, known)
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
    write_splits(
        folder, sentences, styles=[rows[0]["style"]], annotator="the bundle's tagger", controls=known.controls
    )
    data, dictionary = folder / "bin", folder / "dict.txt"
    replace(Corpus.load(data), common=sorted(known.vocabulary.common)).save(data)
    dictionary.write_text("".join(f"{word} 1\n" for word in known.vocabulary.words[4:]), encoding="utf-8")
    binarize(folder, dictionary=dictionary, quiet=True)
    return data
