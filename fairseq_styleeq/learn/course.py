"""From pairs to a style in a bundle: the part that learning from texts and from pairs have in common."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fairseq_styleeq import __version__
from fairseq_styleeq.corpora.criticism import approved_signs
from fairseq_styleeq.corpora.exchanges import learn_own_exchanges
from fairseq_styleeq.corpora.literary import seeded_hash
from fairseq_styleeq.engines.bundle import MANIFEST, Bundle
from fairseq_styleeq.engines.rewriter import learned
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.learn.destination import add_style, check_name, find_host
from fairseq_styleeq.learn.fitting import fit_adapter
from fairseq_styleeq.learn.lessons import Lessons
from fairseq_styleeq.learn.report import Report, report_on
from fairseq_styleeq.learn.sitting import Progress, Sitting, sitting_in

PathLike = str | os.PathLike[str]
#: The default time is the first for a text of `_FEW_WORDS`, and a minute more for each doubling of it.
_LEAST_MINUTES, _MOST_MINUTES = 3, 6
_FEW_WORDS = 2000


class Course:
    """A request to learn the style `name` into the bundle `out`. Making one checks it.

    `model` is a rewriter's bundle to add to. `minutes` is the time for everything, and `updates` sets the
    length of the training instead, so that the same `seed` gives the same style.
    """

    def __init__(
        self,
        name: str,
        out: PathLike,
        *,
        model: PathLike | None = None,
        minutes: float | None = None,
        updates: int | None = None,
        seed: int = 1,
        progress: Progress | None = None,
    ) -> None:
        self.name, self.seed = name.lower(), seed
        self._out, self._given = Path(out), Path(model) if model else None
        self._minutes, self._updates, self._progress = minutes, updates, progress
        if minutes is not None and not 0 < minutes < math.inf:
            raise StyleEQError(f"cannot learn for {minutes:g} minutes; give a number above 0")
        if updates is not None and updates < 1:
            raise StyleEQError(f"cannot train for {updates} updates; give 1 or more")
        #: The bundle with the weights.
        self.model = learned.model_bundle(find_host(self._out, self._given))
        check_name(self.name, self.model)

    def resumable(self, texts: Sequence[Sequence[str]]) -> AbstractContextManager[Sitting]:
        """It goes on from an earlier one, if that was stopped and had the same texts and options."""
        if (self._out / MANIFEST).exists() and self.name in Bundle.open(self._out).styles:
            warnings.warn(f"{self._out} has {self.name} already; it is learned afresh", StyleEQWarning, 3)
        words = sum(len(text.split()) for group in texts for text in group)
        usual = min(_LEAST_MINUTES + max(math.log2(words / _FEW_WORDS), 0), _MOST_MINUTES)
        minutes, out = self._minutes or usual, self._out.resolve()
        key = seeded_hash(
            self.seed, [texts, minutes, self._updates, learned.model_hash(self.model), __version__]
        )
        folder = out.with_name(f".{out.name}.{self.name}.learning")
        return sitting_in(folder, str(key), minutes, self._progress)

    def teach(self, style: Mapping[str, Any], lessons: Lessons, sitting: Sitting) -> Report:
        """Fit the adapter, store it, and try it. `style` is its entry in the manifest."""
        if not lessons.training or not lessons.held_out:
            raise StyleEQError("the model could put too few of the sentences in other words; give more prose")
        pairs = lessons.taught(self.name)
        adapter, updates = fit_adapter(self.model, pairs, sitting, updates=self._updates, seed=self.seed)
        sitting.tell("Trying it", 0, 0)
        entry = learned.Learned(
            model=learned.model_hash(self.model), longest=lessons.longest, updates=updates, seed=self.seed
        )
        files = {
            learned.adapter_file(self.name): adapter,
            learned.signs_file(self.name): approved_signs(pairs),
            learned.exchanges_file(self.name): learn_own_exchanges(lessons.training),
            learned.pairs_file(self.name): {"training": lessons.training, "held_out": lessons.held_out},
        }
        host = find_host(self._out, self._given)  # Another style may have joined it meanwhile.
        return report_on(add_style(self._out, host, style, asdict(entry), files), self.name, lessons)


def learn_again(name: str, out: PathLike, **options: Any) -> Report:
    """Fit a style of the bundle `out` to this release's model, from the pairs that the bundle keeps."""
    course = Course(name, out, **options)
    held = Bundle.open(out) if Path(out, MANIFEST).exists() else None
    if not held or learned.pairs_file(course.name) not in held.files:
        raise StyleEQError(
            f"{out} has no learned style {course.name} to fit again; "
            "give either files of text in the style, or --pairs FILE"
        )
    longest = held.manifest["learned"][course.name]["longest"]
    lessons = Lessons(**held.json(learned.pairs_file(course.name)), longest=longest)
    with course.resumable(lessons.training) as sitting:
        return course.teach(held.manifest["styles"][held.styles.index(course.name)], lessons, sitting)
