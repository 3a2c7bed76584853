"""Sentence boundaries, where a reader would put them."""

from __future__ import annotations

import re

_CLOSERS = "\"'”’»)\\]*_"
_PICTOGRAPHS = "\U0001f000-\U0001faff\u231a-\u23ff\u25aa-\u27bf\u2b05-\u2b55"
#: A row of pictographs, with their joiners, variation selectors and flag tags, or a keycap.
EMOJI_PATTERN = (
    rf"(?:[\d#*]\ufe0f?\u20e3|[{_PICTOGRAPHS}]|\S\ufe0f)"
    rf"[{_PICTOGRAPHS}\ufe0f\u200d\U000e0020-\U000e007f]{{0,20}}"
)
_BOUNDARY = re.compile(
    rf"""(?P<mark>[.?!…](?:[.?!…]|[ \xa0]\.(?!\w)){{0,9}}|(?:--|—)(?=["”’']))
         (?P<closers>[{_CLOSERS}]{{0,9}})(?:\[\^?\d{{1,3}}\]|[ ]?{EMOJI_PATTERN})?
         (?=\s+(?P<openers>["'“‘«`(\[*_¿¡—-]{{0,5}})(?P<next>\w+))""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.&'’]*$")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,3}(?:\.\d+)*|[IVX]{1,5}|[a-z])")

# These always lead on to something.
_TITLES = frozenset(
    """mr mrs ms messrs mme mlle mons dr prof rev hon capt lieut lt sgt cpl maj adm cmdr supt insp fr mt
    e.g i.e cf viz vs v""".split()
)
# These can also end a sentence, which shows in the word that follows.
_ABBREVIATIONS = frozenset(
    """st etc &c jr sr esq inc ltd co corp bros dept univ ave blvd rd gen col gov sen rep pres al approx ca ft
    lb lbs oz vol vols ch chap sect sec pp ed eds eq ibid op cit jan feb apr jun jul aug sep sept oct nov dec
    wm thos chas geo""".split()
)
_BEFORE_NUMBERS = frozenset("no nos fig figs art par book lib mar ps matt rom cor".split())
_SENTENCE_OPENERS = frozenset(
    """a after all an and as at but by do for he her here his how however i if in it its let my no nor not now
    on our she so some that the their then there these they this those thus to we what when where which while
    who why with yes yet you your""".split()
)
_SPEECH_VERBS = """said says asked asks cried replied answered exclaimed shouted whispered demanded inquired
    enquired muttered murmured called added repeated continued yelled screamed snapped gasped growled roared
    echoed interrupted protested retorted queried wondered thought suggested insisted begged pleaded urged
    ordered barked hissed groaned sobbed stammered ejaculated observed remarked declared""".split()
_CAPITAL_VERBS = frozenset(verb.upper() for verb in _SPEECH_VERBS)
# `Harry asked.`, `Mr. Holt said to her` and `I cried, ...`, but not `I thought so`.
_SPEECH_TAG = re.compile(
    rf"""\s+(?:[A-Z][\w'’-]*\.?\s+){{1,3}}(?:\w+ly\s+)?(?i:{"|".join(_SPEECH_VERBS)})
         (?:\s*[.,;:—-]|\s*$|\s+(?i:\w+ly|him|her|them|me|us|in|with|at|from|as|again|aloud|back|out|and
                                  |to\s+(?:him|her|them|me|us|my|his|the)\w*|to\s+(?-i:[A-Z])\w+)\b)""",
    re.VERBOSE,
)


def split_sentences(paragraph: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Only white space lies outside them.

    >>> split_sentences('"Ready?" Harry asked. Mr. Holt left.')
    [(0, 21), (22, 36)]
    """
    start = len(paragraph) - len(paragraph.lstrip())
    spans = []
    for boundary in _BOUNDARY.finditer(paragraph):
        if _ends_sentence(paragraph, start, boundary):
            spans.append((start, boundary.end()))
            start = boundary.start("openers")
    end = len(paragraph.rstrip())
    if start < end:
        spans.append((start, end))
    return spans


def _ends_sentence(paragraph: str, start: int, boundary: re.Match[str]) -> bool:
    mark, following = boundary["mark"], boundary["next"].lstrip("_")
    if boundary.start() == start or following[:1].islower():
        return False
    if boundary["closers"].strip("*_"):
        if mark != "." and following in _CAPITAL_VERBS:
            return False
        is_tag = mark != "." and not boundary["openers"] and _SPEECH_TAG.match(paragraph, boundary.end())
        return not is_tag or following in ("He", "She", "They", "We")
    if mark != ".":
        trails_off = mark[-1] in ".…" and mark.count(".") < 4
        return not trails_off or (following != "I" and following.lower() in _SENTENCE_OPENERS)
    return _is_full_stop(paragraph, start, boundary, following)


def _is_full_stop(paragraph: str, start: int, boundary: re.Match[str], following: str) -> bool:
    """Whether a lone period before a capital or a digit is more than part of the word that it follows."""
    position = boundary.start()
    last = _LAST_WORD.search(paragraph[max(start, position - 12) : position])
    word = last[0].lstrip("'’_.") if last else ""
    lowered = word.lower()
    if lowered in _TITLES or (position - start < 12 and _LIST_NUMBER.fullmatch(paragraph, start, position)):
        return False
    if following[:1].isdigit() and lowered in _BEFORE_NUMBERS:
        return False
    next_is_initial = len(following) == 1 and paragraph.startswith(".", boundary.end("next"))
    if word == "I":
        return not next_is_initial
    if lowered in _ABBREVIATIONS or (len(word) == 1 and word.isalpha()) or _DOTTED.fullmatch(word):
        return not next_is_initial and (bool(boundary["openers"]) or following.lower() in _SENTENCE_OPENERS)
    return True
