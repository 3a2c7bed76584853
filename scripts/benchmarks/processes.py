"""Whole commands: their time and their peak memory."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from fairseq_styleeq.text.books import read_paragraphs

_STYLEEQ = (sys.executable, "-m", "fairseq_styleeq")
_SENTENCE = "I didn't know why he had come, but his face scared me, so I tried to leave the room."
_IMPORT_TORCH = (sys.executable, "-c", "import torch")
_MODES = ("rewrite", "faithful")
_STARTS = 5
_PREPARED_PARAGRAPHS = 300


def cold_start() -> dict[str, float]:
    """The median of a few alternating runs, in each mode."""
    commands = [(*_STYLEEQ, "transfer", "--to", "gothic", "--mode", mode, _SENTENCE) for mode in _MODES]
    runs = [[_run(*command)[0] for command in (*commands, _IMPORT_TORCH)] for _ in range(_STARTS)]
    *ours, torch = map(statistics.median, zip(*runs, strict=True))
    ratios = {f"{mode}_ratio": round(seconds / torch, 2) for mode, seconds in zip(_MODES, ours, strict=True)}
    return {"import_torch_seconds": round(torch, 2), **ratios}


def memory(novel: Path) -> dict[str, object]:
    """`transfer` on a novel, and on ten copies of it in one file, in each mode."""
    prose = "\n\n".join(read_paragraphs(novel)) + "\n\n"
    figures: dict[str, object] = {"words": len(prose.split())}
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{copies}.txt") for copies in (1, 10)]
        for path in paths:
            path.write_text(prose * int(path.stem), encoding="utf-8")
        for mode in _MODES:
            command = (*_STYLEEQ, "transfer", "--to", "scifi", "--mode", mode, "-i")
            figures[mode] = _growth([_run(*command, str(path)) for path in paths])
    return figures


def preprocessing(novel: Path) -> dict[str, float]:
    """`prepare` on two short books and on twenty. Each has a number of its own, so none is a duplicate."""
    prose = "\n\n".join(list(read_paragraphs(novel))[:_PREPARED_PARAGRAPHS])
    runs = []
    for books in (2, 20):
        with tempfile.TemporaryDirectory() as folder:
            (style := Path(folder, "books", "style")).mkdir(parents=True)
            for book in range(books):
                (style / f"{book}.txt").write_text(prose.replace(". ", f" {book}. "), encoding="utf-8")
            runs.append(_run(*_STYLEEQ, "prepare", str(style.parent), "--out", folder, "--workers", "2"))
    return {"words": 2 * len(prose.split()), **_growth(runs)}


def _growth(runs: list[tuple[float, float]]) -> dict[str, float]:
    (seconds, megabytes), (more_seconds, more_megabytes) = runs
    return {
        "seconds": round(seconds, 1),
        "peak_megabytes": round(megabytes),
        "time_at_ten_times": round(more_seconds / seconds, 2),
        "memory_at_ten_times": round(more_megabytes / megabytes, 2),
    }


def _run(*command: str) -> tuple[float, float]:
    """Seconds, and the peak resident megabytes of the command with its children."""
    peak, start = 0, time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.returncode = process.wait(0.05)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed; run it to see why")
    return time.perf_counter() - start, peak / 1e6
