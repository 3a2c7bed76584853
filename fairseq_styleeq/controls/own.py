"""A researcher's own controls: word lists from a file, and functions that other packages register.

>>> controls = with_control(BUILT_IN, "Hedge", ["perhaps", "Maybe"])
>>> controls.names[-1], controls.listed["maybe"]
('hedge', 'hedge')
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.metadata import entry_points
from numbers import Integral
from pathlib import Path
from typing import Any

from fairseq_styleeq.controls.wordlists import BUILT_IN, SHAPE_NAMES, Control, ControlSet, describe_controls
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import read_text
from fairseq_styleeq.text.tokens import is_word, words

ENTRY_POINTS = "fairseq_styleeq.controls"
#: A request uses these words for other things.
_RESERVED = SHAPE_NAMES | {"style", "narrator"}


def read_controls(sources: Iterable[str]) -> ControlSet:
    """The built-in controls and those of `sources`, each a file of word lists or an entry point's name."""
    controls = BUILT_IN
    for source in sources:
        if source in entry_points(group=ENTRY_POINTS).names:
            _function(source)  # so that a broken one is named before any long work
            controls = with_control(controls, source, ())
        elif Path(source).exists():
            controls = _with_file(controls, source)
        else:
            raise StyleEQError(
                f"{source} is neither a file nor an entry point of {ENTRY_POINTS}; "
                "check the path, or install the package that registers it"
            )
    return controls


def described_controls(description: Any) -> ControlSet:
    """The inverse of `describe_controls`. It loads no function. Only own controls need their order kept."""
    if description == describe_controls():
        return BUILT_IN
    built_in = list(describe_controls().items())
    if not isinstance(description, dict) or list(description.items())[: len(built_in)] != built_in:
        raise StyleEQError("it was made with other built-in controls")
    controls = BUILT_IN
    for name, listed in list(description.items())[len(built_in) :]:
        if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
            raise StyleEQError(f"the control {name!r} has no list of words")
        controls = with_control(controls, name, listed)
    return controls


def with_control(controls: ControlSet, name: str, spellings: Sequence[str]) -> ControlSet:
    """`controls` and one more. With no words, it is counted by the entry point `name`."""
    name = name.lower()
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise StyleEQError(f"{name!r} cannot name a control; use a letter, then letters, digits, - and _")
    if name in controls.names or name in _RESERVED:
        raise StyleEQError(f"the name {name} is taken; call the control something else")
    listed = tuple(dict.fromkeys(map(_norm, spellings)))
    for word in listed:
        if word in controls.listed:
            raise StyleEQError(f"{word!r} is on the list of {controls.listed[word]} already; leave it out")
    return ControlSet((*controls.own, Control(name, "own", name, " ".join(listed[:5]), words=listed)))


def count_by_functions(norms: Sequence[str], names: Iterable[str]) -> dict[str, int]:
    """What the entry points called `names` count in a sentence."""
    counts = {}
    for name in names:
        function = _function(name)
        try:
            count = function(list(norms))
        except Exception as error:  # the function is the user's
            raise StyleEQError(f"the control {name} fails on {' '.join(norms)!r}: {error!r}") from error
        if not isinstance(count, Integral) or not 0 <= int(count) <= 9999:
            raise StyleEQError(
                f"the control {name} gives {count!r} for {' '.join(norms)!r}; return a count up to 9999"
            )
        counts[name] = int(count)
    return counts


def _with_file(controls: ControlSet, path: str) -> ControlSet:
    before = controls
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (entry := line.partition("#")[0].strip()):
            continue
        name, _, listed = entry.partition(":")
        try:
            if not (spellings := listed.replace(",", " ").split()):
                raise StyleEQError("no words follow a name; write it like `hedge: perhaps maybe`")
            controls = with_control(controls, name.strip(), spellings)
        except StyleEQError as error:
            raise StyleEQError(f"{path}, line {number}: {error}") from error
    if controls == before:
        raise StyleEQError(f"{path} has no control; write a line like `hedge: perhaps maybe`")
    return controls


def _norm(spelt: str) -> str:
    norms = words(spelt.lower())
    if len(norms) != 1 or not is_word(norms[0]):
        raise StyleEQError(f"{spelt!r} is not one word; count marks and phrases with a function")
    return norms[0]


@cache
def _function(name: str) -> Callable[[list[str]], object]:
    entry = next(
        (each for each in entry_points(group=ENTRY_POINTS) if each.name.lower() == name.lower()), None
    )
    if entry is None:
        raise StyleEQError(f"the control {name} is a function; install the package that registers it")
    try:
        function: Callable[[list[str]], object] = entry.load()
    except Exception as error:  # whatever the user's module raises
        raise StyleEQError(f"the control {name} cannot be loaded from {entry.value}: {error!r}") from error
    return function
