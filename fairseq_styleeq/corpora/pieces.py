"""Learning subwords and a dictionary from training texts (Carlson et al. 2018, section 4.2)."""

import contextlib
import io
import string
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.search.vocabulary import PLACEHOLDERS
from fairseq_styleeq.text.decoding import read_text
from fairseq_styleeq.text.subwords import JOIN, Subwords, Tokenizer, is_wordlike, plain_tokens

#: A piece rarer than this is written as its parts instead.
_LEAST_COUNT = 12
#: How byte-level merges write a space, and subword-nmt the end of a word.
_BYTE_SPACE, _END = "Ġ", "</w>"


def moses_tokens(text: str) -> list[str]:
    """sacremoses's tokens, or the plain ones for the rare text that it does not only split but alters."""
    tokens: list[str] = _moses().tokenize(text, escape=False)
    return tokens if "".join(tokens) == "".join(text.split()) else plain_tokens(text)


@cache
def _moses() -> Any:
    from sacremoses import MosesTokenizer

    return MosesTokenizer("en")


TOKENIZERS: dict[str, Tokenizer] = {"plain": plain_tokens, "moses": moses_tokens}


def learn_merges(tokens: Mapping[str, int], merges: int) -> list[str]:
    """subword-nmt's first `merges` merges, from the count of each marked token."""
    from subword_nmt.learn_bpe import learn_bpe

    words: Counter[str] = Counter()
    for token, count in tokens.items():
        if is_wordlike(token):
            words[token.strip(JOIN)] += count
    codes = io.StringIO()
    with contextlib.redirect_stderr(io.StringIO()):  # its progress bar
        learn_bpe([f"{word} {count}" for word, count in sorted(words.items())], codes, merges, is_dict=True)
    return codes.getvalue().splitlines()[1:]


def read_codes(path: Path, *, of_bytes: bool = False) -> list[str]:
    """The merges in a file of subword-nmt or fastBPE, or with `of_bytes` in a `merges.txt` like BART's."""
    merges = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        parts = line.split()
        if len(parts) == 2 or (len(parts) == 3 and parts[2].isdigit()):
            merges += [] if parts[0] == "#version:" else [" ".join(parts[:2])]
        elif parts and parts[0] != "#version:":
            raise StyleEQError(f"line {number} of {path} is no merge; give BPE codes, two pieces a line")
    if not merges or any(_BYTE_SPACE in merge for merge in merges) != of_bytes:
        kind = (
            "byte-level merges, as in BART's merges.txt" if of_bytes else "the codes that subword-nmt writes"
        )
        raise StyleEQError(f"{path} has no merges of the kind that this task reads; give {kind}")
    return _with_ends_attached(merges) if any(merge.endswith(f" {_END}") for merge in merges) else merges


def _with_ends_attached(merges: list[str]) -> list[str]:
    """subword-nmt's first format, in which the end of a word is a symbol of its own, as its second."""
    ended, attached = set(), []
    for left, right in map(str.split, merges):
        if right != _END:
            attached.append(f"{left} {right}")
        if right.endswith(_END):
            ended.add(left + right)
        elif right + _END not in ended:  # so it applies at the end of a word too
            attached.append(f"{left} {right}{_END}")
    return list(dict.fromkeys(attached))


def learn_dictionary(tokens: Mapping[str, int], merges: list[str]) -> dict[str, int]:
    """The count of each piece, commonest first, and then the placeholders.

    Any word of ASCII letters and digits can be spelt with it. The controls' words are single pieces, so that
    a search can count them.
    """
    listed = {form for word in LISTED if word.isalpha() for form in (word, word.capitalize())}
    characters = {
        before + character + after
        for character in string.ascii_letters + string.digits
        for before in ("", JOIN)
        for after in ("", JOIN)
    }
    common = {
        piece for piece, count in _count_pieces(tokens, Subwords(merges)).items() if count >= _LEAST_COUNT
    }
    counts = _count_pieces(tokens, Subwords(merges, common | listed | characters))
    pieces = sorted({*counts, *listed, *characters}, key=lambda piece: (-counts[piece], piece))
    return {
        piece: counts[piece] for piece in pieces + [name for kind in PLACEHOLDERS.values() for name in kind]
    }


def _count_pieces(tokens: Mapping[str, int], subwords: Subwords) -> Counter[str]:
    counts: Counter[str] = Counter()
    for token, count in tokens.items():
        for piece in subwords.split_token(token):
            counts[piece] += count
    return counts
