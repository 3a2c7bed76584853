"""Every speed and memory figure, with its baseline, in one run. docs/results.md says what each measures.

    python -m scripts.benchmarks --corpus data/literary --novel BOOK.txt --bible StyleTransferBibleData \\
        --checkpoint runs/gaps/checkpoint_best.pt

A part whose input is not given is left out. The figures are printed as JSON.
"""

import argparse
import importlib
import json
import logging
import os
import platform
import sys
from pathlib import Path

import psutil

#: Each part: its module, its function, and the inputs that it takes.
PARTS = {
    "cold-start": ("processes", "cold_start", ()),
    "memory": ("processes", "memory", ("novel",)),
    "preprocessing": ("processes", "preprocessing", ("novel",)),
    "page": ("page", "measure", ()),
    "rewriter": ("rewriter", "measure", ()),
    "literary": ("decoding", "literary", ("corpus", "novel")),
    "bible": ("decoding", "bible", ("bible",)),
    "int8": ("checkpoints", "int8", ("corpus", "checkpoint")),
    "training": ("checkpoints", "training", ("corpus",)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--corpus", type=Path, help="the --out of preprocess/literary.py")
    parser.add_argument("--novel", type=Path, help="a book as plain text")
    parser.add_argument("--bible", type=Path, help="the Bible paper's repository")
    parser.add_argument("--checkpoint", type=Path, help="a styleeq_slot checkpoint trained on the corpus")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown parts {sorted(unknown)}; choose from {', '.join(PARTS)}")

    logging.disable(logging.INFO)
    figures: dict[str, object] = {"hardware": _hardware()}
    for name in args.parts or PARTS:
        module, function, needs = PARTS[name]
        if missing := [need for need in needs if getattr(args, need) is None]:
            print(f"{name} is left out for want of --{missing[0]}", file=sys.stderr)
            continue
        measure = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        figures[name] = measure(*(getattr(args, need) for need in needs))
        print(name, figures[name], file=sys.stderr)
    print(json.dumps(figures, indent=2))


def _hardware() -> dict[str, object]:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "processor": names[0] if names else platform.processor(),
        "cores": os.cpu_count(),
        "busy_before_percent": psutil.cpu_percent(interval=1),
        "python": platform.python_version(),
    }


if __name__ == "__main__":
    main()
