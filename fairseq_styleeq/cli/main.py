"""The entry point: picks the subcommand, imports only its module, and turns failures into one line."""

import argparse
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from fairseq_styleeq import __version__
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.signals import exiting_on_signals

COMMANDS = {
    "transfer": "rewrite text in another style",
    "controls": "count the controls of each sentence",
    "compose": "write sentences from content words and counts",
    "styles": "list the styles",
    "profile": "compare a text with the known styles",
    "learn": "learn a new style from your own texts",
    "serve": "open the equalizer page",
    "download": "fetch the books of the literary corpus",
    "prepare": "turn a corpus into a data set for fairseq",
    "export": "turn checkpoints into a bundle",
    "checkpoint": "turn a bundle into a checkpoint for fairseq",
    "evaluate": "compute the papers' tables",
    "user-dir": "print the folder to give fairseq as --user-dir",
    "install-fairseq": "add fairseq to this Python environment",
}

# The libraries that each extra brings, by the names under which they are imported.
_EXTRAS = {
    "train": ("torch", "onnx", "safetensors", "sacremoses", "subword_nmt", "lemminflect"),
    "parse": ("spacy",),
    "stanza": ("stanza",),
    "evaluate": ("fasttext", "sacrebleu", "transformers"),
    "plot": ("matplotlib",),
    "web": ("fastapi", "starlette", "pydantic", "uvicorn"),
}

#: A batch of sentences makes many small objects and few cycles. By default, a tenth of a run is collecting.
_NEW_OBJECTS_PER_COLLECTION = 50_000
_BAD_INPUT = 2
_INTERRUPTED = 130
_STANDARD_OUTPUT = 1


class _Parser(argparse.ArgumentParser):
    """Reports a bad command line as any other bad input: one line, without the usage."""

    def error(self, message: str) -> NoReturn:
        raise StyleEQError(f"{message}; see `{self.prog} --help`")


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """A parser that lists every subcommand, and knows the options of `command`."""
    parser = _Parser(prog="styleeq", description="Rewrite English prose in another style.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == command:
            module = importlib.import_module(f"fairseq_styleeq.cli.{name.replace('-', '_')}")
            module.add_arguments(subparser)
            subparser.set_defaults(run_command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run `styleeq` and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        args = build_parser(arguments[0]).parse_args(arguments)
        with exiting_on_signals(), _plain_warnings():
            status: int = args.run_command(args)
        sys.stdout.flush()
    except StyleEQError as error:
        return _refuse(str(error))
    except ModuleNotFoundError as error:
        cure = _cure_for_missing(error.name or "")
        if cure is None:
            raise
        return _refuse(f"`styleeq {arguments[0]}` needs {error.name}; {cure}")
    except MemoryError:
        return _refuse("the machine ran out of memory; close other programs, or give the input in parts")
    except BrokenPipeError:
        _discard_output()
        return 0
    except OSError as error:
        if error.filename is None:  # a full disk under standard output would fail again at exit
            _discard_output()
        return _refuse(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Print the package's own warnings as one line each."""
    show_other = warnings.showwarning

    def show(message: Warning | str, *where: Any, **how: Any) -> None:
        if isinstance(message, StyleEQWarning):
            print(f"styleeq: warning: {message}", file=sys.stderr)
        else:
            show_other(message, *where, **how)

    with warnings.catch_warnings():
        warnings.simplefilter("always", StyleEQWarning)
        warnings.showwarning = show
        yield


def _cure_for_missing(module: str) -> str | None:
    library = module.partition(".")[0]
    if library == "fairseq":
        return "install fairseq-styleeq[train], then run `styleeq install-fairseq`"
    cures = (
        f"install fairseq-styleeq[{extra}]" for extra, libraries in _EXTRAS.items() if library in libraries
    )
    return next(cures, None)


def _refuse(message: str) -> int:
    print("styleeq: error:", *message.splitlines(), file=sys.stderr)
    return _BAD_INPUT


def _discard_output() -> None:
    """Keep Python's last flush of standard output from printing a traceback."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STANDARD_OUTPUT)
