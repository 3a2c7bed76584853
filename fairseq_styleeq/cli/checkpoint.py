"""`styleeq checkpoint`: a bundle back to a checkpoint for fairseq's own commands."""

import argparse
import logging
import shlex
import sys
from pathlib import Path

from fairseq_styleeq.compat.install import require_fairseq


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE", help="literary, bible, prose, or a bundle's folder")
    parser.add_argument(
        "-o", "--out", required=True, type=Path, metavar="DIR", help="gets checkpoint.pt and its dictionary"
    )
    parser.add_argument("--style", help="which of several learned styles the checkpoint is to write")


def run(args: argparse.Namespace) -> int:
    require_fairseq("`styleeq checkpoint`")
    logging.getLogger("fairseq").setLevel(logging.WARNING)
    from fairseq_styleeq.export.unpacking import CHECKPOINT_FILE, unpack_bundle

    unpacked = unpack_bundle(args.bundle, args.out, style=args.style)
    out, path, bundle = (
        shlex.quote(str(each)) for each in (args.out, args.out / CHECKPOINT_FILE, args.bundle)
    )
    task = f'--user-dir "$(styleeq user-dir)" --task {unpacked.task}'
    model = "".join(
        f" --{name.replace('_', '-')} {shlex.quote(str(value))}" for name, value in unpacked.options.items()
    )
    print(
        f"Wrote {path}. To decode with it:",
        f"  fairseq-interactive {out} {task} --path {path} --target-style STYLE",
        f"To train it on DATA from `styleeq prepare --vocabulary-from {bundle}`, add an optimizer to:",
        f"  fairseq-train DATA {task} --arch {unpacked.architecture}{model} --finetune-from-model {path}",
        sep="\n",
        file=sys.stderr,
    )
    return 0
