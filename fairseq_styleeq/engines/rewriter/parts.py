"""A text as the sentences that the rewriter reads, and its outputs as that text again.

The model has learned from single sentences of ordinary length, with `{0}` for whatever is not prose.

>>> (part,) = read_parts("See \\ue000 or https://x.org now.")
>>> part.sentence, part.written("Consult {0} or {1}.") == "Consult \\ue000 or https://x.org."
('See {0} or {1} now.', True)
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_styleeq.engines.protocol import Candidate
from fairseq_styleeq.engines.rewriter.prompt import typed_plainly
from fairseq_styleeq.text.sentences import split_sentences

#: A longer sentence is cut at a semicolon, since one slip anywhere would cost all of it.
_LONGEST_WORDS = 40
_OTHER_SCRIPT = "[^\x00-\u024f\u2010-\u2027]"
#: Placeholders, other scripts and emoji, addresses, and anything that could be taken for a mask.
_MASKED = rf"{_OTHER_SCRIPT}+|(?:https?://|www\.)\S*[\w/]|[\w.+-]{{1,64}}@\w[\w.-]*\w|\{{\d+\}}"
_MASK = re.compile(r"\{(\d+)\}")
_JOINT = re.compile(r"[;:](?= [a-z])")


class Part(NamedTuple):
    """`sentence` is what the model reads of `text`, and `masked` what each of its masks stands for."""

    text: str
    sentence: str
    masked: Sequence[str]

    def written(self, output: str) -> str:
        """`output` unmasked. If `text` is a clause of a longer sentence, it opens and ends as that does."""
        first = re.split(r"\W", output)[0]
        if self.text[0].islower() and first not in ("I", *re.findall(r"\w+", self.text)):
            output = output[:1].lower() + output[1:]
        if self.text[-1] in ";:":
            output = output.removesuffix(".") + self.text[-1]
        return _MASK.sub(lambda mask: dict(enumerate(self.masked)).get(int(mask[1]), mask[0]), output)


def read_parts(text: str, hidden: Sequence[re.Pattern[str]] = ()) -> list[Part]:
    """Parts that give `text` when joined with spaces. What `hidden` matches is masked too."""
    masks = re.compile("|".join([_MASKED, *(f"(?i:{term.pattern})" for term in hidden)]))
    sentences = [text[start:end] for start, end in split_sentences(text)]
    if " ".join(sentences) != text:
        sentences = [text]
    return [_part(clause, masks) for sentence in sentences for clause in _clauses(sentence)]


def joined(parts: Sequence[Part], outputs: Sequence[Sequence[str]]) -> list[Candidate]:
    """The parts' best outputs together, then their second best, and so on. A part with none stays."""
    written = [[*map(part.written, own)] or [part.text] for part, own in zip(parts, outputs, strict=True)]
    return [
        Candidate(" ".join(each[min(rank, len(each) - 1)] for each in written))
        for rank in range(max(map(len, written)))
    ]


def _clauses(sentence: str) -> Iterator[str]:
    cuts = [joint.end() for joint in _JOINT.finditer(sentence)]
    if sentence.count(" ") < _LONGEST_WORDS or not cuts:
        yield sentence
    else:
        cut = min(cuts, key=lambda place: abs(2 * place - len(sentence)))
        yield from _clauses(sentence[:cut])
        yield from _clauses(sentence[cut + 1 :])


def _part(text: str, masks: re.Pattern[str]) -> Part:
    masked: list[str] = []

    def mask(match: re.Match[str]) -> str:
        masked.append(match[0])
        return f"{{{len(masked) - 1}}}"

    sentence = re.sub("[;:]$", ".", typed_plainly(masks.sub(mask, text)))
    return Part(text, sentence[0].upper() + sentence[1:], masked)
