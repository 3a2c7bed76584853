"""Commas that a sentence can take or leave, and the marks that can stand in for them."""

from __future__ import annotations

from collections.abc import Collection

from fairseq_styleeq.controls.wordings.rules.clauses import (
    CLOSINGS,
    has_main_clause,
    is_dependent,
    is_enclosed,
    is_lone_clause,
    may_close_aside,
    opens_clause,
    skip_link,
)
from fairseq_styleeq.controls.wordings.rules.rule import Choice, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import (
    ASKING,
    JUDGING,
    PERSONS,
    REPORTING,
    SPEAKING,
    TELLING,
    TIMES,
)
from fairseq_styleeq.controls.wordings.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    FINITE,
    MARKS,
    NEGATIONS,
    NOMINATIVES,
    NOUNS,
    SUBJECTS,
    WH_TAGS,
    Sentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_OPTIONAL = ("none", "comma")
_PAUSES: dict[str, Pieces] = {"none": (), "comma": (",",), "semicolon": (";",), "dash": ("--",)}

_OPENING_ADVERBS = wordset("""
    thus hence therefore consequently accordingly indeed meanwhile sometimes afterwards afterward later soon
    somehow together instead otherwise today tonight yesterday tomorrow nevertheless moreover besides then
    here often first next perhaps
""")
_OPENING_PREPOSITIONS = wordset("""
    in at on upon for with without by from after before during within under through beyond behind inside
    outside among across of to despite
""")
_FRONTED = wordset(
    "if when whenever while whilst as after before since though although because unless until once"
)
_TRAILING = wordset("""
    because if when while whilst until till unless before though although whereas lest as so where whenever
    after
""")
_TAKES_SEMICOLON = wordset("because though although whereas so")
_BINDING = ASKING | REPORTING | TELLING | AUXILIARIES
_FOCUSING = wordset(
    "even only just not merely simply partly especially ever long shortly soon that than as except"
)
_INSERTS = wordset("""
    therefore perhaps indeed consequently accordingly nevertheless moreover doubtless of_course in_fact
    no_doubt at_least at_length at_last at_first in_general in_truth in_reality after_all
""")
_POSTURES = wordset("stood sat lay stands sits lies walked paced waited knelt leaned rode ran")
_CLOSING_QUOTES = wordset("” ’")
_MANNERS = wordset("""
    look air smile sigh expression voice tone heart feeling gesture countenance manner whisper laugh cry
    effort degree force violence
""")
_PAIRING = wordset("between both either")
_AFTERTHOUGHTS = wordset("too either anyway anyhow perhaps")


def _optional_comma(
    s: Sentence, at: int, barred: Collection[str] = (), case: str = "", doubtful: Collection[str] = ()
) -> Choice:
    """Return the choice of a comma at `at`, where the sentence has either the comma or the word after it."""
    return Choice(at, at + (s.words[at] == ","), {"none": (), "comma": (",",)}, barred, case, doubtful)


def _after_comma(s: Sentence, at: int) -> int:
    return at + (s.words[at] == ",")


def _pause_before(s: Sentence, at: int) -> int | None:
    """Return where the pause before `at` begins, or None if it is a mark that must stay."""
    start = at - 1 if s.words[at - 1] in (",", ";", "--") else at
    if (
        s.words[start - 1] in MARKS
        or s.tags[start - 1] == "CC"
        or (s.words[start] == "--" and s.words.count("--") > 1)
    ):
        return None
    return start


@rule(at=("RB",), options=_OPTIONAL)
def opening_adverb(s: Sentence, at: int) -> Choice | None:
    """Suddenly he stopped | Suddenly, he stopped"""
    word = s.words[at]
    if not opens_clause(s, at) or not s.starts_clause(_after_comma(s, at + 1)):
        return None
    if word not in _OPENING_ADVERBS and (not word.endswith("ly") or word in NEGATIONS):
        return None
    if word in ("only", "nearly", "exactly", "precisely", "merely", "really", "especially", "practically"):
        return None
    if s.tags[at + 1] in ("JJ", "VBN", "CD") or s.words[at + 1] in ("all", "every", "no", "any"):
        return None
    barred = {"besides": ("none",), "perhaps": ("comma",), "then": ("comma",), "here": ("comma",)}.get(
        word, ()
    )
    return _optional_comma(s, at + 1, barred)


@rule(at=_OPENING_PREPOSITIONS, options=_OPTIONAL)
def opening_phrase(s: Sentence, at: int) -> Choice | None:
    """In the morning he left | In the morning, he left"""
    if not opens_clause(s, at):
        return None
    fixed = s.words[at + 1] in ("last", "first", "length", "once", "least") and s.words[at] == "at"
    end = at + 2 if fixed else s.noun_phrase_end(at + 1)
    while end is not None and s.words[end] in ("of", "in"):
        end = s.noun_phrase_end(end + 1)
    if end is None:
        return None
    subject = _after_comma(s, end)
    if not s.starts_clause(subject) or not (
        s.words[subject] in SUBJECTS or s.tags[subject] in ("DT", "EX", "PRP$")
    ):
        return None
    if s.words[end] == ",":
        misread = end - at > 6 or s.words[end - 1] in ("all", "that", "her", "example", "instance", "brief")
        misread = misread or s.words[subject] in ("that", "this", "these", "those", "all")
        misread = misread or not s.opens(at)  # after a conjunction, the phrase may get a first comma
        return _optional_comma(s, end, ("none",) if misread or s.words[subject + 2] == "," else ())
    adverbial = (fixed and s.words[at + 1] != "least") or s.words[end - 1] in (
        "course",
        "fact",
        "case",
        "moment",
        "while",
        "this",
    )
    adverbial = adverbial and s.words[at + 1] != "the"
    if adverbial or (is_lone_clause(s, end) and s.words[at] not in ("for", "of", "to") and not fixed):
        return _optional_comma(s, end)
    return None  # the clause may be a relative one: "In the book he wrote, ..."


@rule(at=_FRONTED, options=_OPTIONAL)
def opening_clause(s: Sentence, at: int) -> Choice | None:
    """When he came she left | When he came, she left"""
    verb = s.clause_verb(at + 1) if opens_clause(s, at) else None
    if verb is None:
        return None
    end = s.stretch_end(at)
    if s.count_finite(at, end) == 1:
        if s.words[end] != "," or s.words[end + 1] not in NOMINATIVES or not s.starts_clause(end + 1):
            return None
        misread = end - at > 9 or s.words[end - 1] in _BINDING or s.words[s.stretch_end(end + 1)] == ","
        return _optional_comma(s, end, ("none",) if misread or not s.opens(at) else ())
    for subject in range(verb + 1, end):
        if (s.words[subject] in SUBJECTS or s.tags[subject] == "EX") and s.starts_clause(subject):
            before = subject - 1
            bound = s.words[before] in _BINDING or s.tags[before] in WH_TAGS or s.tags[before] in ("IN", "CC")
            if bound or s.count_finite(at, subject) > 1 or not is_lone_clause(s, subject):
                return None
            return _optional_comma(s, subject)
    return None


def _tells_time(s: Sentence, at: int) -> bool:
    """Tell "as he left the room" from "as he was told", "as he did" and "as tall as he stood"."""
    verb = at + 2
    if s.words[at + 1] not in NOMINATIVES or s.tags[verb] != "VBD" or s.words[verb] in _BINDING:
        return False
    return s.words[verb + 1] not in MARKS and not s.has_word(
        s.stretch_start(at - 1), at, wordset("as so such same")
    )


@rule(at=_TRAILING, options=_PAUSES, cases=_TRAILING)
def closing_clause(s: Sentence, at: int) -> Choice | None:
    """He left because it rained | He left, because it rained"""
    word, start = s.words[at], _pause_before(s, at)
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
    selected = s.has_word(max(first, start - 3), start, _BINDING - AUXILIARIES) or before in AUXILIARIES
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
    return Choice(start, at, _PAUSES, barred, word)


@rule(at=("which", "who", "whom", "whose"), options=("comma", "semicolon", "dash"))
def closing_relative(s: Sentence, at: int) -> Choice | None:
    """He lied, which was foolish | He lied--which was foolish"""
    start = _pause_before(s, at)
    if start in (None, at) or s.is_question(at):
        return None
    if s.words[s.stretch_end(at)] not in CLOSINGS and s.words[at - 1] != ";":
        return None
    # Older authors put a comma even before a clause that restricts a noun; a dash would not do there.
    comments = (
        s.words[at] == "which" and s.words[at + 1] in ("is", "was") and s.tags[at + 2] in ("JJ", "DT", "RB")
    )
    comments = comments and s.tags[at - 2] not in (*NOUNS, "DT", "JJ") and s.words[at - 2] not in _BINDING
    dashes = comments and "--" not in s.words and not may_close_aside(s, at - 1)
    barred = ("semicolon",) if dashes else ("semicolon", "dash")
    return Choice(at - 1, at, {name: _PAUSES[name] for name in ("comma", "semicolon", "dash")}, barred)


@rule(at=("and", "or", "but", "nor"), options=_PAUSES, cases=("series", "contrast", "phrase", "word"))
def conjunct(s: Sentence, at: int) -> Choice | None:
    """red, white and blue | red, white, and blue"""
    start, end = _pause_before(s, at), s.stretch_end(at)
    if start is None or end == at + 1 or s.count_finite(at, end):
        return None
    first, barred = s.stretch_start(start), {"semicolon", "dash"}
    parallel = s.tags[start - 1][:2] == s.tags[end - 1][:2] == s.tags[first - 2][:2]
    if s.words[at] != "but" and s.words[first - 1] == "," and parallel and start - first == end - at - 1 <= 2:
        alike = s.tags[first] == s.tags[at + 1] == s.tags[2 * first - start - 1] != "NNP"
        if alike and (s.tags[first] != "DT" or s.words[first] == s.words[2 * first - start - 1]):
            return Choice(start, at, _PAUSES, barred, "series")
        barred.add("comma")
    closes = s.words[end] in CLOSINGS
    if s.words[at] == "but":
        case, takes_comma = (
            "contrast",
            s.has_word(first, start, wordset("not n't")) and s.tags[at + 1] in ("IN", "TO", "DT"),
        )
        takes_comma = takes_comma and s.words[start - 1] not in ("help", "anything", "not", "n't")
    elif s.tags[at + 1] in ("IN", "TO", "VBG", "VB") or s.words[at + 1] in (
        "not",
        "even",
        "therefore",
        "thus",
    ):
        case, takes_comma = (
            "phrase",
            end - at > 3 and start - first > 4 and s.tags[at - 1] in (*NOUNS, "PRP", "RB"),
        )
        takes_comma = takes_comma and not s.has_word(first, start, _PAIRING)
        takes_comma = takes_comma and (s.tags[at + 1], s.tags[at + 2]) != ("VBG", "NN")
    else:
        case, takes_comma = "word", end - at > 4 and start - first > 6 and s.tags[at + 1] in ("DT", "PRP$")
        takes_comma = takes_comma and s.tags[at - 1] in NOUNS and s.tags[at + 2] in (*NOUNS, "JJ")
        takes_comma = takes_comma and "IN" in s.tags[at - 4 : at] and s.count_finite(first, start) == 1
        takes_comma = takes_comma and not s.has_word(first, start, NEGATIONS | _PAIRING)
    doubtful = []
    if start == at and not (takes_comma and closes):
        doubtful.append("comma")
        if not closes or end - at < 3 or s.has_word(first, start, NEGATIONS | _PAIRING):
            barred.add("comma")
    if start < at and (s.words[at] == "or" or start - first > 14):
        doubtful.append("none")
    if start < at and (may_close_aside(s, start) or not closes or s.words[at] == "nor"):
        barred.add("none")
    if start < at and (
        s.words[start] != "," or not s.count_finite(first, start) or s.words[at + 1] in ("so", "then")
    ):
        barred.add("none")
    if case == "word" and start == at and not closes:
        return None
    return Choice(start, at, _PAUSES, barred, case, doubtful)


@rule(at=("and", "but", "for", "yet"), options=_OPTIONAL)
def after_conjunction(s: Sentence, at: int) -> Choice | None:
    """but when he came, she left | but, when he came, she left"""
    first = _after_comma(s, at + 1)
    if (
        s.words[first] not in _FRONTED
        and s.words[first] not in _OPENING_PREPOSITIONS
        and s.tags[first] != "VBG"
    ):
        return None
    end = s.stretch_end(first)
    if s.words[end] != "," or not (s.starts_clause(end + 1) or s.tags[end + 1] == "VBD"):
        return None
    if s.count_finite(first, end) > (s.words[first] in _FRONTED) or (
        s.words[at] == "for" and s.tags[first] == "VBG"
    ):
        return None
    sure = (
        s.words[at - 1] in MARKS
        and (s.opens(at) or has_main_clause(s, at - 1))
        and s.words[end + 1] != "said"
    )
    return _optional_comma(s, at + 1, () if sure else ("comma",))


@rule(at={phrase.partition("_")[0] for phrase in _INSERTS}, options=("none", "commas"), cases=_INSERTS)
def insert(s: Sentence, at: int) -> Choice | None:
    """It is therefore true | It is, therefore, true"""
    end = at + 1 if s.words[at] in _INSERTS else at + 2
    phrase = "_".join(s.words[at:end])
    if phrase not in _INSERTS:
        return None
    enclosed = s.words[at - 1] == s.words[end] == ","
    start, stop = (at - 1, end + 1) if enclosed else (at, end)
    before, following = start - 1, s.tags[stop]
    if s.words[before] in AUXILIARIES and s.tags[before] in FINITE:
        fits = following in ("VB", "VBN", "VBG", "JJ", "DT", "RB") and s.words[stop] not in ("that", "not")
        fits = (
            fits and s.words[at] != "no" and not (s.words[end - 1] == "least" and following in ("DT", "RB"))
        )
    elif s.words[before] in ("and", "but", "for") and s.words[before - 1] in MARKS:
        fits = s.starts_clause(stop) or following in FINITE
    else:
        subject = skip_link(s, s.stretch_start(start))
        fits = following in FINITE and s.noun_phrase_end(subject) == start
    if not fits or s.words[stop] in MARKS:
        return None
    options: dict[str, Pieces] = {"none": span(at, end), "commas": (",", *span(at, end), ",")}
    return Choice(start, stop, options, case=phrase)


@rule(at=_AFTERTHOUGHTS, options=_OPTIONAL, cases=_AFTERTHOUGHTS)
def afterthought(s: Sentence, at: int) -> Choice | None:
    """He came too | He came, too"""
    start = at - 1 if s.words[at - 1] == "," else at
    first = s.stretch_start(start)
    if s.words[at + 1] not in CLOSINGS or not s.count_finite(first, start):
        return None
    if s.words[at] == "either" and s.tags[start - 1] not in (*NOUNS, *ADJECTIVES, "PRP"):
        return None
    return _optional_comma(s, start, case=s.words[at])


@rule(
    at=("than", "rather", "instead", "except", "without", "as", "like"),
    options=_OPTIONAL,
    cases=("than", "other"),
)
def closing_phrase(s: Sentence, at: int) -> Choice | None:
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
        return _optional_comma(s, start, {"comma", *barred}, "than")
    needed = word == "like" or (word == "without" and s.tags[at + 1] != "VBG")
    return _optional_comma(s, start, barred, "other", ("comma",) if needed else ())


@rule(at=(",", "--", "("), options=("commas", "dashes", "brackets"))
def aside(s: Sentence, at: int) -> Choice | None:
    """The door, a heavy one, was shut | The door--a heavy one--was shut"""
    end = s.stretch_end(at + 1)
    if s.words[end] != {"(": ")"}.get(s.words[at], s.words[at]) or not 3 < end - at < 14:
        return None
    if s.tags[end + 1] not in FINITE or s.tags[at - 1] not in NOUNS:
        return None
    first = s.stretch_start(at)
    if not s.opens(first) or s.noun_phrase_end(skip_link(s, first)) != at:
        return None
    if s.words[at + 1] not in ("a", "an", "which", "who", "as", "if", "though", "or", "like"):
        return None
    inside = span(at + 1, end)
    options: dict[str, Pieces] = {
        "commas": (",", *inside, ","),
        "dashes": ("--", *inside, "--"),
        "brackets": ("(", *inside, ")"),
    }
    may_restrict = s.words[at + 1] in ("which", "who", "as") and s.tags[at - 1] != "NNP"
    barred = ["brackets", "dashes"] if may_restrict or "--" in s.words[end + 1 :] else ["brackets"]
    return Choice(at, end + 1, options, barred)


@rule(at=("that",), options=_OPTIONAL, cases=("result", "relative", "statement"))
def before_that(s: Sentence, at: int) -> Choice | None:
    """It was so dark that he fell | It was so dark, that he fell"""
    start = at - 1 if s.words[at - 1] == "," else at
    first, before = s.stretch_start(start), s.tags[start - 1]
    if (
        s.tags[at] == "DT"
        or s.words[at + 1] in MARKS
        or s.words[at + 2] in MARKS
        or s.words[start - 1] in REPORTING | TELLING | JUDGING
    ):
        return None
    if s.has_word(first, start - 1, wordset("so such")) and s.starts_clause(at + 1):
        case = "result"
    elif before in NOUNS:
        case = "statement" if s.tags[at] == "IN" else "relative"
    elif s.tags[at] == "IN" and before.startswith(("VB", "JJ")):
        case = "statement"
    else:
        return None
    if start == at:
        takes_comma = case == "result" and (before in (*ADJECTIVES, "RB", "VBN") and s.words[at - 2] == "so")
        return _optional_comma(s, at, () if takes_comma else ("comma",), case)
    listed = "that" in s.words[:start] or s.has_word(at, s.length, wordset("may might"))  # or a purpose
    listed = listed or (case == "relative" and s.tags[s.skip_adverbs(at + 1)] not in FINITE)
    return _optional_comma(s, start, ("none",) if listed or may_close_aside(s, start) else (), case)


@rule(
    at=("is", "are", "was", "were", "has", "have", "must", "may", "will", "would", "can"), options=_OPTIONAL
)
def after_subject(s: Sentence, at: int) -> Choice | None:
    """The only way to learn it, is to try | The only way to learn it is to try"""
    start = at - 1 if s.words[at - 1] == "," else at
    first = s.stretch_start(start)
    if start - first < 7 or not s.opens(first) or s.tags[skip_link(s, first)] != "DT" or s.is_question(at):
        return None
    if has_main_clause(s, start) or s.tags[start - 1] in WH_TAGS or s.words[start - 1] in NOMINATIVES:
        return None
    return _optional_comma(s, start, ("comma",))


@rule(at=SPEAKING, options=_OPTIONAL, cases=("adverb", "phrase"))
def manner_of_speaking(s: Sentence, at: int) -> Choice | None:
    """“Go,” he said gravely | “Go,” he said, gravely"""
    if s.words[at - 1] in _CLOSING_QUOTES:
        end = s.noun_phrase_end(at + 1)
    else:
        end = at + 1 if s.words[s.stretch_start(at) - 1] in _CLOSING_QUOTES else None
    if end is None:
        return None
    manner = _after_comma(s, end)
    if s.tags[manner] == "RB" and s.words[manner].endswith("ly") and s.words[manner + 1] in MARKS:
        return _optional_comma(s, end, case="adverb")
    if (
        s.words[manner] in ("with", "in")
        and s.words[manner + 1] in ("a", "an")
        and s.stretch_end(manner) - manner < 7
    ):
        return _optional_comma(s, end, case="phrase")
    return None


@rule(at=("with", "in", "by", "for", "from", "at", "to", "on", "upon"), options=_OPTIONAL)
def closing_preposition(s: Sentence, at: int) -> Choice | None:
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
    return _optional_comma(s, start, doubtful=() if loose else ("comma",))


@rule(at=(",", "--", ":", ";"), options=("comma", "dash", "colon", "semicolon"))
def closing_apposition(s: Sentence, at: int) -> Choice | None:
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
    return Choice(at, at + 1, options, ("colon", "semicolon"))


@rule(at=("VBG",), options=_OPTIONAL)
def closing_participle(s: Sentence, at: int) -> Choice | None:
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
    return _optional_comma(s, start)


@rule(at=("yet", "so", "also"), options=_OPTIONAL, cases=("yet", "so", "also"))
def opening_link(s: Sentence, at: int) -> Choice | None:
    """Yet he stayed at home | Yet, he stayed at home"""
    subject = _after_comma(s, at + 1)
    verb = s.clause_verb(subject)
    if not s.opens(at) or verb is None or s.stretch_end(verb) - verb < 3 or s.tags[subject] in ADJECTIVES:
        return None
    return _optional_comma(s, at + 1, ("comma",) if s.words[at - 1] in (";", ":") else (), s.words[at])
