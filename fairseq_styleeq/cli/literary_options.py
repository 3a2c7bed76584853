"""The options that `styleeq evaluate literary` and `styleeq evaluate study` share: data, models and cache."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.errors import StyleEQError

if TYPE_CHECKING:
    from fairseq_styleeq.evaluation.cache import Cache
    from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
    from fairseq_styleeq.evaluation.literary.systems import BundleModel, CheckpointModel


class Models(NamedTuple):
    bundles: "list[BundleModel]"
    checkpoints: "list[CheckpointModel]"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder that `styleeq prepare` wrote")
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="[NAME=]PATH",
        help="a bundle's folder or a checkpoint's file; repeatable (default: the shipped ones for DATA)",
    )
    parser.add_argument("--split", choices=("valid", "test"), default="test", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the samples (default: 0)")
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keeps classifiers, outputs and scores (default: DATA/cache)",
    )


def open_corpus(args: argparse.Namespace) -> "tuple[PreparedCorpus, Cache]":
    from fairseq_styleeq.evaluation.cache import Cache
    from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus

    return PreparedCorpus(args.data, split=args.split, seed=args.seed), Cache(
        args.cache or args.data / "cache"
    )


def open_models(args: argparse.Namespace, corpus: "PreparedCorpus", cache: "Cache") -> Models:
    from fairseq_styleeq.evaluation.literary.systems import BundleModel, CheckpointModel

    models = Models([], [])
    for option in args.model or _shipped_for(corpus):
        name, _, place = (
            option.partition("=") if "=" in option and not Path(option).exists() else ("", "", option)
        )
        path = Path(place)
        if path.is_dir():
            models.bundles.append(BundleModel(name or path.resolve().name, path, corpus, cache))
        elif path.is_file():
            models.checkpoints.append(CheckpointModel(name, path, corpus, cache))
        else:
            raise StyleEQError(
                f"{path} does not exist; give --model a bundle's folder or a checkpoint's file"
            )
    names = ["copy", *(model.name for group in models for model in group)]
    for name in names:
        if names.count(name) > 1:
            raise StyleEQError(f"two systems are called {name}; tell them apart with --model NAME=PATH")
    return models


def _shipped_for(corpus: "PreparedCorpus") -> list[str]:
    """The folders of the shipped bundles that have the corpus's styles, or that compose and so need none."""
    return [
        str(bundle.directory)
        for bundle in Catalogue().bundles(None)
        if set(corpus.styles) <= set(bundle.styles) or "compose" in bundle.manifest["requests"]
    ]
