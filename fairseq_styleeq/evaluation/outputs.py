"""Any system's outputs: against references, by the judges of style, meaning and fluency, or both."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fairseq_styleeq.evaluation import sari
from fairseq_styleeq.evaluation.metrics import BLEU, PINC
from fairseq_styleeq.evaluation.report import Report
from fairseq_styleeq.evaluation.scores import (
    COPY,
    Figures,
    Measured,
    Outputs,
    Scorer,
    ngram_figures,
    signatures,
)

if TYPE_CHECKING:
    from fairseq_styleeq.evaluation.literary.judges import Judges


@dataclass(frozen=True, kw_only=True)
class OutputFiles:
    """The lines of files that match row for row, by the names of the files."""

    systems: Outputs
    baselines: Outputs
    references: Outputs
    sources: Sequence[str] | None


def score_files(
    files: OutputFiles, scorer: Scorer, *, style: str = "", judges: Judges | None = None
) -> Report:
    """With `judges` of the target `style`, their table; with references, theirs; and tests between files."""
    baselines = {**({COPY: files.sources} if files.sources else {}), **files.baselines}
    everyone = {**baselines, **files.systems}
    report = Report("Scores")
    figures: dict[str, Figures] = {name: {} for name in everyone}

    def add_table(title: str, new: dict[str, Figures], lead: str, note: str = "") -> None:
        report.sections.append(scorer.table(title, new, lead=lead, baselines=list(baselines), note=note))
        for name, own in new.items():
            figures[name] |= own

    if judges and files.sources:
        from fairseq_styleeq.evaluation.literary.quality import JOINT, NOTE

        judged = {name: _judged(lines, files.sources, style, judges) for name, lines in everyone.items()}
        add_table(f"Style, meaning and fluency, to {style}", judged, JOINT, NOTE)
        report.settings |= judges.signatures()
    if references := list(files.references.values()):
        matched = {name: _matched(lines, references, files.sources) for name, lines in everyone.items()}
        add_table(f"Against {', '.join(files.references)}", matched, BLEU.name)
        report.settings |= signatures(len(references))
        if files.sources:
            report.settings[sari.NAME] = sari.signature(len(references))
    if len(names := [*files.baselines, *files.systems]) > 1:
        report.sections.append(scorer.paired_table({name: figures[name] for name in names}))
    report.settings |= {"resamples": scorer.resamples, "seed": scorer.seed}
    return report


def _matched(
    outputs: Sequence[str], references: Sequence[Sequence[str]], sources: Sequence[str] | None
) -> Figures:
    figures = ngram_figures(outputs, references)
    if sources:
        figures[PINC.name] = Measured(PINC.statistics(outputs, sources), PINC.score)
        figures[sari.NAME] = Measured(sari.statistics(outputs, sources, references), sari.score)
    return figures


def _judged(outputs: Sequence[str], sources: Sequence[str], style: str, judges: Judges) -> Figures:
    """Spacing is no change, and a line that is blank in the source is no segment."""
    from fairseq_styleeq.evaluation.literary.quality import RATIO, verdicts

    rows = [row for row, source in enumerate(sources) if source.strip()]
    sources, outputs = ([" ".join(lines[row].split()) for row in rows] for lines in (sources, outputs))
    shares, log_ratios = verdicts(sources, outputs, [style] * len(rows), judges)
    return {
        **{name: Measured(np.array(values, dtype=np.float64)) for name, values in shares.items()},
        RATIO: Measured(np.array(log_ratios), lambda total: math.exp(total[0] / len(rows))),
    }
