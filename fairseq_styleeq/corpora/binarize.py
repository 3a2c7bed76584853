"""Run the real fairseq-preprocess on prepared splits."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from fairseq_styleeq.corpora.literary import SPLITS
from fairseq_styleeq.corpora.splits import SOURCE, TARGET
from fairseq_styleeq.errors import StyleEQError


def binarize(
    folder: Path,
    *,
    sides: tuple[str, str] = (SOURCE, TARGET),
    workers: int = 1,
    dictionary: Path | None = None,
    quiet: bool = False,
) -> None:
    """Binarize the splits in `folder` into `folder/bin`, with a new joined dictionary unless one is given."""
    binarized = folder / "bin"
    source, target = sides
    for side in sides:  # fairseq-preprocess refuses a folder that has a dictionary
        (binarized / f"dict.{side}.txt").unlink(missing_ok=True)
    options = ["--source-lang", source, "--target-lang", target]
    options += ["--joined-dictionary", "--destdir", str(binarized), "--workers", str(workers)]
    for split in SPLITS:
        if (path := folder / f"{split}.{target}").exists() and path.stat().st_size:
            options += [f"--{split}pref", str(folder / split)]
    if dictionary:
        options += ["--srcdict", str(dictionary)]
    run_preprocess(options, quiet=quiet)


def run_preprocess(options: Sequence[str], *, quiet: bool = True) -> None:
    command = [sys.executable, "-m", "fairseq_cli.preprocess", *options]
    done = subprocess.run(command, capture_output=quiet, text=True)
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2] if quiet else "its output is above"
        raise StyleEQError(f"fairseq-preprocess failed ({reason}); check that fairseq is installed")


def write_dictionary(path: Path, counts: Mapping[str, int]) -> None:
    """In fairseq's format, which leaves out the four special symbols."""
    path.write_text("".join(f"{symbol} {count}\n" for symbol, count in counts.items()), "utf-8")
