"""`styleeq profile`: a text's rates beside each known style's, or the sentences least like one."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePath

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli import overwriting, streams
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.profile.comparing import Profile
from fairseq_styleeq.profile.outliers import Manuscript, Outlier
from fairseq_styleeq.text.passages import Passage

_PLOT_FORMATS = ("png", "svg", "pdf")
_RELIABLE_TOKENS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="documents in any of the formats, taken together; or standard input",
    )
    streams.add_format_argument(parser)
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--plot", metavar="FILE", help="also save a plot, as .png, .svg or .pdf")
    either.add_argument(
        "--outliers",
        type=int,
        metavar="N",
        help="instead of the rates, list the N sentences that sound least like a style, each with a rewrite",
    )
    parser.add_argument("--to", metavar="STYLE", help="the style for --outliers")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    parser.add_argument(
        "--no-parse", action="store_true", help="leave out s, sbar, advp and frag, which are slow"
    )
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    if (args.outliers is None) != (args.to is None):
        raise StyleEQError("--outliers N and --to STYLE go together; give both")
    paths = args.files or [None]
    if args.outliers is None:
        _print_profile(paths, args)
    else:
        _print_outliers(paths, args)
    return 0


def _manuscripts(paths: Sequence[str | None], input_format: str | None) -> Iterator[Manuscript]:
    """Each is open until the next is asked for. One bar shows the progress through them all."""
    done = 0.0

    def read() -> Iterator[tuple[Manuscript, Passage]]:
        nonlocal done
        for number, path in enumerate(paths):
            with streams.input_document(path, format=input_format) as document:
                manuscript = Manuscript.of(path or "-", document)
                for passage in manuscript.passages:
                    done = (number + document.progress) / len(paths)
                    yield manuscript, passage

    for manuscript, own in groupby(streams.with_progress(read(), lambda: done), key=lambda pair: pair[0]):
        yield manuscript._replace(passages=(passage for _, passage in own))


def _print_profile(paths: Sequence[str | None], args: argparse.Namespace) -> None:
    if args.plot:
        plot_format = PurePath(args.plot).suffix.lower().lstrip(".")
        if plot_format not in _PLOT_FORMATS:
            raise StyleEQError(f"cannot tell the format of {args.plot}; end its name in .png, .svg or .pdf")
        overwriting.check_plot(args.plot, paths)
        from fairseq_styleeq.profile.plot import plot_profile

    passages = (passage for each in _manuscripts(paths, args.input_format) for passage in each.passages)
    profile = Rewriter(args.model).profile_passages(passages, parse=not args.no_parse)
    if args.plot:
        streams.write_output(args.plot, [plot_profile(profile, file_format=plot_format)])
    if args.format == "json":
        streams.write_output(None, [streams.json_line(profile.to_json())])
    else:
        print(*_table(profile), "", *_verdict(profile), sep="\n")
    if profile.tokens < _RELIABLE_TOKENS:
        streams.warn(f"the text has only {profile.tokens} tokens, so its rates are mostly chance")


def _print_outliers(paths: Sequence[str | None], args: argparse.Namespace) -> None:
    manuscripts = _manuscripts(paths, args.input_format)
    outliers = Rewriter(args.model).outliers_in(manuscripts, to=args.to, number=args.outliers)
    if args.format == "json":
        streams.write_output(None, [streams.json_line({"outliers": [each.to_json() for each in outliers]})])
    else:
        print(*(_entry(outlier, args.to) for outlier in outliers), sep="\n\n")


def _entry(outlier: Outlier, style: str) -> str:
    place = (
        f"{outlier.file}:{outlier.line}" if outlier.line else f"{outlier.file}, paragraph {outlier.paragraph}"
    )
    verdict = f"sounds more like {outlier.nearer}" if outlier.nearer else f"still sounds most like {style}"
    stays = f"It stays: {outlier.mode} mode has no safe change to offer."
    rewrite = f"+ {outlier.rewrite}" if outlier.rewrite else f"  {stays}"
    return f"{place}: {verdict} ({outlier.score:+.1f})\n  - {outlier.text}\n  {rewrite}"


def _table(profile: Profile) -> Iterator[str]:
    distances = profile.distances

    def row(label: str, own: str, cells: Mapping[str, str]) -> str:
        return f"{label:<20} {own:>6}" + "".join(f" {cells[name]:>{max(len(name), 6)}}" for name in distances)

    yield row("per 100 tokens", "text", {name: name for name in distances})
    for control, rate in profile.rates.items():
        known = {name: style.rates.get(control) for name, style in profile.styles.items()}
        yield row(
            control, f"{rate:.1f}", {name: "-" if x is None else f"{x:.1f}" for name, x in known.items()}
        )
    yield row("distance", "", {name: f"{distance:.2f}" for name, distance in distances.items()})


def _verdict(profile: Profile) -> Iterator[str]:
    nearest = profile.styles[profile.nearest]
    yield f"Nearest style: {nearest.name} (from {profile.sentences:,} sentences). It differs most in"
    for control in list(profile.gaps(nearest.name))[:3]:
        yield f"  {control}: {profile.rates[control]:.1f} against {nearest.rates[control]:.1f}"
