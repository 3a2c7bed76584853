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

JOINT, RATIO = "All three", "Perplexity ratio"
_SHARES = ("Style", "Changed", "Meaning", "No loop", "Fluent", JOINT)
NOTE = (
    "Style: the classifier names the target. Meaning: entailment both ways. "
    "Perplexity ratio: the geometric mean of output over source. "
    f"Fluent: no loop, and a ratio of {MAX_PERPLEXITY_RATIO} at most. "
    f"{JOINT}, the joint score: style, meaning and fluent."
)


def verdicts(
    sources: Sequence[str], outputs: Sequence[str], targets: Sequence[str], judges: Judges
) -> tuple[dict[str, list[bool]], list[float]]:
    """Whether each output passes each check, by its column; and the logarithm of its perplexity ratio.

    A blank output has no style, no meaning and no fluency, whatever the models make of it.
    """
    shares: dict[str, list[bool]] = {name: [] for name in _SHARES}
    log_ratios = judges.fluency.log_ratios(sources, outputs)
    judged = zip(judges.styles(outputs), judges.meaning.kept(sources, outputs), log_ratios, strict=True)
    for source, output, target, (styles, kept, log_ratio) in zip(
        sources, outputs, targets, judged, strict=True
    ):
        no_loop = not has_loop(source, output)
        reads_well = no_loop and log_ratio <= math.log(MAX_PERPLEXITY_RATIO)
        styled, kept, fluent = (
            bool(output) and each for each in (likeliest(styles) == target, kept, reads_well)
        )
        checks = styled, output != source, kept, no_loop, fluent, styled and kept and fluent
        for name, passed in zip(_SHARES, checks, strict=True):
            shares[name].append(passed)
    return shares, log_ratios


def score(transfers: Sequence[RankedTransfer], judges: Judges) -> dict[str, Interval]:
    """Every measure of the transfers' first outputs, by the name of its column."""
    sources, outputs = [each.source for each in transfers], [each.output for each in transfers]
    shares, log_ratios = verdicts(sources, outputs, [each.target for each in transfers], judges)
    return {
        **{name: mean_by_source(sources, values) for name, values in shares.items()},
        RATIO: Interval(*map(math.exp, astuple(mean_by_source(sources, log_ratios)))),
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
        "Style, meaning and fluency across styles", ["System", "Outputs", *_SHARES, RATIO], rows, note=NOTE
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
        Table(f"Strength: {name}", ["Strength", *_SHARES, RATIO], rows, sample_size=size, note=NOTE),
        plot("Style and meaning", "Share of outputs", ["Style", "Changed", "Meaning", JOINT]),
        plot("Perplexity", "Output over source", [RATIO]),
    ]
