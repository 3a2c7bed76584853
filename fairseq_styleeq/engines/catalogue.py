"""Which bundle serves which style and mode. Bundles are opened, and engines loaded, when first needed."""

from __future__ import annotations

import importlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fairseq_styleeq.controls.wordlists import BUILT_IN, ControlSet
from fairseq_styleeq.engines.bundle import SHIPPED_FOLDER, Bundle
from fairseq_styleeq.engines.protocol import Engine, Route
from fairseq_styleeq.engines.records import Style
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.errors import StyleEQError, unknown_name

#: A style's default is the first mode of the first of these that has it...
SHIPPED = tuple(SHIPPED_FOLDER / name for name in ("literary", "bible", "prose"))
#: ...but for these styles the last comes first: it breaks few enough of their sentences (docs/results.md).
REWRITTEN_BY_DEFAULT = frozenset({"gothic", "philosophy", "scifi", "kjv"})
#: The folder and the class of each architecture's engine.
_ENGINES = {
    "styleeq_bart": ("rewriter", "RewriterEngine"),
    "styleeq_slot": ("slot", "SlotEngine"),
    "styleeq_copy": ("copy", "CopyEngine"),
}
#: What a bundle can serve besides its styles, and what each is called in a message.
REQUESTS = {
    "edit": "meet counts and limits",
    "narrate": "change the narrator",
    "counts": "set counts with no style",
    "siblings": "take counts from siblings",
    "compose": "compose from content words",
}


class Catalogue:
    """The bundle at `model`, if one is given, and behind it the shipped ones."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._folders = [folder for folder in SHIPPED if folder.is_dir()]
        self._model = None if model is None else Path(model)
        self._bundles: dict[Path, Bundle] = {}
        self._engines: dict[Path, Engine] = {}
        self._lock = threading.Lock()
        #: The controls that a request may name. Of a bundle's own, only word lists: it holds no code.
        self.controls = BUILT_IN
        if self._model:
            self._folders.insert(0, self._model)
            bundle = self._bundles[self._model] = Bundle.open(self._model)
            self.controls = ControlSet(tuple(control for control in bundle.controls.own if control.words))

    @property
    def styles(self) -> dict[str, Style]:
        """Every style by name. Of two with one name, the user's bundle's wins."""
        styles: dict[str, Style] = {}
        for bundle in self._opened():
            for style in _styles(bundle):
                first = styles.setdefault(style.name, style)
                if not first.rates:  # a bundle that learned from pairs has not seen the style's books
                    styles[style.name] = replace(first, rates=style.rates, usual=style.usual)
        return styles

    def bundles(self, style: str | None, *, request: str | None = None) -> list[Bundle]:
        """Those that have `style`, if one is given, and serve `request`, which is one of `REQUESTS`."""
        known = [bundle for bundle in self._opened() if style is None or _spelt(bundle, style)]
        if not known and style is not None and self._folders:
            raise unknown_name("style", style, self.styles)
        if style and style.lower() in REWRITTEN_BY_DEFAULT:
            known.sort(key=lambda bundle: bundle.directory not in (self._model, SHIPPED[-1]))
        return [bundle for bundle in known if request in (None, *bundle.manifest["requests"])]

    def modes(self, style: str) -> list[str]:
        """The modes of `style`, its default first."""
        return list(
            dict.fromkeys(mode for bundle in self.bundles(style) for mode in bundle.manifest["modes"])
        )

    def find(
        self, style: str | None, *, mode: str | None = None, request: str | None = None
    ) -> tuple[str | None, Bundle]:
        """A style's name as its bundle spells it, and the first bundle that serves all that is given."""
        for bundle in self.bundles(style, request=request):
            if mode in (None, *bundle.manifest["modes"]):
                return style and _spelt(bundle, style), bundle
        if style and mode not in (None, *self.modes(style)):
            raise StyleEQError(
                f"the style {style} has no mode {mode}; choose from: {', '.join(self.modes(style))}"
            )
        if style and request:
            others = [name for name in self.styles if self.bundles(name, request=request)]
            raise StyleEQError(
                f"the style {style} cannot {REQUESTS[request]}; choose from: {', '.join(others)}"
            )
        raise StyleEQError("the shipped models are missing; install fairseq-styleeq again, or give --model")

    def route(self, request: Request) -> Route:
        """The engines for `request`, with its style and mode as the bundle that serves it has them."""
        route = Route(request)
        if request.style or request.without_edits().counts:
            needs = "counts" if request.style is None else "siblings" if request.siblings else None
            wants_wordings = request.choices and request.style and "faithful" in self.modes(request.style)
            mode = request.mode or ("faithful" if wants_wordings else None)
            style, bundle = self.find(request.style, mode=mode, request=needs)
            request = replace(request, style=style, mode=mode or bundle.manifest["modes"][0])
            self.check_controls(bundle, style, request.own_controls)
            is_idle = request.strength == 0 and not request.without_edits().counts
            route = Route(request, None if is_idle else self._loader(bundle))
        if request.limits or request.counts != request.without_edits().counts:
            route = route._replace(
                editors=[self._loader(each) for each in self.bundles(None, request="edit")]
            )
        if request.narrator:
            route = route._replace(narrator=self._loader(self.find(None, request="narrate")[1]))
        return route

    def check_controls(self, bundle: Bundle, style: str | None, names: Iterable[str]) -> None:
        """An own control is only for the styles of the bundle that has it."""
        for name in names:
            if name not in bundle.controls.names:
                styles = ", ".join(next(self._opened()).styles)
                raise StyleEQError(f"the style {style} has no control {name}; choose from: {styles}")

    def engine(self, bundle: Bundle) -> Engine:
        """The engine of `bundle`, loaded once."""
        with self._lock:
            if bundle.directory not in self._engines:
                self._engines[bundle.directory] = _load_engine(bundle)
            return self._engines[bundle.directory]

    def _loader(self, bundle: Bundle) -> Callable[[], Any]:
        return partial(self.engine, bundle)

    def _opened(self) -> Iterator[Bundle]:
        for folder in self._folders:
            yield self._bundles.get(folder) or self._bundles.setdefault(folder, Bundle.open(folder))


def _styles(bundle: Bundle) -> list[Style]:
    return [
        Style(style["name"], style.get("description", ""), style.get("rates", {}), style.get("usual", {}))
        for style in bundle.manifest["styles"]
    ]


def _spelt(bundle: Bundle, name: str) -> str | None:
    return next((known for known in bundle.styles if known.lower() == name.lower()), None)


def _load_engine(bundle: Bundle) -> Engine:
    architecture = bundle.manifest["architecture"]
    if architecture not in _ENGINES:
        raise StyleEQError(
            f"{bundle.directory} has the unknown architecture {architecture!r}; upgrade fairseq-styleeq"
        )
    folder, name = _ENGINES[architecture]
    engine_class = getattr(importlib.import_module(f"{__package__}.{folder}.engine"), name)
    with bundle.reading_fields():
        engine: Engine = engine_class(bundle)
    return engine
