"""Counts by lookup, and the counts that a user asks for."""

import re
from collections.abc import Iterable, Mapping

from fairseq_styleeq.controls.wordlists import BUILT_IN, PARSE_NAMES, WORD_CONTROLS, ControlSet, find_control
from fairseq_styleeq.errors import StyleEQError

_ZERO = {control.name: 0 for control in WORD_CONTROLS}
_TOTALS = [control for control in WORD_CONTROLS if control.parts]


def count_words(norms: Iterable[str], controls: ControlSet = BUILT_IN) -> dict[str, int]:
    """The word-list counts of a sentence, given the norms of its tokens."""
    counts = _ZERO | {control.name: 0 for control in controls.own if control.words}
    listed = controls.listed
    for norm in norms:
        if norm in listed:
            counts[listed[norm]] += 1
    for total in _TOTALS:
        counts[total.name] = sum(counts[part] for part in total.parts)
    return counts


def check_settings(
    settings: Mapping[str, int | str], controls: ControlSet = BUILT_IN
) -> dict[str, int | str]:
    """Validate settings of counts. An integer is a count; a string with a sign is a change to the source's.

    >>> check_settings({"Negation": "0", "conjunction": "+1"})
    {'negation': 0, 'conjunction': '+1'}
    """
    checked: dict[str, int | str] = {}
    for name, value in settings.items():
        if type(value) is int and 0 <= value <= 9999 and name in _ZERO:
            checked[name] = value
            continue
        control = find_control(name, controls)
        text = str(value).strip()
        if not re.fullmatch(r"[+-]?[0-9]{1,4}", text) or (isinstance(value, int) and text[0] == "-"):
            raise StyleEQError(
                f"{control.name} cannot be {value!r}; give a count up to 9999, or a change such as '-1'"
            )
        checked[control.name] = text if text[0] in "+-" else int(text)
    return checked


def parse_settings(items: Iterable[str], controls: ControlSet = BUILT_IN) -> dict[str, int | str]:
    """Read `NAME=N`, `NAME=+N` and `NAME=-N`. An item may hold several, between commas or spaces."""
    settings: dict[str, int | str] = {}
    for item in items:
        for setting in item.replace(",", " ").split():
            name, equals, value = setting.partition("=")
            if not equals:
                raise StyleEQError(f"{setting!r} sets no count; write NAME=N, NAME=+N or NAME=-N")
            settings[name] = value
    return check_settings(settings, controls)


def sets_parse_count(settings: Iterable[str]) -> bool:
    """Whether any of the counts that are set needs a parser."""
    return not PARSE_NAMES.isdisjoint(settings)


def resolve_settings(settings: Mapping[str, int | str], source: Mapping[str, int]) -> dict[str, int]:
    """The counts that `settings` ask of a sentence with the counts `source`.

    A change may lead below zero. A change to a count that `source` lacks is left out.
    """
    return {
        name: source[name] + int(value) if isinstance(value, str) else value
        for name, value in settings.items()
        if name in source or not isinstance(value, str)
    }


def unmet_settings(
    settings: Iterable[str], requested: Mapping[str, int], counts: Mapping[str, int]
) -> tuple[str, ...]:
    """The names among `settings` whose requested count an output with `counts` is not known to have."""
    return tuple(name for name in settings if name not in requested or counts.get(name) != requested[name])
