"""A seeded random sample of outputs, to read: every figure here can be reached with nonsense."""

from collections.abc import Sequence

from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.literary.systems import System
from fairseq_styleeq.evaluation.report import Cell, Table


def examples_table(systems: Sequence[System], corpus: PreparedCorpus, *, size: int) -> Table:
    """The first `size` sentences of each style's sample, each with one of the other styles in turn."""
    rows: list[list[Cell]] = []
    for source, sentences in corpus.by_style.items():
        targets = [style for style in corpus.styles if style != source]
        for index, row in enumerate(sentences[:size]):
            target = targets[index % len(targets)]
            rows.append([f"{source} → {target}", "source", row["text"]])
            rows += [["", system.name, system.answers([row], target)[0][0]] for system in systems]
    return Table(
        "Random outputs",
        ["Transfer", "System", "Text"],
        rows,
        sample_size=len(corpus.sample(size)),
        note=f"Drawn from the {corpus.split} split with seed {corpus.seed}; none was chosen or left out.",
    )
