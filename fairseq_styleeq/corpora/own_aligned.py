"""Files that are aligned by line to a data set for `style_translation` or `style_rewriting`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median_low

from tokenizers import pre_tokenizers

from fairseq_styleeq.corpora.bundles import opened_bundle
from fairseq_styleeq.corpora.lending import lent_rewriting_corpus
from fairseq_styleeq.corpora.line_files import Files, read_lines
from fairseq_styleeq.corpora.literary import SPLITS
from fairseq_styleeq.corpora.parallel_recipe import Texts
from fairseq_styleeq.corpora.rewriting import Pair, RewritingCorpus, write_pairs
from fairseq_styleeq.corpora.splits import draw_split
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, level_of_change
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.byte_pieces import SPECIALS, BytePieces

#: Its pieces are some of BART's, so a model can start from either.
_DEFAULT_PIECES = "prose"


def read_aligned(files: Files, seed: int) -> Texts:
    """The rows of each split. A blank line means that its style lacks that row."""
    texts: dict[str, list[dict[str, str]]] = {split: [] for split in SPLITS}
    for split, paths in files.items():
        columns = {style: read_lines(path) for style, path in paths.items()}
        if len(columns) < 2:
            raise StyleEQError(f"{min(paths.values())} is aligned with nothing; add a file of another style")
        _check_lengths({paths[style]: lines for style, lines in columns.items()})
        for lines in zip(*columns.values(), strict=False):
            if row := {style: line for style, line in zip(columns, lines, strict=True) if line}:
                texts[split or draw_split(row[min(row)], seed)].append(row)
    return texts


def _check_lengths(columns: Mapping[Path, Sequence[str]]) -> None:
    """The files may differ only in blank lines at their ends."""
    shortest = min(columns, key=lambda path: len(columns[path]))
    size = len(columns[shortest])
    for path, lines in columns.items():
        if any(lines[size:]):
            raise StyleEQError(
                f"{path} has {len(lines):,} lines and {shortest} has {size:,}; align them line by line"
            )


def prepare_rewriting(
    texts: Texts,
    out: Path,
    *,
    directions: Sequence[tuple[str, str]],
    codes: Sequence[str] | None,
    vocabulary_from: str | None,
    seed: int,
) -> None:
    """Write every pair in `directions`. The styles of `vocabulary_from` stay styles of the data set."""
    if codes:
        corpus, pieces = RewritingCorpus([]), _pieces_of(codes)
    else:
        with opened_bundle(vocabulary_from or _DEFAULT_PIECES, "styleeq_bart") as bundle:
            corpus, pieces = lent_rewriting_corpus(bundle)
        corpus = corpus if vocabulary_from else RewritingCorpus([])
    targets = sorted({target for _, target in directions})
    new: list[dict[str, object]] = [
        {"name": name, "description": ""} for name in targets if name not in corpus.names
    ]
    splits = {
        split: [
            Pair(target, row[source], row[target])
            for source, target in directions
            for row in rows
            if source in row and target in row
        ]
        for split, rows in texts.items()
    }
    # A test prompt must not tell how much its reference changes, so it asks for what is usual in training.
    usual = {style: _usual_level(splits["train"], style) for style in targets}
    splits["test"] = [pair._replace(level=usual[pair.style]) for pair in splits["test"]]
    write_pairs(out, splits, RewritingCorpus([*corpus.styles, *new]), pieces, seed)


def _usual_level(pairs: Sequence[Pair], style: str) -> int:
    levels = [level_of_change(pair.source, pair.target) for pair in pairs if pair.style == style]
    return median_low(levels or LEVELS)


def _pieces_of(codes: Sequence[str]) -> BytePieces:
    merges = [code.split() for code in codes]
    parts = [piece for left, right in merges for piece in (left, right, left + right)]
    return BytePieces(
        list(dict.fromkeys([*SPECIALS, *sorted(pre_tokenizers.ByteLevel.alphabet()), *parts])), merges
    )
