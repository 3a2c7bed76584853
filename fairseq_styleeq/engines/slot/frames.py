"""Strip a source down to the frame that stays in free mode, and say what may go into its gaps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordings.sentence import WH_TAGS
from fairseq_styleeq.controls.wordlists import CONTROLS, ControlSet
from fairseq_styleeq.engines.slot.filling import Job
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.budget import AUTO, count_rows, override_counts, word_costs
from fairseq_styleeq.search.gaps import Frame, unopened_brackets

#: The names of the controls that list pronouns.
PRONOUNS = {control.name for control in CONTROLS if control.group == "pronouns" and control.words}
#: The tags of the words that open a clause or a phrase: conjunctions, prepositions and relatives.
_JOINT_TAGS = WH_TAGS | {"CC", "IN"}


def source_job(
    source: Source,
    counts: Ints,
    style: int | None,
    kept: set[str],
    controls: ControlSet,
    *,
    near: Draft | None = None,
    word_bonus: float = 0.0,
) -> Job:
    """The job of writing `source` with `counts`, where the words of the `kept` controls stay in place.

    Edit costs are reckoned from the draft `near`, or else from the source.
    """
    own = count_words(source.norms, controls)
    counts = counts.copy()
    for name in kept:
        counts[controls.names.index(name)] = own[name]
    if kept & PRONOUNS:  # their total follows them
        counts = override_counts(counts, {name: own[name] for name in kept}, controls)
    draft = _stays(source, kept, counts, controls)
    norms = source.norms_of(draft)
    staying = word_costs(norms, controls).sum(axis=0)
    budget = np.where(counts == AUTO, AUTO, np.maximum(counts - staying, 0))
    closed = [*source.closed_gaps(draft), *unopened_brackets(norms)]
    hints = _gap_words(source, near or source.whole, draft, controls)
    return Job(source, draft, Frame(norms, budget, counts, closed, hints, word_bonus), style)


def punctuation_job(source: Source, tags: Sequence[str], style: int | None, controls: ControlSet) -> Job:
    """The job of writing the marks anew. A new one may go only before a clause or a phrase.

    A semicolon or colon stays unless a conjunction follows, since nothing else would part its clauses.
    """
    needed = {
        place
        for place, norm in enumerate(source.norms[:-1])
        if norm in (";", ":") and tags[place + 1] != "CC"
    }
    (unset,) = count_rows([{}], controls)
    all_but_marks = set(controls.listed.values()) - {"punctuation"}
    job = source_job(replace(source, fixed=source.fixed | needed), unset, style, all_but_marks, controls)
    joints = {
        place
        for place in range(1, len(tags))
        if tags[place] in _JOINT_TAGS and source.norms[place] != "of" and tags[place - 1] != "IN"
    }
    closed = [
        gap for gap, place in enumerate([*job.draft, None]) if not (job.frame.hints[gap] or place in joints)
    ]
    return job._replace(frame=replace(job.frame, closed=[*job.frame.closed, *closed]))


def _stays(source: Source, kept: set[str], counts: Ints, controls: ControlSet) -> Draft:
    """The content and the words to keep, with the brackets and parts of names that the counts allow."""
    room = np.where(counts == AUTO, len(source.norms), counts)
    draft: Draft = []
    open_brackets: list[bool] = []
    for place, norm in enumerate(source.norms):
        if norm not in controls.listed:
            stays = open_brackets.pop() if norm == ")" and open_brackets else True
        else:
            before_kept_nt = "negation" in kept and source.norms[place + 1 : place + 2] == ["n't"]
            stays = norm == "(" or place in source.fixed or controls.listed[norm] in kept or before_kept_nt
            if stays:
                left = room - word_costs([norm], controls)[0]
                stays = place in source.terms or bool((left >= np.minimum(room, 0)).all())
                room = left if stays else room
            if norm == "(":
                open_brackets.append(stays)
        if stays:
            draft.append(place)
    return draft


def _gap_words(source: Source, whole: Draft, staying: Draft, controls: ControlSet) -> list[list[str]]:
    """The listed words that `whole` has before, between and after its pieces that are `staying`."""
    gaps: list[list[str]] = [[]]
    places = set(staying)
    for piece, norm in zip(whole, source.norms_of(whole), strict=True):
        if piece in places:
            gaps.append([])
        elif norm in controls.listed:
            gaps[-1].append(norm)
    return gaps
