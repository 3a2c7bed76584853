"""Style, meaning and fluency of transfers across styles: each alone, and all three in one sentence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple

from fairseq_styleeq.evaluation.bootstrap import Interval
from fairseq_styleeq.evaluation.literary.classifiers import likeliest
from fairseq_styleeq.evaluation.literary.fluency import MAX_PERPLEXITY_RATIO, has_loop
from fairseq_styleeq.evaluation.literary.judges import Judges
from fairseq_styleeq.evaluation.literary.style_accuracy import classify, oracle_index
from fairseq_styleeq.evaluation.literary.transfers import RankedTransfer, mean_by_source
from fairseq_styleeq.evaluation.report import Cell, Plot, Section, Table

_SHARES = ("Style", "Changed", "Meaning", "No loop", "Fluent", "All three")
_RATIO = "Perplexity ratio"
_NOTE = (
    "Style: the Ablated NVA classifier names the target. Meaning: entailment both ways. "
    "Perplexity ratio: the geometric mean of output over source. "
    f"Fluent: no loop, and a ratio of {MAX_PERPLEXITY_RATIO} at most. All three: style, meaning and fluent."
)


def score(transfers: Sequence[RankedTransfer], judges: Judges) -> dict[str, Interval]:
    """Every measure of the transfers' first outputs, by the name of its column."""
    sources, outputs = [each.source for each in transfers], [each.output for each in transfers]
    styles = map(likeliest, judges.styles(outputs))
    styled = [style == transfer.target for style, transfer in zip(styles, transfers, strict=True)]
    changed = [each.output != each.source for each in transfers]
    kept = judges.meaning.kept(sources, outputs)
    log_ratios = judges.fluency.log_ratios(sources, outputs)
    no_loop = [not has_loop(each.source, each.output) for each in transfers]
    limit = math.log(MAX_PERPLEXITY_RATIO)
    fluent = [clean and log_ratio <= limit for clean, log_ratio in zip(no_loop, log_ratios, strict=True)]
    passed = [all(checks) for checks in zip(styled, kept, fluent, strict=True)]
    shares = zip(_SHARES, (styled, changed, kept, no_loop, fluent, passed), strict=True)
    return {
        **{name: mean_by_source(sources, values) for name, values in shares},
        _RATIO: Interval(*map(math.exp, astuple(mean_by_source(sources, log_ratios)))),
    }


def oracle_picks(transfers: Sequence[RankedTransfer], judges: Judges) -> list[RankedTransfer]:
    """The transfers with only the output that the classifier likes best."""
    return [
        transfer._replace(outputs=[transfer.outputs[oracle_index(candidates, transfer.target)]])
        for transfer, candidates in zip(transfers, classify(transfers, judges), strict=True)
    ]


def quality_table(transfers: Mapping[str, Sequence[RankedTransfer]], judges: Judges) -> Table:
    """A row for the transfers of each named system."""
    rows: list[list[Cell]] = [
        [name, len(each), *score(each, judges).values()] for name, each in transfers.items()
    ]
    return Table(
        "Style, meaning and fluency across styles", ["System", "Outputs", *_SHARES, _RATIO], rows, note=_NOTE
    )


def strength_curve(
    name: str, transfers: Mapping[float, Sequence[RankedTransfer]], judges: Judges
) -> list[Section]:
    """The same measures for the transfers at each strength, as a table and two plots."""
    scores = {strength: score(each, judges) for strength, each in sorted(transfers.items())}
    size = min(map(len, transfers.values()))
    rows: list[list[Cell]] = [[strength, *each.values()] for strength, each in scores.items()]

    def plot(title: str, y_label: str, columns: Sequence[str]) -> Plot:
        series = {column: [(x, each[column].value) for x, each in scores.items()] for column in columns}
        return Plot(f"{title} by strength: {name}", "Strength", y_label, series, sample_size=size)

    return [
        Table(f"Strength: {name}", ["Strength", *_SHARES, _RATIO], rows, sample_size=size, note=_NOTE),
        plot("Style and meaning", "Share of outputs", ["Style", "Changed", "Meaning", "All three"]),
        plot("Perplexity", "Output over source", [_RATIO]),
    ]
