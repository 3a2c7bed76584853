"""Run the real fairseq-preprocess on prepared splits."""

import subprocess
import sys
from pathlib import Path

from fairseq_styleeq.corpora.literary import SPLITS
from fairseq_styleeq.corpora.splits import SOURCE, TARGET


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
    command = [
        sys.executable,
        "-m",
        "fairseq_cli.preprocess",
        "--source-lang",
        source,
        "--target-lang",
        target,
    ]
    command += ["--joined-dictionary", "--destdir", str(binarized), "--workers", str(workers)]
    for split in SPLITS:
        if (path := folder / f"{split}.{target}").exists() and path.stat().st_size:
            command += [f"--{split}pref", str(folder / split)]
    if dictionary:
        command += ["--srcdict", str(dictionary)]
    subprocess.run(command, check=True, capture_output=quiet)
