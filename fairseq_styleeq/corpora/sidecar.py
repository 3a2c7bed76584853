"""The sidecar: what a binarized split cannot hold, row for row.

It is a zip archive. `header.json` has the format version, the controls, the annotator, the styles and a table
of strings. The rest are NumPy arrays in numbered blocks, so that writing takes the same memory for any
corpus.
"""

import io
import json
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.tags import coarse_tag_ids, tag_ids
from fairseq_styleeq.controls.wordlists import BUILT_IN, ControlSet, describe_controls
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.errors import StyleEQError

FORMAT_VERSION = 1
_BLOCK = 2000
_ARRAYS = ("counts", "styles", "lengths", "spellings", "lemmas", "tags", "coarse_tags")
_CURE = "run `styleeq prepare` and fairseq-preprocess again"

Column = NDArray[np.int32]


@dataclass(frozen=True)
class Sidecar:
    """`counts` is (rows, controls), `styles` and `lengths` are (rows,), and the other arrays are (tokens,).

    `spellings` and `lemmas` index `strings`.
    """

    strings: list[str]
    counts: Column
    styles: Column
    lengths: Column
    spellings: Column
    lemmas: Column
    tags: Column
    coarse_tags: Column

    @classmethod
    def from_rows(cls, rows: Sequence[Row], styles: Sequence[str], controls: ControlSet) -> "Sidecar":
        """A style that is not among `styles` gets the index after them, and a missing count -1."""
        strings: dict[str, int] = {}
        arrays = _arrays(rows, styles, controls.names, strings)
        return cls(list(strings), **arrays)


def sidecar_path(folder: Path, split: str) -> Path:
    return folder / f"{split}.sidecar"


def write_sidecar(
    path: Path, rows: Iterable[Row], *, styles: Sequence[str], annotator: str, controls: ControlSet
) -> None:
    strings: dict[str, int] = {}
    remaining = batched(rows, _BLOCK)
    blocks = 0
    with zipfile.ZipFile(path, "w") as archive:
        while (block := next(remaining, [])) or not blocks:
            for name, array in _arrays(block, styles, controls.names, strings).items():
                buffer = io.BytesIO()
                np.save(buffer, array)
                archive.writestr(
                    zipfile.ZipInfo(f"{blocks}/{name}.npy"), buffer.getvalue(), zipfile.ZIP_DEFLATED, 1
                )
            blocks += 1
        header = {
            "version": FORMAT_VERSION,
            "controls": describe_controls(controls),
            "annotator": annotator,
            "styles": list(styles),
            "blocks": blocks,
            "strings": list(strings),
        }
        archive.writestr(zipfile.ZipInfo("header.json"), json.dumps(header), zipfile.ZIP_DEFLATED)


def read_sidecar(path: Path, *, styles: Sequence[str], controls: ControlSet = BUILT_IN) -> Sidecar:
    """Read a sidecar that must have been written for these `styles` and `controls`."""
    if not path.is_file():
        raise StyleEQError(f"the sidecar {path} is missing; {_CURE}")
    try:
        with np.load(path) as archive:
            header = json.loads(archive["header.json"])
            if header["version"] != FORMAT_VERSION:
                raise StyleEQError(
                    f"{path} has format {header['version']}; upgrade fairseq-styleeq to read it"
                )
            if header["controls"] != describe_controls(controls) or header["styles"] != list(styles):
                raise StyleEQError(f"{path} was made with other controls or styles; {_CURE}")
            blocks = range(header["blocks"])
            arrays = {
                name: np.concatenate([archive[f"{block}/{name}"] for block in blocks]) for name in _ARRAYS
            }
    except StyleEQError:
        raise
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
        raise StyleEQError(f"the sidecar {path} is damaged; {_CURE}") from error
    return Sidecar(header["strings"], **arrays)


def _arrays(
    rows: Sequence[Row], styles: Sequence[str], names: Sequence[str], strings: dict[str, int]
) -> dict[str, Column]:
    columns = {
        "counts": [row["counts"].get(name, -1) for row in rows for name in names],
        "styles": [styles.index(row["style"]) if row["style"] in styles else len(styles) for row in rows],
        "lengths": [len(row["tokens"]) for row in rows],
        "spellings": [strings.setdefault(token, len(strings)) for row in rows for token in row["tokens"]],
        "lemmas": [strings.setdefault(lemma, len(strings)) for row in rows for lemma in row["lemmas"]],
        "tags": tag_ids([tag for row in rows for tag in row["tags"]]),
        "coarse_tags": coarse_tag_ids([tag for row in rows for tag in row["coarse_tags"]]),
    }
    arrays = {name: np.array(column, np.int32) for name, column in columns.items()}
    arrays["counts"] = arrays["counts"].reshape(-1, len(names))
    return arrays
