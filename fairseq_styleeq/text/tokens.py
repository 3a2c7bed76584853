"""Tokens with offsets. Contractions split as in the Penn Treebank; compounds and numbers stay whole.

>>> words("He can’t—it’s “well-known”.")
['he', 'ca', "n't", '--', 'it', "'s", '“', 'well-known', '”', '.']
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

CLITICS = frozenset({"n't", "'ll", "'d", "'m", "'re", "'ve", "'s"})
#: The words that "n't" can follow.
NT_STEMS = frozenset(
    "is are was were do does did have has had could might must should would "
    "dare need ought ca wo sha ai".split()
)
OPENERS = frozenset("“‘([{")
CLOSERS = frozenset("”’)]}")
STOPS = frozenset({".", "!", "?", "..."})

_LETTERS = r"[\w\u0300-\u036f\u00ad\ue000-\uf8ff]+"
_TOKEN = re.compile(
    rf"""
      [A-Za-z]+(?=[ ,;])  # most words; nothing below could make more of them
    | (?:https?://|www\.)[^\s<>"“”]*[\w/] | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.\w[\w-]*)+
    | (?:Mrs?|Ms|Dr|St|Prof|Rev|Capt|Col|Gen|Lt|Sgt|Messrs|Mme|Mlle|Jr|Sr|viz|vs|cf)\.
    | (?:[A-Za-z]\.){{2,}}(?!\w) | [A-HJ-Z]\.(?=\s[A-Z]) | etc\.(?=,|\s[a-z])
    | {_LETTERS}(?:(?:[-‐‑'’ʼ]|(?<=\d)[.,:/](?=\d)|\.(?=[a-z]{{2}})){_LETTERS})*
    | (?<!\w)['’](?i:tis|twas|twere|twill|twould|em|\d0s)\b
    | (?<=[.)])['’]s\b
    | -{{2,}} | [—―–‒]+ | \.(?:\ ?\.){{2,}}
    | \S
    """,
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?<=\w)(?:n't|'(?:ll|d|m|re|ve|s))$|(?<=^can)not$", re.IGNORECASE)
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\u00ad": None})
_APOSTROPHES = str.maketrans("’ʼ", "''")
_DIRECTED = {'"': ("“", "”"), "'": ("‘", "’")}


class Token(NamedTuple):
    """A token as spelt, its norm (lower case, plain typography) and its place in the text."""

    text: str
    norm: str
    start: int
    end: int


_new_token = partial(tuple.__new__, Token)  # twice as fast as the constructor


def tokenize(text: str) -> list[Token]:
    """Split `text`. Straight quotation marks get the norm of the curly mark that they stand for."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        start = match.start()
        for spelt, norm in _split(match[0]) or _in_context(text, start, tokens[-1].norm if tokens else ""):
            tokens.append(_new_token((spelt, norm, start, start := start + len(spelt))))
    return tokens


def words(text: str) -> list[str]:
    """The norms of the tokens of `text`."""
    norms: list[str] = []
    for match in _TOKEN.finditer(text):
        for _, norm in _split(match[0]) or _in_context(text, match.start(), norms[-1] if norms else ""):
            norms.append(norm)
    return norms


@lru_cache(maxsize=1 << 15)
def is_word(norm: str) -> bool:
    """Whether a token is a word or a number, rather than a mark."""
    return norm[0].isalnum() or norm[-1].isalnum()


def normalize(spelt: str) -> str:
    """The norm of one token, out of context: a straight quotation mark stays straight."""
    if spelt[0] in "—―–‒" or spelt.startswith("--"):
        return "--"
    if spelt == "…" or (len(spelt) > 2 and not spelt.strip(". ")):
        return "..."
    if len(spelt) == 1:
        return spelt.lower()
    return unicodedata.normalize("NFC", spelt.translate(_PLAIN).lower()) or spelt


def normalize_all(spellings: Sequence[str]) -> list[str]:
    """The norms of tokens that come without their spacing. Straight quotation marks are paired off."""
    norms = [normalize(spelt) for spelt in spellings]
    for mark, (opener, closer) in _DIRECTED.items():
        places = [index for index, norm in enumerate(norms) if norm == mark]
        if not places:
            continue
        before = norms[places[0] - 1] if places[0] else ""
        ends_speech = before in STOPS or places[-1] == len(norms) - 1
        possessive = mark == "'" and before.endswith("s")
        inside = len(places) % 2 == 1 and bool(before) and (ends_speech or possessive)
        for index in places:
            norms[index] = closer if inside else opener
            inside = not inside
    return norms


@lru_cache(maxsize=1 << 15)
def _split(spelt: str) -> tuple[tuple[str, str], ...]:
    """A word and its clitics, each as spelt and with its norm; nothing for a mark that needs its context."""
    if spelt in _DIRECTED or spelt == "-":
        return ()
    clitics: list[str] = []
    while len(clitics) < 3 and (clitic := _CLITIC.search(spelt.translate(_APOSTROPHES))):
        clitics.insert(0, spelt[clitic.start() :])
        spelt = spelt[: clitic.start()]
    return tuple((part, normalize(part)) for part in (spelt, *clitics))


def _in_context(text: str, place: int, previous: str) -> tuple[tuple[str, str]]:
    """The straight quotation mark or hyphen at `place`, with its norm."""
    mark = text[place]
    if mark in _DIRECTED:
        return ((mark, _DIRECTED[mark][not _opens(text, place, previous)]),)
    is_dash = text[place - 1 : place].isspace() and text[place + 1 : place + 2].isspace()
    return ((mark, "--" if is_dash else mark),)


def _opens(text: str, place: int, previous: str) -> bool:
    after = text[place + 1 : place + 2]
    if not after or after.isspace():
        return False
    if place == 0 or text[place - 1].isspace() or previous in OPENERS:
        return True
    return previous in ("--", ":") and after.isalnum()
