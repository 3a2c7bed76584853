"""Subject and verb in either order, and negation with or without "do"."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import opens_clause
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import SPEAKING
from fairseq_styleeq.controls.wordings.sentence import (
    MARKS,
    NOT,
    STOPS,
    SUBJECTS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_BEFORE_PRONOUN = wordset("said says replied answered cried exclaimed continued added resumed thought")
_WITHOUT_DO = {
    "know": ("do", "know"),
    "knows": ("does", "know"),
    "knew": ("did", "know"),
    "care": ("do", "care"),
    "cared": ("did", "care"),
    "doubt": ("do", "doubt"),
    "doubted": ("did", "doubt"),
    "matters": ("does", "matter"),
    "mattered": ("did", "matter"),
}
_WITH_DO = {parts: verb for verb, parts in _WITHOUT_DO.items()}


@rule(at=("”", "’", ","), options=("subject first", "verb first"), cases=("pronoun", "noun"))
def speech_tag(s: TaggedSentence, at: int) -> Alternation | None:
    """“Go,” he said | “Go,” said he"""
    if s.words[at] == ",":  # speech without quotation marks
        if "said" not in s.words[at + 1 : at + 3] or s.words[at + 3] not in (",", ".", ";"):
            return None
    elif s.words[at - 1] not in (",", "!", "?", "--"):
        return None
    inverted = s.words[at + 1] in SPEAKING
    first = at + 1 + inverted
    last = s.noun_phrase_end(first)
    if last is None or last - first > 3:
        return None
    verb, end = (at + 1, last) if inverted else (last, last + 1)
    pronoun = s.tags[first] == "PRP"
    if s.words[verb] not in SPEAKING or (pronoun and s.words[first] not in ("he", "she", "i")):
        return None
    if s.words[s.skip_adverbs(end)] not in MARKS and s.words[end] not in ("in", "with", "to", "as"):
        return None
    if inverted and not pronoun and s.words[end] not in STOPS and s.tags[end + 1] in ("WP", "WP$", "DT"):
        return None  # what follows describes the speaker
    subject = span(first, last)
    options: dict[str, Pieces] = {"subject first": (*subject, verb), "verb first": (verb, *subject)}
    barred = ("verb first",) if pronoun and s.words[verb] not in _BEFORE_PRONOUN else ()  # "snapped she"
    return Alternation(at + 1, end, options, barred, "pronoun" if pronoun else "noun")


@rule(at=NOT, options=("plain", "do", "short"))
def do_support(s: TaggedSentence, at: int) -> Alternation | None:
    """I knew not why | I did not know why"""
    before = s.words[at - 1]
    if before in _WITHOUT_DO:
        plain, end = before, at + 1
    elif (before, s.words[at + 1]) in _WITH_DO:
        plain, end = _WITH_DO[before, s.words[at + 1]], at + 2
    else:
        return None
    if s.tags[at - 2] not in ("PRP", "NNP") or s.words[end] in ("only", "merely"):
        return None
    do, verb = _WITHOUT_DO[plain]
    options: dict[str, Pieces] = {
        "plain": (plain, "not"),
        "do": (do, "not", verb),
        "short": (do, "n't", verb),
    }
    reads_well = (
        s.tags[end] in WH_TAGS or s.words[end] in ("whether", "that", ".", ";")
    ) and not s.is_question(at)
    return Alternation(at - 1, end, options, () if reads_well else ("plain",))


@rule(at=("if", "had", "were"), options=("if", "inverted"))
def condition(s: TaggedSentence, at: int) -> Alternation | None:
    """If he had known | Had he known"""
    has_if, subject = s.words[at] == "if", at + 1
    verb, end = (at + 2, at + 3) if has_if else (at, at + 2)
    if s.words[subject] not in SUBJECTS or s.words[verb] not in ("had", "were") or s.words[end] == "n't":
        return None
    if not (opens_clause(s, at) or s.words[at - 1] == ",") or s.is_question(at):
        return None
    if s.words[verb] == "had" and s.tags[s.skip_adverbs(end)] != "VBN":
        return None
    if s.words[verb] == "were" and s.words[subject] in ("we", "you", "they") and s.words[end] != "to":
        return None
    if not s.has_word(0, s.length, wordset("would should could might")) or s.words[end] == "only":
        return None
    if s.has_word(end, s.stretch_end(end) + 2, wordset("and or than when")):
        return None  # a second condition would lose its "if"
    return Alternation(at, end, {"if": ("if", subject, verb), "inverted": (verb, subject)})
