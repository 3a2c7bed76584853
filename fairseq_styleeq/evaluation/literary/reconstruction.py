"""BLEU and perplexity of sentences rebuilt from their content and counts (the paper's section 4.1)."""

import random
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from fairseq_styleeq.corpora.literary import Lengths, select_sentences
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bootstrap import Interval, interval
from fairseq_styleeq.evaluation.literary import paper
from fairseq_styleeq.evaluation.literary.systems import BundleModel, CheckpointModel, outline
from fairseq_styleeq.evaluation.metrics import BLEU
from fairseq_styleeq.evaluation.report import Cell, Table
from fairseq_styleeq.text.books import read_paragraphs
from fairseq_styleeq.text.tokens import words

_PAPER_LENGTHS = Lengths(5, 25)
_NOTE = f"Beam 8. BLEU on lower-cased tokens ({BLEU.signature()})."


def bleu(outputs: Sequence[str], references: Sequence[str]) -> Interval:
    """Corpus BLEU on the norms of the tokens."""
    tokenized = ([" ".join(words(text)) for text in texts] for texts in (outputs, references))
    return interval(BLEU.statistics(*tokenized), BLEU.score)


def _bare_content(texts: Sequence[str]) -> list[str]:
    return [" ".join(outline(text).content) for text in texts]


def reconstruction_table(
    bundles: Sequence[BundleModel], checkpoints: Sequence[CheckpointModel], sample: Sequence[Row]
) -> Table:
    """Table 4, with the bare content as its floor."""
    texts = [row["text"] for row in sample]
    rows: list[list[Cell]] = [["content alone", "-", bleu(_bare_content(texts), texts), None]]
    for checkpoint in checkpoints:
        score = bleu(checkpoint.reconstruct(sample), texts)
        rows.append([checkpoint.name, checkpoint.given, score, checkpoint.perplexity(sample)])
    rows += [[bundle.name, bundle.given, bleu(bundle.compose(texts), texts), None] for bundle in bundles]
    rows += [[name, "-", *figures] for name, figures in paper.RECONSTRUCTION.items()]
    columns = ["System", "Given, beside the content", "BLEU", "Perplexity"]
    return Table("Table 4: reconstruction", columns, rows, sample_size=len(sample), note=_NOTE)


def sample_books(folder: Path, *, size: int, seed: int) -> list[str]:
    """Up to `size` sentences of the lengths that the paper kept, evenly from the books under `folder`."""
    books = []
    for path in sorted(folder.rglob("*.txt")):
        sentences = list(dict.fromkeys(select_sentences(read_paragraphs(path), _PAPER_LENGTHS)))
        random.Random(f"{seed} {path.name}").shuffle(sentences)
        books.append(sentences)
    sample = list(islice(filter(None, chain.from_iterable(zip_longest(*books))), size))
    if not sample:
        raise StyleEQError(f"{folder} holds no prose; name a folder of books as .txt files")
    return sample


def outside_table(bundles: Sequence[BundleModel], texts: Sequence[str]) -> Table:
    """Reconstruction through `compose`, for sentences by authors whom the models have not read."""
    rows: list[list[Cell]] = [["content alone", bleu(_bare_content(texts), texts)]]
    rows += [[bundle.name, bleu(bundle.compose(texts), texts)] for bundle in bundles]
    return Table(
        "Reconstruction of other authors from content and word-list counts",
        ["System", "BLEU"],
        rows,
        sample_size=len(texts),
        note=_NOTE,
    )
