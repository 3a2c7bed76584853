"""An author's sentences in other words, as the sources of pairs whose targets are the author's own.

Most paraphrases are into plain English. Those into the other styles show what this author does not write,
which is all that there is to learn from one who writes plainly.
"""

import random
import re
from collections.abc import Container, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fairseq_styleeq.batching import batched
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.guards import Guards, Reading
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.learned import trained_styles
from fairseq_styleeq.engines.rewriter.network import Network
from fairseq_styleeq.engines.rewriter.prompt import FREE_LEVEL, PLAIN, USUAL_LEVEL, Prompt, typed_plainly
from fairseq_styleeq.engines.rewriter.spelling import respelt
from fairseq_styleeq.learn.lessons import Pair
from fairseq_styleeq.learn.reading import Run
from fairseq_styleeq.learn.sitting import Sitting
from fairseq_styleeq.text.sentences import split_sentences

#: On two cores, so many take about a quarter of the time.
_DRAFTS_A_MINUTE = 700
_DRAFTS_A_BATCH = 200
_USUAL_PERCENTILE, _LONGEST_SHORT = 80, 20
#: People seldom run sentences together into more words than this.
_LONGEST_JOINED = 32
#: Its forms are in no modern text, so there is no use in learning to undo them.
_UNUSED_STYLE = "kjv"
_JOINT = re.compile(r"(And|But|So|Or|Yet|For|Because|Though)\b")
_HARD_STOP = re.compile(r'[?!"] "?[A-Z]|\. "')
_SEMICOLON = re.compile(r";(?= (?:and|but|for|or|so|yet|though) )")
_NEEDLESS_COMMA = re.compile(
    r",(?= (?:that|when|because|if|as|than|to|in|with|by|(?:and|or)(?! (?:I|we|you|he|she|it|they|the) )) )"
)
_SUBJECT = re.compile(r"\b(?:I|we|he|she|they)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+")


class _Task(NamedTuple):
    passage: str
    style: str


def usual_limit(sentences: Sequence[str]) -> int | None:
    """The words that a sentence of this author seldom exceeds, if the author writes short ones."""
    limit = round(np.percentile([len(sentence.split()) for sentence in sentences], _USUAL_PERCENTILE))
    return limit if limit <= _LONGEST_SHORT else None


def paraphrases(
    model: Bundle, training: Sequence[Run], held_out: Sequence[Run], *, longest: int | None, sitting: Sitting
) -> tuple[list[Pair], list[Pair]]:
    """The pairs of both kinds of runs, as far as the guards pass them."""
    styles = [style for style in trained_styles(model) if style != _UNUSED_STYLE]
    trials = _tasks(held_out, styles, longest)[:_DRAFTS_A_BATCH]
    tasks = trials + _tasks(training, styles, longest)[: round(_DRAFTS_A_MINUTE * sitting.minutes)]
    names = {name for run in (*training, *held_out) for sentence in run for name in _NAME.findall(sentence)}
    network, sources = Network(model), sitting.recall()
    for batch in batched(tasks[len(sources) :], _DRAFTS_A_BATCH):
        sitting.tell("Paraphrasing", len(sources) / len(tasks))
        sources += _sources(network, batch, names)
        sitting.remember(sources)
    pairs = [(source, task.passage) for source, task in zip(sources, tasks, strict=True)]
    one_of_each = {pair[1]: pair for pair in reversed(_usable(pairs[: len(trials)]))}
    return _usable(pairs[len(trials) :]), [*one_of_each.values()][::-1]


def _usable(pairs: Sequence[Pair]) -> list[Pair]:
    return [(source, target) for source, target in dict.fromkeys(pairs) if source]


def _tasks(runs: Sequence[Run], styles: Sequence[str], longest: int | None) -> list[_Task]:
    """Each passage into plain English and one other style, and only then into the rest."""
    passages = dict.fromkeys(passage for run in runs for passage in _passages(run, longest))
    first, later = [], []
    for passage in passages:
        order = sorted(random.Random(passage).sample(styles, len(styles)), key=lambda style: style != PLAIN)
        first += [_Task(passage, style) for style in order[:2]]
        later += [_Task(passage, style) for style in order[2:]]
    return first + later


def _passages(run: Run, longest: int | None) -> Iterator[str]:
    """Each sentence, and each stretch of them that another writer might have made into one."""
    for start, end in combinations(range(len(run) + 1), 2):
        passage = typed_plainly(" ".join(run[start:end]))
        is_one_sentence_long = (longest or _LONGEST_JOINED) < len(passage.split()) <= _LONGEST_JOINED
        if end == start + 1 or (is_one_sentence_long and not _HARD_STOP.search(passage)):
            yield passage


def _sources(network: Network, tasks: Sequence[_Task], names: Container[str]) -> list[str]:
    """A paraphrase for each. Where the guards refuse it, or it changes nothing, that is empty."""
    sentences = [run_together(task.passage, names) for task in tasks]
    prompts = [
        Prompt(task.style, FREE_LEVEL if task.style == PLAIN else USUAL_LEVEL, {}, text)
        for task, text in zip(tasks, sentences, strict=True)
    ]
    guards = Guards(Request(mode="rewrite"))  # With no style, any word may give way to another.
    sources = []
    for task, sentence, outputs in zip(tasks, sentences, network.decode(prompts), strict=True):
        draft = respelt(outputs[0].text, sentence) if outputs else sentence
        is_refused = guards.broken(Reading(sentence), Reading(draft))
        source = sentence if is_refused else run_together(draft, names)
        source = lightly_punctuated(source) if task.style == PLAIN else source
        sources.append("" if source == task.passage else source)
    return sources


def lightly_punctuated(text: str) -> str:
    """`text` without the marks that most writers of today leave out."""
    return _NEEDLESS_COMMA.sub("", _SEMICOLON.sub(",", text))


def run_together(text: str, names: Container[str]) -> str:
    """`text` as one sentence, since that is what the model will be given. `names` keep their capitals."""
    sentences = (text[start:end] for start, end in split_sentences(text) or [(0, 0)])
    return reduce(partial(_joined, names=names), sentences)


def _joined(first: str, second: str, names: Container[str]) -> str:
    if not first.endswith(".") or not second[0].isalpha():
        return f"{first} {second}"
    subject, _, rest = second.partition(" ")
    if _SUBJECT.findall(first) == [subject] and first.lstrip('"').startswith(f"{subject} "):
        return f"{first[:-1]} and {rest}"
    opening = re.split(r"\W", second)[0]
    if opening.lower() in shipped_lexicon().common and opening != "I" and opening not in names:
        second, joint = second[0].lower() + second[1:], ", " if _JOINT.match(second) else ", and "
    else:
        joint = ", and "
    return first[:-1] + joint + second
