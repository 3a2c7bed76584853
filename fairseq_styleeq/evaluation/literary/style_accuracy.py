"""How often the Ablated NVA classifier names the target style (the paper's section 4.3 and Table 6)."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

from fairseq_styleeq.evaluation.literary import paper
from fairseq_styleeq.evaluation.literary.classifiers import likeliest
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.literary.judges import Judges
from fairseq_styleeq.evaluation.literary.systems import ControlledSystem, System
from fairseq_styleeq.evaluation.literary.transfers import RankedTransfer, mean_by_source, transfer_all
from fairseq_styleeq.evaluation.report import Cell, Table

METHODS = ("all", "top", "oracle")


def select(candidates: Sequence[dict[str, float]], target: str) -> dict[str, float]:
    """The accuracy of each method for one sentence, given the probabilities of its ranked outputs."""
    hits = [float(likeliest(probabilities) == target) for probabilities in candidates]
    return {"all": fmean(hits), "top": hits[0], "oracle": hits[oracle_index(candidates, target)]}


def oracle_index(candidates: Sequence[dict[str, float]], target: str) -> int:
    """The output that the classifier finds likeliest to have the target style."""
    return max(range(len(candidates)), key=lambda index: candidates[index].get(target, 0.0))


def classify(transfers: Sequence[RankedTransfer], judges: Judges) -> list[list[dict[str, float]]]:
    """The probabilities of the styles for each output of each transfer."""
    flat = iter(judges.styles([output for transfer in transfers for output in transfer.outputs]))
    return [[next(flat) for _ in transfer.outputs] for transfer in transfers]


def selection_table(
    systems: Sequence[ControlledSystem], corpus: PreparedCorpus, judges: Judges, *, size: int
) -> Table:
    """Table 6: all of a system's candidates, its top one, and the classifier's own pick."""
    sample, pairs = corpus.sample(size), _pairs(corpus)
    rows: list[list[Cell]] = []
    for system in systems:
        transfers = transfer_all(system.candidates, sample, corpus.styles)
        distinct = fmean(len(set(transfer.outputs)) for transfer in transfers)
        classified = zip(classify(transfers, judges), transfers, strict=True)
        scores = [select(candidates, transfer.target) for candidates, transfer in classified]
        for method in METHODS:
            hits = [score[method] for score in scores]
            rows.append([system.name, method, distinct, *_accuracies(transfers, hits, pairs)])
    if set(corpus.styles) == set(paper.STYLES):
        for (name, method), (overall, figures) in paper.SELECTION.items():
            by_pair = dict(zip(product(paper.STYLES, repeat=2), figures, strict=True))
            across = fmean(figure for (source, target), figure in by_pair.items() if source != target)
            rows.append([name, method, None, overall, across, *(by_pair[pair] for pair in pairs)])
    return Table(
        "Table 6: the classifier names the target, by the choice among 16 outputs",
        ["System", "Method", "Distinct outputs", *_columns(pairs)],
        rows,
        digits={"Distinct outputs": 1, **dict.fromkeys(_columns(pairs), 3)},
        sample_size=len(sample),
        note="Each sentence is rewritten in every style. Only the oracle rows let the classifier choose.",
    )


def first_answer_table(
    systems: Sequence[System], corpus: PreparedCorpus, judges: Judges, *, size: int
) -> Table:
    """The accuracy of the one answer that a user gets, and how often it differs from the source."""
    sample, pairs = corpus.sample(size), _pairs(corpus)
    rows: list[list[Cell]] = []
    for system in systems:
        transfers = transfer_all(system.answers, sample, corpus.styles)
        styles = map(likeliest, judges.styles([transfer.output for transfer in transfers]))
        hits = [float(style == transfer.target) for style, transfer in zip(styles, transfers, strict=True)]
        across = [transfer for transfer in transfers if transfer.crosses]
        changed = mean_by_source(
            [each.source for each in across], [each.output != each.source for each in across]
        )
        rows.append([system.name, changed, *_accuracies(transfers, hits, pairs)])
    return Table(
        "The classifier names the target, at the default settings",
        ["System", "Changed, across styles", *_columns(pairs)],
        rows,
        digits=3,
        sample_size=len(sample),
        note="Each sentence is rewritten once in every style.",
    )


def _pairs(corpus: PreparedCorpus) -> list[tuple[str, str]]:
    return list(product(corpus.styles, corpus.styles))


def _columns(pairs: Sequence[tuple[str, str]]) -> list[str]:
    return ["All pairs", "Across styles", *(f"{source} → {target}" for source, target in pairs)]


def _accuracies(
    transfers: Sequence[RankedTransfer], hits: Sequence[float], pairs: Sequence[tuple[str, str]]
) -> list[Cell]:
    scored = list(zip(transfers, hits, strict=True))
    across = [(transfer, hit) for transfer, hit in scored if transfer.crosses]
    return [
        *(
            mean_by_source([each.source for each, _ in part], [hit for _, hit in part])
            for part in (scored, across)
        ),
        *(fmean(hit for each, hit in scored if (each.row["style"], each.target) == pair) for pair in pairs),
    ]
