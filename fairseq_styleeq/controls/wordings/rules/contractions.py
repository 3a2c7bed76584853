"""Contractions and their full forms."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.sentence import (
    MARKS,
    NOT,
    SUBJECTS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces

_SHORT_STEMS = {"can": "ca", "will": "wo", "shall": "sha"}
_FULL_STEMS = {short: full for full, short in _SHORT_STEMS.items()}
_NEGATABLE = wordset("do does did is are was were has have had can could will would should must need")
_CLITICS = {
    "am": "'m",
    "are": "'re",
    "is": "'s",
    "has": "'s",
    "have": "'ve",
    "had": "'d",
    "would": "'d",
    "will": "'ll",
}
_THIRD_PERSON = wordset("""
    he she it that there what who here where nothing something everything nobody somebody everybody someone
    everyone
""")
_HOSTS = {
    "am": wordset("i"),
    "are": wordset("you we they"),
    "is": _THIRD_PERSON,
    "has": _THIRD_PERSON - wordset("what who here where"),
    "have": wordset("i you we they"),
    "had": SUBJECTS - {"it"},
    "would": SUBJECTS - {"it"} | {"there"},
    "will": SUBJECTS | wordset("there that"),
}
_ONLY_AFTER_HAS = wordset("been got had come become")


@rule(at=NOT, options=("full", "short"), cases=_NEGATABLE)
def negative(s: TaggedSentence, at: int) -> Alternation | None:
    """did not | didn't"""
    verb = _FULL_STEMS.get(s.words[at - 1], s.words[at - 1])
    if (
        verb not in _NEGATABLE
        or s.words[at + 1] in ("only", "merely", "but", "'ve")
        or _is_inverted(s, at - 1)
    ):
        return None
    if verb in ("has", "have", "had") and s.tags[s.skip_adverbs(at + 1)] != "VBN":
        return None
    return Alternation(
        at - 1, at + 1, {"full": (verb, "not"), "short": (_SHORT_STEMS.get(verb, verb), "n't")}, case=verb
    )


def _is_inverted(s: TaggedSentence, verb: int) -> bool:
    """Tell whether the auxiliary has no subject before it; a bare imperative "do" does not count."""
    if s.words[verb + 2] in SUBJECTS or s.words[verb + 2] == "there":
        return True
    return s.is_question(verb) and s.words[s.before_adverbs(verb)] not in SUBJECTS


@rule(at=NOT, options=("full", "short"))
def negative_question(s: TaggedSentence, at: int) -> Alternation | None:
    """did he not | didn't he"""
    start, subject = (at - 2, at - 1) if s.words[at] == "not" else (at - 1, at + 1)
    verb = _FULL_STEMS.get(s.words[start], s.words[start])
    if verb not in _NEGATABLE or s.words[subject] not in SUBJECTS or not s.is_question(at):
        return None
    if s.words[start - 1] not in MARKS and s.words[start - 1] not in ("why", "and", "but"):
        return None
    options: dict[str, Pieces] = {
        "full": (verb, subject, "not"),
        "short": (_SHORT_STEMS.get(verb, verb), "n't", subject),
    }
    return Alternation(start, start + 3, options)


@rule(at={*_CLITICS, *_CLITICS.values()}, options=("full", "short"), cases=_CLITICS)
def auxiliary(s: TaggedSentence, at: int) -> Alternation | None:
    """he had gone | he'd gone"""
    verb = _expand(s, at)
    if verb is None or s.words[at - 1] not in _HOSTS[verb] or s.words[at + 1] == "n't":
        return None
    barred = () if _can_contract(s, at, verb) else ("short",)
    return Alternation(at, at + 1, {"full": (verb,), "short": (_CLITICS[verb],)}, barred, verb)


def _expand(s: TaggedSentence, at: int) -> str | None:
    """Return the full form of the verb at `at`, or None where the words after it leave that open."""
    word, following = s.words[at], s.skip_adverbs(at + 1)
    tag = s.tags[following]
    if word == "'d":
        if s.words[at + 1] in ("better", "best"):
            return "had"
        if s.words[following] in ("come", "run", "become", "put", "let", "set", "read", "cut", "hit", "shut"):
            return None
        return "had" if tag in ("VBN", "VBD") else "would" if tag == "VB" else None
    if word == "'s":
        if s.words[following] in _ONLY_AFTER_HAS:
            return "has"
        asks = s.words[at - 1] in ("what", "where", "who") and s.words[following] in SUBJECTS
        passive = s.words[following + 1] == "by"
        return None if asks or (tag in ("VBN", "VBD") and not passive) else "is"
    if word in ("has", "have", "had", "'ve") and tag != "VBN":
        return None
    return {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}.get(word, word)


def _can_contract(s: TaggedSentence, at: int, verb: str) -> bool:
    """A clitic needs its subject before it and its complement after: not "what it's", "all of it's"."""
    host, before = s.words[at - 1], s.tags[at - 2]
    following = s.skip_adverbs(at + 1)
    if s.words[following] in MARKS or s.tags[following] == "CC":
        return False
    if host in ("it", "you", "that", "there", "here") and before in ("NN", "NNS", "NNP", "TO", "VBG", "VB"):
        return False
    if s.words[at - 2] in ("of", "in", "with", "about", "on", "upon", "from", "by", "at", "than"):
        return False
    if host in ("who", "that") and verb != "is":
        return before in MARKS or before == "CC"
    if before == "CC" and s.tags[at - 3] in ("PRP", "NNP"):
        return False
    if verb in ("would", "will"):
        return s.tags[following] == "VB"
    if verb in ("am", "are", "is") and s.tags[following] != "VBG":
        extracted = s.has_tag(max(at - 4, 0), at - 1, WH_TAGS) or s.words[at - 2] == "as"
        # "It's known that" can only be "it is"; "he's killed" could be "he has".
        passive = verb != "is" or (host == "it" and s.words[following + 1] in ("that", "by", "to", "in"))
        return (
            not extracted
            and s.tags[following] not in ("VBZ", "VBP", "VBD", "MD")
            and (passive or s.tags[following] != "VBN")
        )
    return True


@rule(at=("let",), options=("full", "short"))
def let_us(s: TaggedSentence, at: int) -> Alternation | None:
    """let us go | let's go"""
    if s.words[at - 1] not in MARKS or s.tags[s.skip_adverbs(at + 2)] != "VB":
        return None
    return Alternation(at + 1, at + 2, {"full": ("us",), "short": ("'s",)})
