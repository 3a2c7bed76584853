"""Learning a style from an author's texts, with no pairs."""

from collections.abc import Sequence
from typing import Any

from fairseq_styleeq.corpora.parallel_recipe import describe_style
from fairseq_styleeq.learn.course import Course, PathLike
from fairseq_styleeq.learn.lessons import Lessons, set_aside
from fairseq_styleeq.learn.paraphrasing import paraphrases, usual_limit
from fairseq_styleeq.learn.reading import read_runs
from fairseq_styleeq.learn.report import Report


def learn_texts(name: str, paths: Sequence[PathLike], out: PathLike, **options: Any) -> Report:
    """Add the style of these files and folders to the bundle `out`. The `options` are those of `Course`."""
    course = Course(name, out, **options)
    runs = read_runs(paths)
    sentences = [sentence for run in runs for sentence in run]
    longest = usual_limit(sentences)
    with course.resumable(runs) as sitting:
        pairs = paraphrases(course.model, *set_aside(runs, course.seed), longest=longest, sitting=sitting)
        style = describe_style(course.name, "learned from texts", sentences)
        return course.teach(style, Lessons(*pairs, longest), sitting)
