"""Tokens back to prose: spacing, capitals, and "a" or "an".

A sentence is given as pieces. An integer stands for that token of the source, which keeps its spelling, and
its spacing beside its old neighbour. A string is the norm of a new word.

>>> from fairseq_styleeq.text.tokens import tokenize
>>> text = "Rain fell, didn't it?"
>>> render(["a", "icy", 0, 1, "."], tokenize(text), text, common={"rain"})
'An icy rain fell.'
"""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from fairseq_styleeq.text.tokens import CLITICS, CLOSERS, NT_STEMS, OPENERS, STOPS, Token, is_word

Piece = int | str

_NO_SPACE_BEFORE = CLOSERS | STOPS | CLITICS | set(",;:%°/")
_NO_SPACE_AFTER = OPENERS | set("$£€#/")
_BOUNDARIES = STOPS | {"“", "‘", ":", "("}
#: Common words that keep their capital before a name.
_TITLES = frozenset(
    "sir lord lady miss madam master doctor professor father mother uncle aunt king queen prince princess "
    "count baron duke captain colonel major general lieutenant sergeant saint new".split()
)
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
_FULL_FORMS = {"n't": "not", "'ll": "will", "'d": "would", "'m": "am", "'re": "are", "'ve": "have"}
_VOWEL_SOUND = re.compile(
    r"h(?:our|onest|onou?r|eir)|8|1[18](?:,\d{3})*(?!\d)|x-"
    r"|(?!e[uw]|one\b|once|u[bfgklrstv][aeiou]|ukr|uni(?![mn]|de)|unanim|u-)[aeiouàâäéèêîô]"
)


def article(word: str) -> str:
    """The indefinite article for `word`, by its first sound."""
    if word.isupper() and word.replace(".", "").isalpha() and len(word.replace(".", "")) <= 3:
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def render(
    pieces: Sequence[Piece], tokens: Sequence[Token], source: str | None, *, common: Container[str]
) -> str:
    """Write `pieces` as a sentence.

    `source` is the text that `tokens` came from, or None for loose words. `common` holds the words that are
    not names: only those lose their capital when they no longer open a sentence.
    """
    norms = [tokens[piece].norm if isinstance(piece, int) else piece for piece in pieces]
    dash = _dash(tokens, source)
    apostrophe = "’" if source and "’" in source else "'"
    spelt = [
        tokens[piece].text if isinstance(piece, int) else _spell(piece, dash, apostrophe) for piece in pieces
    ]
    # Whether a piece still follows the source token that it followed.
    joined = [
        source is not None and isinstance(piece, int) and index > 0 and pieces[index - 1] == piece - 1
        for index, piece in enumerate(pieces)
    ]
    _mend_words(spelt, norms, joined)
    _set_capitals(spelt, norms, pieces, tokens, common, loose=source is None)

    parts = spelt[:1]
    for index in range(1, len(pieces)):
        piece = pieces[index]
        if source is not None and isinstance(piece, int) and joined[index]:
            parts.append(source[tokens[piece - 1].end : tokens[piece].start])
        elif "--" in norms[index - 1 : index + 1]:
            parts.append(_space_at_dash(spelt[index - 1], spelt[index], norms[index - 1], norms[index], dash))
        else:
            parts.append(_space(norms[index - 1], norms[index]))
        parts.append(spelt[index])
    return "".join(parts)


def _dash(tokens: Sequence[Token], source: str | None) -> str:
    """The source's first dash with the space after it, or else an em dash."""
    for token in tokens:
        if token.norm == "--" and source is not None:
            return token.text + " " * (source[token.start - 1 : token.start] == " ")
    return "—"


def _spell(norm: str, dash: str, apostrophe: str) -> str:
    if norm == "--":
        return dash.strip()
    return "I" if norm == "i" else norm.replace("'", apostrophe)


def _mend_words(spelt: list[str], norms: list[str], joined: list[bool]) -> None:
    """Fit articles and the halves of contractions to neighbours that are new to them."""
    for index, norm in enumerate(norms):
        before = norms[index - 1] if index else "."
        attaches = before in NT_STEMS if norm == "n't" else is_word(before) and before not in CLITICS
        if norm in _FULL_FORMS and not attaches and not joined[index]:
            spelt[index] = norms[index] = _FULL_FORMS[norm]
    for index, norm in enumerate(norms[:-1]):
        following = index + 1 + (norms[index + 1] in OPENERS and index + 2 < len(norms))
        if joined[index + 1] and joined[following]:
            continue
        if norm in ("a", "an") and is_word(norms[following]):
            mended = article(spelt[following])
        elif norm in _STEMS and norms[index + 1] != "n't":
            mended = _STEMS[norm]
        else:
            continue
        spelt[index] = mended.capitalize() if spelt[index][0].isupper() else mended


def _openings(tokens: Sequence[Token]) -> dict[int, int]:
    """For the start (-1) and each mark after which a sentence may begin, the index of the next word."""
    openings: dict[int, int] = {}
    waiting = [-1]
    for index, token in enumerate(tokens):
        if is_word(token.norm):
            openings.update(dict.fromkeys(waiting, index))
            waiting = []
        elif token.norm in _BOUNDARIES:
            waiting.append(index)
    return openings


def _set_capitals(
    spelt: list[str],
    norms: list[str],
    pieces: Sequence[Piece],
    tokens: Sequence[Token],
    common: Container[str],
    *,
    loose: bool,
) -> None:
    """A place that had a capital keeps it, whichever word now stands there."""
    openings = _openings(tokens)

    def capital_after(mark: int) -> bool:
        if loose and (mark <= 0 or tokens[mark].norm == "."):
            return True
        if mark not in openings:
            return False
        word = tokens[openings[mark]]
        if mark < 0:
            return not word.text.lstrip("'’")[0].islower() or not word.text.islower()
        if tokens[mark].norm in ("“", "‘", "."):
            return word.text[0].isupper()
        return word.text[0].isupper() and word.norm in common and word.norm != "i"

    titles = {
        place
        for place, (token, following) in enumerate(pairwise(tokens))
        if token.norm in _TITLES and following.text[0].isupper()
    }
    opening_words = set(openings.values()) - titles
    capital = capital_after(-1)
    for index, (piece, norm) in enumerate(zip(pieces, norms, strict=True)):
        if not is_word(norm):
            if norm in _BOUNDARIES:
                capital |= capital_after(piece) if isinstance(piece, int) else norm == "."
            continue
        word = spelt[index]
        if capital and word.islower() and not any(sign in word for sign in ("://", "@", "www.")):
            first = word[0] in "'’"  # as in "'tis"
            spelt[index] = word[: first + 1].upper() + word[first + 1 :]
        elif (
            not capital and piece in opening_words and norm in common and norm != "i" and word[1:] == norm[1:]
        ):
            spelt[index] = word.lower()
        capital = False


def _space(left: str, right: str) -> str:
    if (left, right) == ("can", "not"):
        return ""
    return "" if right in _NO_SPACE_BEFORE or left in _NO_SPACE_AFTER else " "


def _space_at_dash(left: str, right: str, left_norm: str, right_norm: str, dash: str) -> str:
    if left_norm == right_norm or "-" in (left, right):
        return " "
    if right_norm in _NO_SPACE_BEFORE or left_norm in OPENERS:
        return ""
    return " " if dash.endswith(" ") else ""
