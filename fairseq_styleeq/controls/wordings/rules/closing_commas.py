"""The comma, or a mark in its stead, before the word, phrase or clause that closes a sentence."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import (
    CLOSINGS,
    has_main_clause,
    is_dependent,
    is_enclosed,
    may_close_aside,
    skip_link,
)
from fairseq_styleeq.controls.wordings.rules.pauses import (
    BINDING,
    OPTIONAL,
    PAUSES,
    optional_comma,
    pause_before,
)
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import (
    PERSONS,
    TIMES,
)
from fairseq_styleeq.controls.wordings.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    MARKS,
    NEGATIONS,
    NOMINATIVES,
    NOUNS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces

_TRAILING = wordset("""
    because if when while whilst until till unless before though although whereas lest as so where whenever
    after
""")
_TAKES_SEMICOLON = wordset("because though although whereas so")
_FOCUSING = wordset(
    "even only just not merely simply partly especially ever long shortly soon that than as except"
)
_POSTURES = wordset("stood sat lay stands sits lies walked paced waited knelt leaned rode ran")
_MANNERS = wordset("""
    look air smile sigh expression voice tone heart feeling gesture countenance manner whisper laugh cry
    effort degree force violence
""")
_AFTERTHOUGHTS = wordset("too either anyway anyhow perhaps")


def _tells_time(s: TaggedSentence, at: int) -> bool:
    """Tell "as he left the room" from "as he was told", "as he did" and "as tall as he stood"."""
    verb = at + 2
    if s.words[at + 1] not in NOMINATIVES or s.tags[verb] != "VBD" or s.words[verb] in BINDING:
        return False
    return s.words[verb + 1] not in MARKS and not s.has_word(
        s.stretch_start(at - 1), at, wordset("as so such same")
    )


@rule(at=_TRAILING, options=PAUSES, cases=_TRAILING)
def closing_clause(s: TaggedSentence, at: int) -> Alternation | None:
    """He left because it rained | He left, because it rained"""
    word, start = s.words[at], pause_before(s, at)
    paired = s.words[at : at + 2] in (["as", "if"], ["as", "though"], ["so", "that"])
    if not paired and (word == "so" or (word == "as" and not _tells_time(s, at))):
        return None
    if start is None or not s.starts_clause(at + 1 + paired) or not has_main_clause(s, start):
        return None
    before, first, end = s.words[start - 1], s.stretch_start(start), s.stretch_end(at)
    if (
        before in _FOCUSING
        or s.tags[start - 1] in ("CC", "IN", "WDT", "WP")
        or before in ("so", "yet", "for")
    ):
        return None
    if s.words[end] == "," and s.words[end + 1] not in ("and", "but", "”"):
        return None  # the clause may be an aside, or open the next one
    if s.count_finite(at, end) > 1 and s.words[start] == ";":
        return None
    barred = {"dash"}
    if word not in _TAKES_SEMICOLON or s.words[start] != "," or start - first < 6 or is_enclosed(s, at):
        barred.add("semicolon")
    selected = s.has_word(max(first, start - 3), start, BINDING - AUXILIARIES) or before in AUXILIARIES
    restricts = word in ("till", "until") or (word in ("before", "after") and before in TIMES)
    restricts = start == at and (restricts or s.has_tag(at, end, wordset("CC")))  # the main clause may resume
    restricts = (
        restricts
        or word == "where"
        or (word == "when" and (before in TIMES or start < at or start - first < 5))
    )
    negated = s.has_word(first, start, NEGATIONS) and word not in ("though", "although", "unless", "if")
    if selected or restricts or negated or is_dependent(s, first, start) or start - first < 3:
        barred.add("comma" if start == at else "none")
    if word == "as" and s.has_word(
        first, start, wordset("look looks looked sound sounds sounded feel felt seemed same as")
    ):
        barred.add("comma")
    if start < at and (
        may_close_aside(s, start) or word in ("though", "although", "whereas", "so", "while", "whilst")
    ):
        barred.add("none")
    return Alternation(start, at, PAUSES, barred, word)


@rule(at=("which", "who", "whom", "whose"), options=("comma", "semicolon", "dash"))
def closing_relative(s: TaggedSentence, at: int) -> Alternation | None:
    """He lied, which was foolish | He lied--which was foolish"""
    start = pause_before(s, at)
    if start in (None, at) or s.is_question(at):
        return None
    if s.words[s.stretch_end(at)] not in CLOSINGS and s.words[at - 1] != ";":
        return None
    # Older authors put a comma even before a clause that restricts a noun; a dash would not do there.
    comments = (
        s.words[at] == "which" and s.words[at + 1] in ("is", "was") and s.tags[at + 2] in ("JJ", "DT", "RB")
    )
    comments = comments and s.tags[at - 2] not in (*NOUNS, "DT", "JJ") and s.words[at - 2] not in BINDING
    dashes = comments and "--" not in s.words and not may_close_aside(s, at - 1)
    barred = ("semicolon",) if dashes else ("semicolon", "dash")
    return Alternation(at - 1, at, {name: PAUSES[name] for name in ("comma", "semicolon", "dash")}, barred)


@rule(at=_AFTERTHOUGHTS, options=OPTIONAL, cases=_AFTERTHOUGHTS)
def afterthought(s: TaggedSentence, at: int) -> Alternation | None:
    """He came too | He came, too"""
    start = at - 1 if s.words[at - 1] == "," else at
    first = s.stretch_start(start)
    if s.words[at + 1] not in CLOSINGS or not s.count_finite(first, start):
        return None
    if s.words[at] == "either" and s.tags[start - 1] not in (*NOUNS, *ADJECTIVES, "PRP"):
        return None
    return optional_comma(s, start, case=s.words[at])


@rule(
    at=("than", "rather", "instead", "except", "without", "as", "like"),
    options=OPTIONAL,
    cases=("than", "other"),
)
def closing_phrase(s: TaggedSentence, at: int) -> Alternation | None:
    """He left the room without a word | He left the room, without a word"""
    word = s.words[at]
    needs = {"rather": ["than"], "instead": ["of"], "as": ["well", "as"]}.get(word, [])
    start = at - 1 if s.words[at - 1] == "," else at
    first = s.stretch_start(start)
    if s.words[at + 1 : at + 1 + len(needs)] != needs or s.words[s.stretch_end(at)] not in CLOSINGS:
        return None
    if s.tags[start - 1] not in (*NOUNS, "PRP") or start - first < 5 or not s.count_finite(first, start):
        return None
    if s.tags[at] not in ("IN", "RB") or (word == "than" and s.words[first:start].count("than")):
        return None
    if word != "than" and (s.has_word(first, start, NEGATIONS) or is_dependent(s, first, start)):
        return None
    barred = {"none"} if start < at and (may_close_aside(s, start) or word == "like") else set()
    if word == "than":
        return optional_comma(s, start, {"comma", *barred}, "than")
    needed = word == "like" or (word == "without" and s.tags[at + 1] != "VBG")
    return optional_comma(s, start, barred, "other", ("comma",) if needed else ())


@rule(at=("with", "in", "by", "for", "from", "at", "to", "on", "upon"), options=OPTIONAL)
def closing_preposition(s: TaggedSentence, at: int) -> Alternation | None:
    """He left the room with a heavy heart | He left the room, with a heavy heart"""
    start = at - 1 if s.words[at - 1] == "," else at
    if s.tags[start - 1] not in (*NOUNS, "PRP", "RP") or s.tags[at + 1] not in ("DT", "PRP$", "VBG", "VB"):
        return None
    first, end = s.stretch_start(start), s.stretch_end(at)
    if s.words[end] not in CLOSINGS or end - at < 4 or start - first < 4 or s.count_finite(at, end):
        return None
    if (
        not s.starts_clause(skip_link(s, first))
        or is_dependent(s, first, start)
        or s.words[at] in s.words[first:at]
    ):
        return None
    if s.has_word(first, end, NEGATIONS) or may_close_aside(s, start):
        return None
    # Only these two are surely said of the whole clause, and not needed by its verb or last noun.
    loose = (
        s.words[at] in ("with", "in") and s.words[at + 1] in ("a", "an") and s.has_word(at, at + 5, _MANNERS)
    )
    loose = loose or (s.words[at] == "by" and s.tags[at + 1] == "VBG" and end - at > 6)
    return optional_comma(s, start, doubtful=() if loose else ("comma",))


@rule(at=(",", "--", ":", ";"), options=("comma", "dash", "colon", "semicolon"))
def closing_apposition(s: TaggedSentence, at: int) -> Alternation | None:
    """He gave a cry, a cry of pain | He gave a cry--a cry of pain"""
    first, end = s.stretch_start(at), s.stretch_end(at + 1)
    if (
        s.words[at + 1] not in ("a", "an", "not")
        or s.tags[at - 1] not in NOUNS
        or s.words[end] not in (".", "!")
    ):
        return None
    if end - at < 4 or s.count_finite(at, end) or s.has_tag(at, end, wordset("CC VBG VBN")):
        return None
    if (
        not s.starts_clause(skip_link(s, first))
        or may_close_aside(s, at)
        or s.words.count("--") > (s.words[at] == "--")
    ):
        return None
    options: dict[str, Pieces] = {"comma": (",",), "dash": ("--",), "colon": (":",), "semicolon": (";",)}
    return Alternation(at, at + 1, options, ("colon", "semicolon"))


@rule(at=("VBG",), options=OPTIONAL)
def closing_participle(s: TaggedSentence, at: int) -> Alternation | None:
    """He stood at the door looking at her | He stood at the door, looking at her"""
    start = at - 1 if s.words[at - 1] == "," else at
    verb = s.clause_verb(skip_link(s, s.stretch_start(start)))
    if verb is None or s.words[verb] not in _POSTURES or not 1 < start - verb < 7 or s.tags[at + 1] in NOUNS:
        return None
    if (
        s.tags[start - 1] not in ("NN", "RB", "RP")
        or s.words[start - 1] in PERSONS
        or s.words[start - 1] in NEGATIONS
    ):
        return None
    if (
        s.count_finite(verb + 1, start)
        or s.has_tag(verb, start, wordset("CC TO"))
        or s.words[start - 1] in ("on", "off")
    ):
        return None
    return optional_comma(s, start)
