"""The tables of Carlson et al. (2018), section 5.2, with rows for further systems."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fairseq_styleeq.corpora.bible import aligned_rows, read_versions
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation import bootstrap
from fairseq_styleeq.evaluation.bible_sets import (
    Pairing,
    find_outputs,
    read_outputs,
    read_pairs,
    read_published,
)
from fairseq_styleeq.evaluation.metrics import BLEU, PINC
from fairseq_styleeq.evaluation.report import Cell, HeatMap, Table
from fairseq_styleeq.evaluation.scores import COPY, Outputs, Scorer, ngram_figures

MODEL = "styleeq"

Translate = Callable[[Sequence[str], str], list[str]]
"""Rewrites lines in the style named, one output for each."""


@dataclass(frozen=True)
class ScoringSet:
    """The verses of one pairing, and the outputs that exist for them before anything is decoded."""

    pairing: Pairing
    sources: Sequence[str]
    references: Sequence[str]
    baselines: Outputs
    systems: Outputs = field(default_factory=dict)


def load_sets(
    data: Path,
    pairings: Sequence[Pairing],
    *,
    split: str = "test",
    systems: Mapping[str, Path] | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> list[ScoringSet]:
    """Read and check every file, so that a bad one is found before the slow work starts.

    `systems` names folders of outputs. A system has a row for each pairing that it has a file for.
    """
    systems = systems or {}
    for name, folder in systems.items():
        if not any(find_outputs(folder, pairing) for pairing in pairings):
            names = ", ".join(pairing.file_name for pairing in pairings)
            raise StyleEQError(f"{folder} has no outputs of {name}; put at least one of {names} there")

    sets = []
    for pairing in pairings:
        sources, references = read_pairs(data, pairing, split)
        rows = _sample(len(sources), sample, seed)
        published = _best_published(data, pairing) if split == "test" else {}
        others = {name: path for name, folder in systems.items() if (path := find_outputs(folder, pairing))}
        if taken := others.keys() & {COPY, MODEL, *published}:
            raise StyleEQError(f"there is a row called {min(taken)!r} already; give the system another name")
        chosen = [sources[row] for row in rows]
        baselines = {COPY: chosen, **_read_rows(published, len(sources), rows)}
        outputs = _read_rows(others, len(sources), rows)
        sets.append(ScoringSet(pairing, chosen, [references[row] for row in rows], baselines, outputs))
    return sets


def score_set(
    verses: ScoringSet,
    outputs: Sequence[str] | None,
    *,
    name: str = MODEL,
    resamples: int = bootstrap.RESAMPLES,
    seed: int = 0,
) -> Table:
    """Score the baselines, the other systems and, if there are any, the model's `outputs`."""
    systems = {**verses.systems, name: outputs} if outputs else verses.systems
    figures = {
        system: ngram_figures(lines, [verses.references], verses.sources)
        for system, lines in {**verses.baselines, **systems}.items()
    }
    scorer = Scorer(resamples=resamples, seed=seed)
    return scorer.table(verses.pairing.title, figures, lead=BLEU.name, baselines=list(verses.baselines))


def load_grid(data: Path, *, split: str = "test", sample: int | None = None, seed: int = 0) -> Outputs:
    """Return each version's text of the verses that all versions have."""
    versions = read_versions(data)
    rows = aligned_rows(versions, "valid" if split == "dev" else split)
    shared = [row for row in rows if len(row) == len(versions)]
    if not shared:
        raise StyleEQError(f"the versions in {data} share no verse of the {split} books; leave out the grid")
    chosen = [shared[row] for row in _sample(len(shared), sample, seed)]
    return {name.upper(): [row[name] for row in chosen] for name in versions}


def score_grid(texts: Outputs, translate: Translate | None, *, name: str = MODEL) -> list[HeatMap]:
    """Score every direction between the versions in `texts`.

    The diagonal asks for the version that a verse is in already, so it shows needless edits.
    """
    names = list(texts)

    def heat_map(title: str, score: Callable[[str, str], float]) -> HeatMap:
        values = [[score(source, target) for target in names] for source in names]
        return HeatMap(
            title, names, names, values, corner="from / to", digits=1, sample_size=len(texts[names[0]])
        )

    copy = {(a, b): BLEU.corpus_score(texts[a], texts[b]) for a in names for b in names}
    copying = heat_map("BLEU of copying the source", lambda a, b: copy[a, b])
    if not translate:
        return [copying]
    outputs = {(a, b): translate(texts[a], b.lower()) for a, b in copy}
    bleu = {(a, b): BLEU.corpus_score(outputs[a, b], texts[b]) for a, b in copy}
    return [
        heat_map(f"BLEU of {name}", lambda a, b: bleu[a, b]),
        copying,
        heat_map(f"BLEU gain of {name} over copying", lambda a, b: bleu[a, b] - copy[a, b]),
        heat_map(f"PINC of {name}", lambda a, b: PINC.corpus_score(outputs[a, b], texts[a])),
    ]


def reproduce_published(data: Path) -> Table:
    """Score each of the paper's output files, beside the figures that `Results.csv` has for it."""
    rows: list[list[Cell]] = []
    for result in read_published(data):
        sources, references = read_pairs(data, result.tested_on, "test")
        outputs = read_outputs(result.path, len(sources))
        bleu, pinc = BLEU.corpus_score(outputs, references), PINC.corpus_score(outputs, sources)
        same = "yes" if (round(bleu, 2), round(pinc, 2)) == (result.bleu, result.pinc) else "no"
        rows.append(
            [result.tested_on.title, result.name, len(outputs), bleu, result.bleu, pinc, result.pinc, same]
        )
    columns = ["Test set", "System", "Verses", "BLEU", "Published BLEU", "PINC", "Published PINC", "Same"]
    agreeing = sum(row[-1] == "yes" for row in rows)
    return Table("Results.csv", columns, rows, note=f"{agreeing} of {len(rows)} rows agree to two decimals.")


def _best_published(data: Path, pairing: Pairing) -> dict[str, Path]:
    """Return the outputs of the best Moses and the best Seq2Seq, chosen by test BLEU as the paper does."""
    results = [result for result in read_published(data) if result.tested_on == pairing]
    best = {result.model: result for result in sorted(results, key=lambda result: result.bleu)}
    return {best[model].name: best[model].path for model in sorted(best)}


def _read_rows(files: Mapping[str, Path], expected: int, rows: Sequence[int]) -> Outputs:
    outputs = {name: read_outputs(path, expected) for name, path in files.items()}
    return {name: [lines[row] for row in rows] for name, lines in outputs.items()}


def _sample(total: int, size: int | None, seed: int) -> list[int]:
    """Return `size` rows in order. A larger sample holds every smaller one, so cached outputs are reused."""
    return sorted(random.Random(seed).sample(range(total), total)[:size])
