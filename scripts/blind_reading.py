"""Outputs for a reader who cannot see what wrote them, and the sum of that reader's labels.

    python scripts/blind_reading.py sheet sentences.txt --out reading gothic:rewrite kjv:faithful
    python scripts/blind_reading.py score reading

The reader gets reading/sheet.tsv, and writes reading/labels.tsv: an item's number, a tab and its label. An
output that is the same as its source is not shown, and counts as neither broken nor worth keeping.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from fairseq_styleeq import Rewriter

LABELS = {
    "broken": "ungrammatical, or changed in meaning",
    "faint": "sound, but not plainly in the style or not worth keeping",
    "good": "plainly in the style, and worth keeping",
}


def write_sheet(sentences: Path, systems: list[str], out: Path) -> None:
    sources, rewriter = sentences.read_text("utf-8").splitlines(), Rewriter()
    items = [
        {"system": system, "style": style, "source": rewrite.source, "output": rewrite.output}
        for system in systems
        for style, mode in [system.split(":")]
        for rewrite in rewriter.rewrite(sources, to=style, mode=mode)
    ]
    random.Random(0).shuffle(items)
    rows = [
        f"{number}\t{item['style']}\t{item['source']}\t{item['output']}\n"
        for number, item in enumerate(items)
        if item["output"] != item["source"]
    ]
    out.mkdir(parents=True, exist_ok=True)
    (out / "items.json").write_text(json.dumps(items), "utf-8")
    (out / "sheet.tsv").write_text("".join(rows), "utf-8")


def print_scores(folder: Path) -> None:
    labels = dict(line.split("\t") for line in (folder / "labels.tsv").read_text("utf-8").splitlines())
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for number, item in enumerate(json.loads((folder / "items.json").read_bytes())):
        counts[item["system"]]["unchanged" if item["output"] == item["source"] else labels[str(number)]] += 1
    for system, own in sorted(counts.items()):
        shares = (f"{label} {100 * own[label] / own.total():.1f}" for label in (*LABELS, "unchanged"))
        print(system, f"of {own.total()}, in 100:", *shares, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    sheet = commands.add_parser("sheet", epilog=f"The labels: {LABELS}")
    sheet.add_argument("sentences", type=Path, help="a sentence a line")
    sheet.add_argument("systems", nargs="+", metavar="STYLE:MODE")
    sheet.add_argument("--out", type=Path, required=True)
    sheet.set_defaults(run=write_sheet)
    score = commands.add_parser("score")
    score.add_argument("folder", type=Path)
    score.set_defaults(run=print_scores)
    options = vars(parser.parse_args())
    options.pop("run")(**options)


if __name__ == "__main__":
    main()
