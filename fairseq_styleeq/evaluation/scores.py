"""Tables that score several systems' outputs for the same segments, and test their differences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_styleeq.evaluation import bootstrap
from fairseq_styleeq.evaluation.metrics import BLEU, CHRF, PINC, SACREBLEU
from fairseq_styleeq.evaluation.report import Cell, Table

COPY = "Copy the source"

Outputs = Mapping[str, Sequence[str]]


class Measured(NamedTuple):
    """A row of statistics for each segment, and how their sums give a score. By default it is their mean."""

    statistics: bootstrap.Floats
    score: bootstrap.Score | None = None


#: One system's figures by column. Those that are `Measured` get an interval, and can be tested.
Figures = dict[str, Measured | float | None]


@dataclass(frozen=True, kw_only=True)
class Scorer:
    """Turns systems' figures into tables, with the same resamples for each."""

    resamples: int = bootstrap.RESAMPLES
    seed: int = 0

    def table(
        self,
        title: str,
        figures: Mapping[str, Figures],
        *,
        lead: str,
        baselines: Sequence[str],
        note: str = "",
    ) -> Table:
        """A row a system. The others are tested against the best of `baselines`, in the column `lead`."""
        rows = {
            name: {column: self._cell(each) for column, each in own.items()} for name, own in figures.items()
        }
        leading = {name: _measured(own)[lead] for name, own in figures.items()}
        columns = list(next(iter(figures.values())))
        note = f"{note} Brackets hold 95% intervals.".lstrip()
        if baselines and rows.keys() - baselines:
            best = max(baselines, key=lambda name: bootstrap.interval(*leading[name], resamples=1).value)
            columns += [f"{lead} gain", "p"]
            note += f" Gains are over the best baseline ({best}), by paired bootstrap."
            for name in rows.keys() - baselines:
                rows[name] |= zip(columns[-2:], self._test(leading[name], leading[best]), strict=True)
        cells: list[list[Cell]] = [[name, *map(row.get, columns)] for name, row in rows.items()]
        size = len(next(iter(leading.values())).statistics)
        return Table(title, ["System", *columns], cells, digits={"p": 3}, sample_size=size, note=note)

    def paired_table(self, figures: Mapping[str, Figures]) -> Table:
        """Each later system against the first, in everything that was measured."""
        first, *others = figures
        theirs = _measured(figures[first])
        rows: list[list[Cell]] = [
            [name, column, *self._test(ours, theirs[column])]
            for name in others
            for column, ours in _measured(figures[name]).items()
        ]
        return Table(
            f"Paired tests against {first}",
            ["System", "Measure", "Difference", "p"],
            rows,
            digits=3,
            note="p is two-sided, and is not corrected for the number of tests.",
        )

    def _cell(self, figure: Measured | float | None) -> Cell:
        if isinstance(figure, Measured):
            return bootstrap.interval(*figure, resamples=self.resamples, seed=self.seed)
        return figure

    def _test(self, ours: Measured, theirs: Measured) -> tuple[Cell, Cell]:
        test = bootstrap.paired_test(ours.statistics, *theirs, resamples=self.resamples, seed=self.seed)
        return test.difference, test.p_value


def ngram_figures(
    outputs: Sequence[str], references: Sequence[Sequence[str]], sources: Sequence[str] | None = None
) -> Figures:
    """The Bible paper's two metrics, and two standard ones. `references` has the lines of each file."""
    return {
        BLEU.name: Measured(BLEU.statistics(outputs, *references), BLEU.score),
        SACREBLEU.name: SACREBLEU.corpus_score(outputs, *references),
        CHRF.name: CHRF.corpus_score(outputs, *references),
        PINC.name: None if sources is None else PINC.corpus_score(outputs, sources),
    }


def signatures(references: int = 1) -> dict[str, str]:
    """Return the settings of the metrics in `ngram_figures`."""
    against_references = {metric.name: metric.signature(references) for metric in (BLEU, SACREBLEU, CHRF)}
    return against_references | {PINC.name: "against:source|case:mixed|tok:none|order:4|pooled:corpus"}


def _measured(figures: Figures) -> dict[str, Measured]:
    return {column: figure for column, figure in figures.items() if isinstance(figure, Measured)}
