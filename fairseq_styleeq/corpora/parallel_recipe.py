"""From aligned texts to a data set for `style_translation`: tokens, subwords, and each style's habits."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.rates import describe_rates
from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.corpora.bundles import opened_bundle
from fairseq_styleeq.corpora.lending import lent_parallel_corpus
from fairseq_styleeq.corpora.parallel import CorpusInfo, write_corpus
from fairseq_styleeq.corpora.pieces import TOKENIZERS, learn_dictionary, learn_merges
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import read_text
from fairseq_styleeq.text.subwords import Subwords, mark_joins, plain_words
from fairseq_styleeq.text.tokens import words

_TEXTS_FOR_RATES = 2000
_LEAST_COUNT_OF_SWAP_WORD = 2

#: The rows of each split. A row is one text in each style that has it.
Texts = Mapping[str, Sequence[Mapping[str, str]]]


def prepare_parallel(
    texts: Texts,
    out: Path,
    *,
    directions: Sequence[tuple[str, str]],
    descriptions: Mapping[str, str] | None = None,
    layout: str = "rows",
    tokenizer: str = "plain",
    merges: int = 4000,
    codes: Sequence[str] | None = None,
    vocabulary_from: str | None = None,
    swap_texts: Sequence[Path] = (),
    workers: int = 1,
) -> None:
    """Write the styles that `directions` name under `out`.

    The subwords are those of the bundle `vocabulary_from`, whose styles then come first; or else `codes`; or
    else `merges` that are learned. The training split alone shapes them and the dictionary.
    """
    own, tokenize = sorted({name for direction in directions for name in direction}), TOKENIZERS[tokenizer]
    marked = {
        split: [
            {name: " ".join(mark_joins(text, tokenize(text))) for name, text in row.items() if name in own}
            for row in rows
        ]
        for split, rows in texts.items()
    }
    if vocabulary_from:
        with opened_bundle(vocabulary_from, "styleeq_copy") as bundle:
            lent, dictionary = lent_parallel_corpus(bundle)
        codes, styles, spellings = lent.merges, {style["name"]: style for style in lent.styles}, lent.words
    else:
        tokens = Counter(token for row in marked["train"] for text in row.values() for token in text.split())
        codes = list(codes or learn_merges(tokens, merges))
        dictionary, styles, spellings = learn_dictionary(tokens, codes), {}, {}

    training = {name: [row[name] for row in texts["train"] if name in row] for name in [*styles, *own]}
    for name in own:
        if name not in styles:
            styles[name] = describe_style(name, (descriptions or {}).get(name, ""), training[name])
    for word, counts in count_spellings(list(training.values())).items():
        spellings[word] = [sum(pair) for pair in zip_longest(counts, spellings.get(word, ()), fillvalue=0)]
    info = CorpusInfo(
        layout=layout,
        tokenizer=tokenizer,
        styles=list(styles.values()),
        merges=codes,
        words=spellings,
        swap_words=_other_words(swap_texts, {word.lower() for word in spellings}),
        controls=describe_controls(),
    )
    subwords = Subwords(codes, dictionary)
    pieces = {
        split: [{name: _split(text, subwords) for name, text in row.items()} for row in rows]
        for split, rows in marked.items()
    }
    write_corpus(out, pieces, info=info, dictionary=dictionary, directions=directions, workers=workers)


def describe_style(name: str, description: str, texts: Sequence[str]) -> dict[str, Any]:
    """The fields of a `Style`, from an even sample of its `texts`."""
    sample = [words(text) for text in texts[:: max(1, len(texts) // _TEXTS_FOR_RATES)]]
    if not sample:
        raise StyleEQError(f"{name} has no text to train on; add some, or leave the style out")
    lengths = np.array([len(norms) for norms in sample])
    rows = [count_words(norms) for norms in sample]
    counts = {control: np.array([row[control] for row in rows]) for control in rows[0]}
    return {"name": name, "description": description, **describe_rates(counts, lengths)}


def count_spellings(styles: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    """How often each word is in the texts of each style."""
    counts = [Counter(plain_words(" ".join(texts))) for texts in styles]
    return {word: [each[word] for each in counts] for word in sorted(set().union(*counts))}


def _split(marked: str, subwords: Subwords) -> str:
    return " ".join([piece for token in marked.split() for piece in subwords.split_token(token)])


def _other_words(paths: Iterable[Path], known: Collection[str]) -> list[str]:
    counts = Counter(word for path in paths for word in re.findall(r"\b[A-Za-z][a-z]{2,}\b", read_text(path)))
    return sorted(
        word
        for word, count in counts.items()
        if count >= _LEAST_COUNT_OF_SWAP_WORD and word.lower() not in known
    )
