"""A request's options, declared once. The command line, Python and the page's schema all read `OPTIONS`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from fairseq_styleeq.controls.counting import check_settings, parse_settings
from fairseq_styleeq.controls.narrators import NARRATORS
from fairseq_styleeq.controls.wordlists import BUILT_IN, ControlSet
from fairseq_styleeq.errors import StyleEQError, unknown_name

#: From the one that goes furthest while it keeps the meaning, to the one that need not keep it.
MODES = ("rewrite", "faithful", "free")
KEEPS = ("negation", "pronouns", "dialogue")
MAX_ALTERNATIVES = 64


class Option(NamedTuple):
    """`name` is the keyword in Python and JSON. An option without a `flag` is not on the command line."""

    name: str
    flag: str | None
    kind: Literal["name", "number", "integer", "switch", "names", "terms", "counts"]
    metavar: str
    help: str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None

    def checked(self, value: Any, known: ControlSet = BUILT_IN) -> Any:
        """`value` as a request holds it. Names may be parted by commas, and counts written as NAME=N."""
        if self.kind == "counts" and isinstance(value, Mapping):
            return check_settings(value, known)
        if self.kind in ("names", "terms", "counts"):
            items = [value] if isinstance(value, str) else list(value)
            if self.kind == "counts":
                return parse_settings(items, known)
            if self.kind == "terms":
                return tuple(term for term in items if term.strip())
            return frozenset(map(self._chosen, " ".join(items).lower().replace(",", " ").split()))
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            least, most = self.bounds
            raise StyleEQError(f"{self._spoken} is {value}; give a number from {least} to {most}")
        return self._chosen(value) if self.choices else value

    @property
    def _spoken(self) -> str:
        return self.name.replace("_", "-")

    def _chosen(self, name: str) -> str:
        if name not in self.choices:
            raise unknown_name("thing to keep" if self.name == "keep" else self._spoken, name, self.choices)
        return name


def _option(default: Any, *description: Any, **limits: Any) -> Any:
    metadata = {"option": Option(*description, **limits)}
    return field(default_factory=lambda: default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Request:
    """How to rewrite each sentence. A `mode` or a `strength` of None is the style's default.

    In `counts`, an integer is a count and a string with a sign is a change. It may name any of the `known`
    controls.
    """

    style: str | None = _option(None, "to", "--to", "name", "STYLE", "the style; see `styleeq styles`")
    mode: str | None = _option(
        None,
        "mode",
        "--mode",
        "name",
        "MODE",
        "rewrite writes the whole sentence, and faithful changes words; both keep the meaning. "
        "free is the papers' own method, and may change it. Each style has its default",
        choices=MODES,
    )
    strength: float | None = _option(
        None, "strength", "--strength", "number", "0..1", "how much to change; 0 is nothing", bounds=(0, 1)
    )
    counts: Mapping[str, int | str] = _option(
        {},
        "counts",
        "--set",
        "counts",
        "NAME=N",
        "a count for each sentence, or with +N or -N a change to it",
    )
    limits: Mapping[str, int] = _option(
        {}, "limits", "--max", "counts", "NAME=N", "at most N in each sentence; one within it stays as it is"
    )
    narrator: str | None = _option(
        None,
        "narrator",
        "--narrator",
        "name",
        "she|he|they",
        "turn first-person narration into third, and leave speech alone",
        choices=tuple(NARRATORS),
    )
    keep: frozenset[str] = _option(
        frozenset(),
        "keep",
        "--keep",
        "names",
        "KINDS",
        f"leave alone any of {','.join(KEEPS)}",
        choices=KEEPS,
    )
    keep_words: tuple[str, ...] = _option(
        (), "keep_words", "--keep-word", "terms", "TERM", "leave a term alone"
    )
    n_best: int = _option(
        1, "n_best", "--n-best", "integer", "K", "up to K outputs a sentence", bounds=(1, MAX_ALTERNATIVES)
    )
    siblings: int = _option(
        0,
        "siblings",
        "--siblings",
        "integer",
        "N",
        "in free mode, take the counts from N sentences of the target style, as the StyleEQ paper does",
        bounds=(0, MAX_ALTERNATIVES),
    )
    seed: int = _option(0, "seed", "--seed", "integer", "N", "for the choice of siblings")
    choices: bool = _option(False, "choices", None, "switch", "", "find other wordings of each changed place")
    known: ControlSet = BUILT_IN

    def __post_init__(self) -> None:
        for attribute, option in OPTIONS.items():
            if (value := getattr(self, attribute)) is not None:
                object.__setattr__(self, attribute, option.checked(value, self.known))
        for name, limit in self.limits.items():
            if not isinstance(limit, int):
                raise StyleEQError(f"the most for {name} cannot be {limit!r}; give a count with no sign")

    @property
    def controls(self) -> tuple[str, ...]:
        """The names of the counts that are set or limited."""
        return (*self.counts, *self.limits)

    @property
    def own_controls(self) -> list[str]:
        """Those among `controls` that are a bundle's own."""
        return [control.name for control in self.known.own if control.name in self.controls]

    def without_edits(self) -> Request:
        """What the style's engine is asked. Only in free mode does that meet counts, and none of shape."""
        counts = {
            name: count
            for name, count in self.counts.items()
            if self.mode == "free" and name in self.known.names
        }
        return replace(self, counts=counts, limits={}, narrator=None)

    @classmethod
    def of(cls, options: Mapping[str, Any], known: ControlSet = BUILT_IN) -> Request:
        """The request that a user's options make. One that is None has its default."""
        attributes = {option.name: attribute for attribute, option in OPTIONS.items()}
        if unknown := options.keys() - attributes.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; choose from: {', '.join(attributes)}")
        given = {attributes[name]: value for name, value in options.items() if value is not None}
        request = cls(**given, known=known)
        if not (request.style or request.controls or request.narrator):
            raise StyleEQError(
                "nothing is asked for; give a style with --to, or an edit with --set, --max or --narrator"
            )
        if request.siblings and request.mode != "free":
            raise StyleEQError("siblings are for free mode only; add --mode free")
        for name in request.own_controls:
            if request.mode != "free" or name in request.limits:
                raise StyleEQError(f"{name} is the bundle's own control; give it with --mode free and --set")
        return request


#: By the attribute of `Request` that holds each.
OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Request) if each.metadata}
