"""Counts which words stand together, for the table that faithful mode consults."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from lemminflect import getAllLemmas

from fairseq_styleeq.engines.slot.word_pairs import DETERMINERS, LINKS, MOST_COUNT

#: A rarer lemma is left out: it has too few pairs to tell anything by.
_LEAST_USES = 5
#: A lemma's number is stored in two bytes.
_MOST_LEMMAS = 2**16


def count_pairs(sentences: Iterable[Sequence[str]], wanted: Container[str]) -> dict[str, Any]:
    """The arrays of a `WordPairs` that has each pair with a form of a `wanted` word. Sentences are norms."""
    uses: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for norms in sentences:
        kept = [norm for norm in norms if norm not in DETERMINERS and norm not in LINKS]
        uses.update(kept)
        pairs.update(pairwise(kept))

    forms: defaultdict[str, list[str]] = defaultdict(list)
    for word in sorted(word for word in uses if word.replace("-", "").isalpha()):
        forms[_lemma(word)].append(word)
    totals = {lemma: sum(uses[form] for form in its_forms) for lemma, its_forms in forms.items()}
    lemmas = sorted(
        (lemma for lemma in forms if totals[lemma] >= _LEAST_USES), key=lambda each: -totals[each]
    )
    lemmas = lemmas[:_MOST_LEMMAS]
    numbers = {form: number for number, lemma in enumerate(lemmas) for form in forms[lemma]}
    is_wanted = [any(form in wanted for form in forms[lemma]) for lemma in lemmas]

    counts: Counter[tuple[int, int]] = Counter()
    for (first, second), count in pairs.items():
        one, other = numbers.get(first), numbers.get(second)
        if one is not None and other is not None and (is_wanted[one] or is_wanted[other]):
            counts[one, other] += count
    rows = np.array([(*pair, count) for pair, count in sorted(counts.items())], np.intp).reshape(-1, 3)
    firsts, seconds, how_often = rows.T
    gaps = np.where(np.diff(firsts, prepend=-1), seconds, np.diff(seconds, prepend=0))
    return {
        "forms": np.frombuffer("\n".join(" ".join(forms[lemma]) for lemma in lemmas).encode(), np.uint8),
        "totals": np.array([totals[lemma] for lemma in lemmas], np.uint32) * is_wanted,
        "sizes": np.bincount(firsts, minlength=len(lemmas)).astype(np.uint32),
        "gaps": np.stack([gaps % 256, gaps // 256]).astype(np.uint8),
        "counts": np.minimum(how_often, MOST_COUNT).astype(np.uint8),
    }


def _lemma(word: str) -> str:
    """With no tag to go by, a word that can be a verb's form is taken for one."""
    lemmas = getAllLemmas(word)
    return next((lemmas[kind][0] for kind in ("VERB", "NOUN", "ADJ") if kind in lemmas), word)
