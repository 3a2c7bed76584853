"""Training a fastText classifier of styles, so that the same sentences give the same model."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.files import replacing

LABEL = "__label__"

_TRAIN = (
    "import fasttext, json, sys; fasttext.train_supervised(**json.loads(sys.argv[1])).save_model(sys.argv[2])"
)


def train_classifier(by_style: Mapping[str, Sequence[str]], path: Path) -> None:
    """Train on as many sentences of each style, with word trigrams, and write the model to `path`."""
    if len(by_style) < 2:
        raise StyleEQError("the training split has fewer than two styles; prepare a corpus with more")
    shuffler = random.Random(0)
    size = min(map(len, by_style.values()))
    lines = [
        f"{LABEL}{style} {view}\n"
        for style, views in sorted(by_style.items())
        for view in shuffler.sample(views, size)
    ]
    shuffler.shuffle(lines)
    ngrams = 2 * sum(line.count(" ") for line in lines)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, replacing(path) as model:
        text = Path(scratch, "train.txt")
        text.write_text("".join(lines), encoding="utf-8")
        # The default of two million buckets takes 800 MB, which a small corpus could not fill.
        buckets = min(2_000_000, max(100_000, ngrams))
        options = {"input": str(text), "wordNgrams": 3, "bucket": buckets, "thread": 1, "verbose": 0}
        # Only one thread trains repeatably. But it leaves most weights as it finds them in memory,
        # and only a fresh process is sure to find zeros there.
        command = [sys.executable, "-c", _TRAIN, json.dumps(options), str(model)]
        training = subprocess.run(command, capture_output=True, text=True)
        if training.returncode:
            cause = training.stderr.strip().rpartition("\n")[2] or f"status {training.returncode}"
            raise StyleEQError(f"fastText failed ({cause}); it needs 1 GB of memory and of disk")
