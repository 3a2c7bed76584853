"""The five test sets of Carlson et al. (2018) and the published outputs, as their repository has them."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.lines import read_lines, read_parallel, without_padding


@dataclass(frozen=True)
class Pairing:
    """A source version, or `public` for all seven others, and a target version."""

    source: str
    target: str

    @property
    def name(self) -> str:
        return f"{self.source}-{self.target}".lower()

    @property
    def title(self) -> str:
        return f"{self.source} to {self.target}"

    @property
    def file_name(self) -> str:
        """What a system's output for this pairing is called in that system's folder."""
        return f"{self.source}To{self.target}.txt"

    @property
    def samples(self) -> str:
        """The folder of its pairs under `Data/Samples`."""
        return f"{self.source.replace('public', 'publicVersions')}To{self.target}"


_PAIRINGS = [("KJV", "ASV"), ("BBE", "ASV"), ("YLT", "BBE"), ("public", "ASV"), ("public", "BBE")]
PAIRINGS = {pairing.name: pairing for pairing in (Pairing(*versions) for versions in _PAIRINGS)}


@dataclass(frozen=True)
class PublishedResult:
    """A row of `Results.csv`, and the file of outputs that it scores."""

    model: str
    trained_on: Pairing
    tested_on: Pairing
    bleu: float
    pinc: float
    path: Path

    @property
    def name(self) -> str:
        return f"{self.model} trained on {self.trained_on.title}"


def read_pairs(data: Path, pairing: Pairing, split: str) -> tuple[list[str], list[str]]:
    """Return the sources, without their tags, and the references of `dev` or `test`, in the paper's order."""
    stem = data / "Data" / "Samples" / pairing.samples / split.capitalize()
    sources, references = read_parallel(_existing(stem.with_suffix(".sourc")), stem.with_suffix(".tgt"))
    return [source.removeprefix(f"<{pairing.target}> ") for source in sources], references


def find_outputs(folder: Path, pairing: Pairing) -> Path | None:
    """Return a system's file for `pairing`, whose name may be in any letter case."""
    if not folder.is_dir():
        return None
    paths = sorted(path for path in folder.iterdir() if path.name.lower() == pairing.file_name.lower())
    if len(paths) > 1:
        raise StyleEQError(f"{folder} has both {paths[0].name} and {paths[1].name}; keep one of them")
    return paths[0] if paths else None


def read_outputs(path: Path, expected: int) -> list[str]:
    """Return a system's outputs for a set of `expected` sources."""
    outputs = without_padding(read_lines(path), expected)
    if len(outputs) != expected:
        raise StyleEQError(
            f"{path} has {len(outputs):,} lines but its set has {expected:,}; "
            "give one output for each source of that split"
        )
    return outputs


def read_published(data: Path) -> list[PublishedResult]:
    """Return the paper's results, which are all on the test split."""
    path = _existing(data / "Results" / "Results.csv")
    try:
        return [_published_result(path.parent, row) for row in csv.DictReader(read_lines(path), restval="")]
    except (KeyError, TypeError, ValueError) as error:
        raise StyleEQError(f"{path} is not the paper's table of results; download it again") from error


def _published_result(results: Path, row: dict[str, str]) -> PublishedResult:
    model = row["Model"].replace("MOSES", "Moses")
    trained_on = Pairing(*row["Trained"].replace("All", "all").split("->"))
    tested_on = Pairing(*row["TestedOn"].split("->"))
    folder = results / f"{trained_on.source}To{trained_on.target[:1].upper()}{trained_on.target[1:]}{model}"
    path = folder / tested_on.file_name
    if not path.exists():  # One of the paper's files is named after its folder of samples.
        path = folder / f"{tested_on.samples}.txt"
    return PublishedResult(model, trained_on, tested_on, float(row["BLEU"]), float(row["PINC"]), path)


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise StyleEQError(f"{path} is missing; give the Bible corpus's folder, which holds Data and Results")
    return path
