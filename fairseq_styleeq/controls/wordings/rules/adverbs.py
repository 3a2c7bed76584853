"""Where an adverb or a connective stands."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import CLOSINGS, opens_clause, skip_link
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import REPORTING
from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    BE,
    DO,
    FINITE,
    MARKS,
    MODALS,
    NEGATIONS,
    NOMINATIVES,
    NOT,
    SUBJECTS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_SENTENCE_ADVERBS = wordset("""
    then now soon suddenly presently finally sometimes occasionally immediately instantly gradually
    afterwards eventually perhaps probably evidently apparently certainly surely thus therefore accordingly
    consequently usually slowly
""")
_MANNER_ADVERBS = wordset("""
    slowly quickly rapidly swiftly hastily hurriedly quietly softly gently silently carefully cautiously
    eagerly anxiously earnestly calmly firmly abruptly instantly immediately gradually patiently reluctantly
    cheerfully impatiently angrily sternly solemnly timidly boldly gravely warmly bitterly easily distinctly
    steadily again
""")
_FREQUENCY_ADVERBS = wordset("never always certainly really probably already still surely ever")
_MOVING = wordset("""
    pick picked put take took taken laid lay pull pulled push pushed throw threw lift lifted held hold bring
    brought drew switched shut tore sent send knocked
""")
_SUBJECT_TAGS = ("PRP", "DT", "NNP", "PRP$", "EX")
_QUANTIFIERS = NEGATIONS | wordset("all every each few some any many")

# The conjunction that opens a sentence, and the adverb that says the same after its verb.
_CONNECTIVES = {"but": "however", "so": "therefore"}


def _middle(s: TaggedSentence, verb: int) -> int:
    """Return where an adverb goes: after an auxiliary, and before any other verb."""
    word = s.words[verb]
    helps = (
        word in BE or word in MODALS or (word in AUXILIARIES and s.tags[s.skip_adverbs(verb + 1)] == "VBN")
    )
    return verb + 1 if helps or word.startswith("'") else verb


@rule(at=_SENTENCE_ADVERBS, options=("first", "middle"), cases=_SENTENCE_ADVERBS)
def sentence_adverb(s: TaggedSentence, at: int) -> Alternation | None:
    """Then he left | He then left"""
    first = opens_clause(s, at)
    if first:
        start, subject = at, at + 1
        verb = s.noun_phrase_end(subject)
    else:
        start = subject = s.stretch_start(at)
        verb = s.noun_phrase_end(subject) if s.opens(start) else None
        if verb == at:
            verb += 1
    if (
        verb is None
        or s.tags[verb] not in FINITE
        or s.tags[subject] not in _SUBJECT_TAGS
        or verb - subject > 4
    ):
        return None
    middle = _middle(s, verb)
    if not first and at != (middle if middle > verb else verb - 1):
        return None
    end = middle if first else at + 1
    stop = s.stretch_end(end)
    if s.has_word(subject, stop, _QUANTIFIERS) or s.is_question(at) or stop == end or s.tags[end] == "RB":
        return None
    if s.words[verb] in ("do", "does", "did") or s.has_word(end, stop, wordset("and but or")):
        return None  # from the front, the adverb also covers a second verb
    if s.words[at] == "then" and (s.tags[verb] != "VBD" or middle > verb):
        return None  # "then" may be "in that case" in one place and "at that time" in the other
    if (
        s.words[at] in ("now", "thus")
        and first
        and (
            s.tags[verb] in ("VBZ", "VBP")
            or s.words[verb] in ("will", "may")
            or s.count_finite(end + 1, stop)
        )
    ):
        return None
    head = span(subject, middle) if first else span(subject, at)
    return Alternation(start, end, {"first": (at, *head), "middle": (*head, at)}, case=s.words[at])


@rule(
    at=(*_CONNECTIVES, *_CONNECTIVES.values()), options=("conjunction", "first", "middle"), cases=_CONNECTIVES
)
def connective(s: TaggedSentence, at: int) -> Alternation | None:
    """But he was late | However, he was late | He was, however, late"""
    word = s.words[at]
    conjunction = next(short for short, long in _CONNECTIVES.items() if word in (short, long))
    adverb = _CONNECTIVES[conjunction]
    if s.opens(at):
        start, subject = at, at + 1 + (word == adverb and s.words[at + 1] == ",")
        end = s.noun_phrase_end(subject)
        if end is None or s.tags[end] not in FINITE or s.words[end].startswith("'") or end - subject > 4:
            return None
        if s.tags[subject] in ("PRP", "EX"):  # a pronoun is too weak to stand before the adverb alone
            if _middle(s, end) == end or s.words[end + 1] in MARKS or s.tags[end + 1] == "RB":
                return None
            end += 1
        head = span(subject, end)
    else:
        if word != adverb or s.words[at - 1] != "," or s.words[at + 1] != ",":
            return None
        start, end = s.stretch_start(at - 1), at + 2
        verb = s.noun_phrase_end(start)
        if not s.opens(start) or verb is None or s.tags[end if verb == at - 1 else verb] not in FINITE:
            return None
        if verb not in (at - 1, at - 2):
            return None
        subject, head = start, span(start, at - 1)
    if s.is_question(at) or s.tags[subject] not in (*_SUBJECT_TAGS, "NN", "NNS"):
        return None
    if s.words[subject : subject + 2] == ["a", "few"]:  # "But a few moments had passed" says "only"
        return None
    options: dict[str, Pieces] = {
        "conjunction": (conjunction, *head),
        "first": (adverb, ",", *head),
        "middle": (*head, ",", adverb, ","),
    }
    taken = s.has_word(end, s.length, frozenset(("but", "yet", "however", adverb, conjunction)))
    return Alternation(start, end, options, tuple(options) if taken else (), conjunction)


@rule(at=_MANNER_ADVERBS, options=("before", "after"), cases=("manner", "again"))
def manner_adverb(s: TaggedSentence, at: int) -> Alternation | None:
    """He slowly shut the door | He shut the door slowly"""
    if s.tags[at + 1] == "VBD":
        start, verb = at, at + 1
        end = last = s.noun_phrase_end(verb + 1) or verb + 1
    else:
        verbs = [p for p in range(max(at - 4, s.stretch_start(at)), at) if s.tags[p] == "VBD"]
        if not verbs or (s.noun_phrase_end(verbs[-1] + 1) or verbs[-1] + 1) != at:
            return None
        start, verb, last, end = verbs[-1], verbs[-1], at, at + 1
    if (
        s.words[verb] in AUXILIARIES
        or s.words[verb] in REPORTING
        or s.tags[start - 1] not in ("PRP", "NNP", "NN", "CC")
    ):
        return None
    directed = last == verb + 1 and s.words[end] in (
        "to",
        "toward",
        "towards",
        "into",
        "through",
        "across",
        "along",
    )
    if s.words[end] not in MARKS and not (directed and s.tags[end + 1] != "VB"):
        return None
    if s.has_word(verb, last, NEGATIONS):
        return None
    phrase = span(verb, last)
    barred = ("before",) if last == verb + 1 and not directed else ()  # "he gently spoke."
    case = "again" if s.words[at] == "again" else "manner"
    return Alternation(start, end, {"before": (at, *phrase), "after": (*phrase, at)}, barred, case)


@rule(at=_FREQUENCY_ADVERBS, options=("before", "after"))
def adverb_by_auxiliary(s: TaggedSentence, at: int) -> Alternation | None:
    """I never could tell | I could never tell"""
    start, verb = (at, at + 1) if s.words[at - 1] in SUBJECTS else (at - 1, at - 1)
    word = s.words[verb]
    if s.words[start - 1] not in NOMINATIVES or word not in AUXILIARIES or s.tags[verb] not in FINITE:
        return None
    if word in ("do", "does", "did") or word.startswith("'") or s.tags[start + 2] not in ("VB", "VBN"):
        return None
    barred = () if s.words[at] in ("never", "certainly", "really", "probably") else ("before",)
    return Alternation(start, start + 2, {"before": (at, verb), "after": (verb, at)}, barred)


@rule(at=("RP",), options=("before", "after"))
def particle(s: TaggedSentence, at: int) -> Alternation | None:
    """He picked up the book | He picked the book up"""
    if s.words[at] not in ("up", "down", "out", "off", "away", "back"):
        return None
    verb = next((p for p in range(at - 1, max(at - 5, -1), -1) if s.tags[p].startswith("VB")), None)
    if verb is None or s.words[verb] not in _MOVING:
        return None
    first = verb + 1 + (verb == at - 1)
    last = s.noun_phrase_end(first)
    if last is None or s.tags[first] not in ("DT", "PRP$") or not 1 < last - first < 4 or first < at != last:
        return None
    end = max(last, at + 1)
    if s.words[end] not in CLOSINGS and not (s.words[end] == "and" and s.tags[end + 1] == "VBD"):
        return None
    return Alternation(verb + 1, end, {"before": (at, *span(first, last)), "after": (*span(first, last), at)})


@rule(at=("so", "therefore"), options=("so", "therefore"))
def inference(s: TaggedSentence, at: int) -> Alternation | None:
    """So we must stop | We must therefore stop"""
    start = at if s.words[at] == "so" else s.stretch_start(at)
    subject = start + (start == at)
    verb = s.noun_phrase_end(subject)
    if verb is None or not s.opens(start) or verb - subject > 4 or s.is_question(at):
        return None
    middle = verb if verb == at else _middle(s, verb)
    end = middle + (start != at)
    if s.tags[verb + (verb == at)] not in FINITE or (start != at and middle != at):
        return None
    if s.words[verb] in DO or s.words[end] in MARKS | NOT or s.stretch_end(end) - end < 3:
        return None  # "So he did", "So it is"
    head = span(subject, middle)
    options: dict[str, Pieces] = {"so": ("so", *head), "therefore": (*head, "therefore")}
    return Alternation(start, end, options, ("therefore",) if s.words[start - 1] == "“" else ())


@rule(at=("also", "too"), options=("also", "too"))
def addition(s: TaggedSentence, at: int) -> Alternation | None:
    """He also brought a lamp | He brought a lamp, too"""
    if s.words[at] == "also":
        start, end = at, s.stretch_end(at)
        rest, verb = span(at + 1, end), s.clause_verb(skip_link(s, s.stretch_start(at)))
        if verb not in (at - 1, at + 1) or s.words[s.stretch_start(at)] == "but":
            return None
    else:
        verb = s.clause_verb(skip_link(s, s.stretch_start(at - 1)))
        if verb is None or s.words[at - 1] != "," or s.words[verb] in DO:
            return None
        start, end = _middle(s, verb), at + 1
        rest = span(start, at - 1)
    if s.words[end] != "." or not 1 < len(rest) < 9 or s.has_word(start - 1, end, NEGATIONS):
        return None
    if s.count_finite(s.stretch_start(start), end) != 1 or s.has_word(
        start, end, wordset("and or too") - {s.words[at]}
    ):
        return None
    return Alternation(start, end, {"also": ("also", *rest), "too": (*rest, ",", "too")})
