"""Drafts that say the same with one clause more or less. Only a count asks for them, never a style.

Each function is given a draft and the same as a tagged `TaggedSentence`.
"""

from collections.abc import Iterator

from fairseq_styleeq.controls.wordings.rules.clauses import CLOSINGS, has_main_clause, skip_link
from fairseq_styleeq.controls.wordings.rules.vocabulary import PERSONS, SPEAKING
from fairseq_styleeq.controls.wordings.sentence import MARKS, NEGATIONS, NOUNS, TaggedSentence, wordset
from fairseq_styleeq.engines.slot.source import Draft

_BE = wordset("is are was were")
_FRAMES = ("it is true that", "the fact is that", "it is the case that")
#: These stand before a noun only, or mean something else after "is".
_ATTRIBUTIVE = wordset("""
    other own same such many much few little several first second third last next only former latter whole
    certain old poor great very mere main chief sole utter sheer late present right left front inner outer
    upper lower different entire single particular previous following dear good real
""")
_STATEMENT_STARTS = NOUNS | wordset("DT PDT PRP PRP$ EX JJ CD IN")
_CLASSIFYING = ("al", "ic", "ary", "an", "ar")


def with_relatives(draft: Draft, s: TaggedSentence) -> Iterator[Draft]:
    """a dark room | a room that was dark; the man standing there | the man who was standing there"""
    for noun in range(s.length):
        if s.tags[noun] not in ("NN", "NNS") or s.tags[noun + 1] in (*NOUNS, "POS"):
            continue
        is_past = "VBD" in s.tags
        verb = (("is", "are"), ("was", "were"))[is_past][s.tags[noun] == "NNS" or s.words[noun] == "people"]
        link = ["who" if s.words[noun] in PERSONS else "that", verb]
        if s.tags[noun + 1] == "VBG" and s.tags[noun + 2] in ("IN", "RB") and s.tags[noun - 2] in ("IN", ""):
            yield [*draft[: noun + 1], *link, *draft[noun + 1 :]]
        start = noun - 1 - (s.words[noun - 2] == "very")
        describes = s.words[noun - 1] not in _ATTRIBUTIVE and not s.words[noun - 1].endswith(_CLASSIFYING)
        ends = s.words[noun + 1] in MARKS or s.tags[noun + 1] in ("VBD", "VBZ", "VBP", "MD", "CC")
        if s.tags[noun - 1] == "JJ" and describes and ends and s.tags[start - 1] in ("DT", "IN"):
            yield [*draft[:start], draft[noun], *link, *draft[start:noun], *draft[noun + 1 :]]


def without_relatives(draft: Draft, s: TaggedSentence) -> Iterator[Draft]:
    """the man who was at the door | the man at the door; a room that was dark | a dark room"""
    for place in range(1, s.length):
        if s.words[place] not in ("who", "which", "that") or s.words[place + 1] not in _BE:
            continue
        set_off, rest = s.words[place - 1] == ",", place + 2
        if s.tags[place - 1 - set_off] not in NOUNS or s.has_word(
            rest, s.stretch_end(rest), wordset("and but or")
        ):
            continue
        if s.tags[rest] in ("IN", "VBG", "VBN") or (set_off and s.tags[rest] in ("DT", "JJ")):
            yield [*draft[:place], *draft[rest:]]
        elif s.tags[rest] == "JJ" and s.words[rest + 1] in MARKS and s.tags[place - 2] == "DT":
            yield [*draft[: place - 1], draft[rest], draft[place - 1], *draft[rest + 1 :]]


def with_frames(draft: Draft, s: TaggedSentence) -> Iterator[Draft]:
    """A statement behind "it is true that" or the like."""
    unused = [frame for frame in _FRAMES if frame not in " ".join(s.words)]
    for place in range(s.length):
        if not unused or s.is_question(place) or not (s.opens(place) or s.words[place - 1] == ","):
            continue
        first = skip_link(s, place)
        is_main = s.opens(place) or (first > place and s.starts_clause(first))
        end = s.stretch_end(first, CLOSINGS | {"“", "”"})
        if not is_main or s.tags[first] not in _STATEMENT_STARTS or s.words[first] in NEGATIONS:
            continue
        if has_main_clause(s, end) and not (s.words[end] == "“" and s.has_word(first, end, SPEAKING)):
            yield [*draft[:first], *unused[0].split(), *draft[first:]]
