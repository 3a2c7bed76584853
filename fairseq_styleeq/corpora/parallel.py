"""Aligned texts to a folder that the task ``style_translation`` reads, by way of ``fairseq-preprocess``.

Two layouts are written. ``pairs`` is the paper's: a source line with the target's tag, and a target line, for
every pair; ``SPLIT.sources.npy`` has the sources' styles. ``rows`` stores each text once, behind its own tag,
with a table ``SPLIT.rows.npy`` of which lines are aligned; the task then pairs them up. For eight versions
that is 14 times smaller.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq.corpora.binarize import run_preprocess, write_dictionary
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.search.vocabulary import style_tag

FORMAT = 1
LAYOUTS = ("rows", "pairs")
MISSING = -1

#: One text in each style that has it, as pieces with spaces between them.
Row = Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class CorpusInfo:
    """What ``corpus.json`` says about a binarized folder.

    Attributes:
        styles: the fields of a `Style` for each tag, in the dictionary's order.
        words: how often each word, as spelt, is in the training texts of each style.
        swap_words: further words, to be swapped into pairs during training.
    """

    layout: str
    tokenizer: str
    styles: list[dict[str, Any]]
    merges: list[str]
    words: dict[str, list[int]]
    swap_words: list[str]
    controls: dict[str, list[str]]
    format: int = FORMAT

    @property
    def names(self) -> list[str]:
        """The names of the styles."""
        return [style["name"] for style in self.styles]

    @classmethod
    def read(cls, folder: Path) -> "CorpusInfo":
        """The description in `folder`."""
        try:
            fields = json.loads((folder / "corpus.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise StyleEQError(f"{folder} has no readable corpus.json; give a prepared bin folder") from error
        if fields.get("format") != FORMAT:
            raise StyleEQError(
                f"{folder} is no data set of style_translation in format {FORMAT}; prepare one"
            )
        return cls(**fields)

    def write(self, folder: Path) -> None:
        (folder / "corpus.json").write_text(json.dumps(asdict(self)), encoding="utf-8")


def write_tagged_dictionary(path: Path, counts: Mapping[str, int], info: CorpusInfo) -> None:
    """The pieces in `counts`, and then a tag for each style."""
    write_dictionary(path, {**counts, **{style_tag(name): 1 for name in info.names}})


def write_corpus(
    out: Path,
    splits: Mapping[str, Sequence[Row]],
    *,
    info: CorpusInfo,
    dictionary: Mapping[str, int],
    directions: Sequence[tuple[str, str]] = (),
    workers: int = 1,
) -> Path:
    """Write `splits` as text in ``out/text`` and binarized in ``out/bin``, which is returned.

    `dictionary` gives the count of each piece, without the tags. `directions` are those of the ``pairs``
    layout.
    """
    text, binary = out / "text", out / "bin"
    for folder in (text, binary):
        folder.mkdir(parents=True, exist_ok=True)
    # fairseq-preprocess refuses a folder with a dictionary, and a folder without corpus.json is unfinished.
    for stale in (*binary.glob("dict*.txt"), binary / "corpus.json"):
        stale.unlink(missing_ok=True)
    write_tagged_dictionary(text / "dict.txt", dictionary, info)

    options = ["--destdir", str(binary), "--srcdict", str(text / "dict.txt"), "--workers", str(workers)]
    if info.layout == "rows":
        options += ["--only-source"]
    else:
        options += ["--source-lang", "src", "--target-lang", "tgt", "--joined-dictionary"]
    for split, rows in splits.items():
        if info.layout == "rows":
            written = _write_rows(text / split, binary / f"{split}.rows.npy", rows, info.names)
        else:
            written = _write_pairs(
                text / split, binary / f"{split}.sources.npy", rows, directions, info.names
            )
        if written:
            options += [f"--{split}pref", str(text / split)]

    run_preprocess(options)
    info.write(binary)
    return binary


def _write_rows(path: Path, table_path: Path, rows: Sequence[Row], styles: Sequence[str]) -> int:
    table = np.full((len(rows), len(styles)), MISSING)
    lines: list[str] = []
    for index, row in enumerate(rows):
        for style, pieces in row.items():
            table[index, styles.index(style)] = len(lines)
            lines.append(f"{style_tag(style)} {pieces}")
    np.save(table_path, table)
    _write_lines(path, lines)
    return len(lines)


def _write_pairs(
    prefix: Path,
    table_path: Path,
    rows: Sequence[Row],
    directions: Sequence[tuple[str, str]],
    styles: Sequence[str],
) -> int:
    pairs = [
        (row, source, target)
        for source, target in directions
        for row in rows
        if {source, target} <= row.keys()
    ]
    np.save(table_path, [styles.index(source) if source in styles else MISSING for _, source, _ in pairs])
    _write_lines(
        prefix.with_suffix(".src"), [f"{style_tag(target)} {row[source]}" for row, source, target in pairs]
    )
    _write_lines(prefix.with_suffix(".tgt"), [row[target] for row, _, target in pairs])
    return len(pairs)


def _write_lines(path: Path, lines: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
