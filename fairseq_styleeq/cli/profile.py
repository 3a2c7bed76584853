"""`styleeq profile`: a text's rates beside each known style's."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli import overwriting, streams
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.profile.comparing import Profile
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
    parser.add_argument("--plot", metavar="FILE", help="also save a plot, as .png, .svg or .pdf")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    parser.add_argument(
        "--no-parse", action="store_true", help="leave out s, sbar, advp and frag, which are slow"
    )
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    paths, done = args.files or [None], 0.0
    if args.plot:
        plot_format = PurePath(args.plot).suffix.lower().lstrip(".")
        if plot_format not in _PLOT_FORMATS:
            raise StyleEQError(f"cannot tell the format of {args.plot}; end its name in .png, .svg or .pdf")
        overwriting.check_plot(args.plot, paths)
        from fairseq_styleeq.profile.plot import plot_profile

    def passages() -> Iterator[Passage]:
        nonlocal done
        for number, path in enumerate(paths):
            with streams.input_document(path, format=args.input_format) as document:
                for passage in document.passages():
                    done = (number + document.progress) / len(paths)
                    yield passage

    rewriter = Rewriter(args.model)
    profile = rewriter.profile_passages(
        streams.with_progress(passages(), lambda: done), parse=not args.no_parse
    )
    if args.plot:
        streams.write_output(args.plot, [plot_profile(profile, file_format=plot_format)])
    if args.format == "json":
        streams.write_output(None, [streams.json_line(profile.to_json())])
    else:
        print(*_table(profile), "", *_verdict(profile), sep="\n")
    if profile.tokens < _RELIABLE_TOKENS:
        streams.warn(f"the text has only {profile.tokens} tokens, so its rates are mostly chance")
    return 0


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
