"""Teaching a ``styleeq_copy`` bundle a style from aligned pairs.

A checkpoint is rebuilt from the bundle, and ``fairseq-train`` fits the new style's vector and a small
adapter. The new bundle is the old one plus those, so the styles known before write exactly what they wrote.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import sacrebleu
import torch

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.corpora.pair_table import read_pairs
from fairseq_styleeq.corpora.parallel import CorpusInfo, write_corpus
from fairseq_styleeq.corpora.parallel_recipe import describe_style
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.copy.verses import LONGEST_VERSE
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.export.checkpoints import load_checkpoints
from fairseq_styleeq.export.copy import style_arrays
from fairseq_styleeq.export.writing import write_bundle
from fairseq_styleeq.learn.finetuning import PathLike, check_request, find_base, finetune, scratch_folder
from fairseq_styleeq.models.copy import CopyConfig, CopyModel
from fairseq_styleeq.models.copy_start import style_parameters
from fairseq_styleeq.models.start import bundle_weights
from fairseq_styleeq.search.vocabulary import SPECIALS, UNKNOWN, PieceVocabulary
from fairseq_styleeq.text.subwords import plain_words

FEWEST_PAIRS = 10
ADVISED_PAIRS = 500

_ADAPTER_DIM = 128
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 200
_BATCH_PAIRS = 32
_EPOCHS, _FEWEST_UPDATES, _MOST_UPDATES = 10, 100, 600
_SAMPLES = 5

Pair = tuple[str, str]


@dataclass(frozen=True)
class PairsReport:
    """How learning went. The scores are BLEU on the held-out pairs, which training never saw.

    `skipped` pairs were too long, or had characters that the model cannot write. `samples` are (source,
    output, target).
    """

    name: str
    trained: int
    held_out: int
    skipped: int
    source_bleu: float
    output_bleu: float
    samples: tuple[tuple[str, str, str], ...]

    def __str__(self) -> str:
        lines = [
            f"Learned {self.name} from {self.trained} pairs; skipped {self.skipped}.",
            f"BLEU on {self.held_out} held-out pairs: {self.output_bleu:.1f} "
            f"(unchanged sources: {self.source_bleu:.1f})",
        ]
        lines += [
            f"\n  source: {source}\n  output: {output}\n  target: {target}"
            for source, output, target in self.samples
        ]
        return "\n".join(lines)


def learn_pairs(
    name: str,
    path: PathLike,
    out: PathLike,
    *,
    model: PathLike | None = None,
    updates: int | None = None,
    seed: int = 1,
) -> PairsReport:
    """Add the style of the pairs in `path` to the bundle in `out`, which starts as `model` or the Bible's."""
    name = name.lower()
    base = find_base(name, request="learn-pairs", fields=("controls", "sizes"), out=out, model=model)
    check_request(name, base, updates)
    vocabulary = PieceVocabulary(**base.json("pieces"))
    pairs = read_pairs(Path(path), style=name)
    usable = [pair for pair in pairs if all(_fits(text, vocabulary) for text in pair)]
    if len(usable) < FEWEST_PAIRS:
        raise StyleEQError(
            f"{path} has {len(usable)} usable pairs; give at least {FEWEST_PAIRS}, of English sentences"
        )
    if unfit := len(pairs) - len(usable):
        summary = f"left out the pairs of {path} that are too long or hold unknown characters: {unfit:,}"
        warnings.warn(summary, StyleEQWarning, stacklevel=2)
    if len(usable) < ADVISED_PAIRS:
        advice = f"{path} has only {len(usable)} usable pairs; a style needs about {ADVISED_PAIRS} or more"
        warnings.warn(advice, StyleEQWarning, stacklevel=2)
    Random(seed).shuffle(usable)
    held = min(_MOST_HELD_OUT, round(_HELD_OUT_SHARE * len(usable)))
    held_out, training = usable[:held], usable[held:]
    updates = updates or min(max(_EPOCHS * len(training) // _BATCH_PAIRS, _FEWEST_UPDATES), _MOST_UPDATES)

    styles = [
        *base.manifest["styles"],
        describe_style(name, "learned from pairs", [target for _, target in training]),
    ]
    with scratch_folder() as scratch:
        info = CorpusInfo(
            layout="pairs",
            tokenizer="plain",
            styles=styles,
            merges=vocabulary.merges,
            words={},
            swap_words=[],
            controls=base.manifest["controls"],
        )
        data = _binarize(training, vocabulary, info, scratch)
        trained = _train(base, vocabulary, data, updates=updates, seed=seed)
    index = len(styles) - 1
    files = {file: base.read(file) for file in base.files} | {
        "styles.npz": base.arrays("styles") | style_arrays(trained, index),
        f"words{index}.json": sorted(
            {word for pair in training for text in pair for word in plain_words(text)}
        ),
    }
    learned = {
        **base.manifest.get("learned", {}),
        name: {"pairs": len(training), "updates": updates, "seed": seed},
    }
    bundle = write_bundle(out, base.manifest | {"styles": styles, "learned": learned}, files)

    sources, targets = (list(side) for side in zip(*held_out, strict=True))
    outputs = [rewrite.output for rewrite in Rewriter(bundle.directory).rewrite(sources, to=name)]
    bleu = sacrebleu.BLEU(tokenize="none", force=True)  # as in Carlson et al. (2018)
    scores = (bleu.corpus_score(texts, [targets]).score for texts in (sources, outputs))
    samples = tuple(zip(sources, outputs, targets, strict=True))[:_SAMPLES]
    return PairsReport(
        name, len(training), held, len(pairs) - len(usable), next(scores), next(scores), samples
    )


def _fits(text: str, vocabulary: PieceVocabulary) -> bool:
    pieces = vocabulary.lookup(vocabulary.subwords.encode(text))
    return len(pieces) <= LONGEST_VERSE and UNKNOWN not in pieces


def _binarize(pairs: Sequence[Pair], vocabulary: PieceVocabulary, info: CorpusInfo, out: Path) -> Path:
    direction = ("", info.names[-1])
    rows = [
        {
            style: " ".join(vocabulary.subwords.encode(text))
            for style, text in zip(direction, pair, strict=True)
        }
        for pair in pairs
    ]
    dictionary = dict.fromkeys(vocabulary.symbols[len(SPECIALS) :], 1)
    return write_corpus(out, {"train": rows}, info=info, dictionary=dictionary, directions=[direction])


def _rebuild_weights(base: Bundle, vocabulary: PieceVocabulary) -> dict[str, torch.Tensor]:
    """The bundle's model with one more style, which starts as the mean of the others."""
    styles = style_parameters(base)
    styles.append(torch.stack(styles).mean(0))
    model = CopyModel(CopyConfig(**base.manifest["sizes"], adapter_dim=_ADAPTER_DIM), vocabulary, len(styles))
    named = {f"styles.{index}": style for index, style in enumerate(styles)}
    return {**model.state_dict(), **bundle_weights(base), **named}


def _train(base: Bundle, vocabulary: PieceVocabulary, data: Path, *, updates: int, seed: int) -> CopyModel:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        weights = _rebuild_weights(base, vocabulary)
    checkpoint = finetune(
        data,
        {"model": weights},
        updates=updates,
        task="style_translation",
        arch="styleeq_copy",
        criterion="copy_loss",
        adapter_dim=_ADAPTER_DIM,
        swap_share=0.2,
        dropout=0.1,
        lr=0.01,
        batch_size=_BATCH_PAIRS,
        valid_subset="train",  # fairseq loads one even when it does not validate
        seed=seed,
        **base.manifest["sizes"],
    )
    trained: CopyModel = load_checkpoints([checkpoint]).model
    return trained
