"""The corpus that Gero et al. (2019) published, in the folder that `kedz/styleeq` calls literary_style_data.

A split is two files of JSON lines, aligned by line. `SOURCE_*` has a sentence's style, its counts, and its
content words with their lemmas and tags. `TARGET_*` has the sentence itself.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.corpora.splits import Sentence, write_splits
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import TextDecoder, open_binary
from fairseq_styleeq.text.formats.lines import split_lines
from fairseq_styleeq.text.gutenberg import plain_typography
from fairseq_styleeq.text.tokens import is_word, tokenize

ANNOTATOR = "the StyleEQ authors' spaCy and CoreNLP"
#: What a split's files may be called, by preference. The authors validate on 3,000 sentences of `10a`.
_PARTS = {"train": ("80",), "valid": ("10a.3k", "10a"), "test": ("10b",)}
#: Their name for each control.
_CONTROLS = {
    "s": "countParseS",
    "sbar": "countParseSBAR",
    "advp": "countParseADVP",
    "frag": "countParseFRAG",
    "conjunction": "conjunction",
    "determiner": "determiner",
    "third_neutral": "thirdNeutralPerson",
    "third_female": "thirdFemalePerson",
    "third_male": "thirdMalePerson",
    "first_person": "firstPerson",
    "second_person": "secondPerson",
    "third_person": "thirdPerson",
    "helper_verb": "helperVerbs",
    "negation": "negation",
    "simple_preposition": "simplePreposition",
    "position_preposition": "positionSimplePreposition",
    "punctuation": "punctuation",
}
_LETTERS = re.compile(r"[^\W_]+")


class AuthorsRow(Row):
    """`authors_counts` are all 17 as published. `counts` has the same parse counts, and our word-list ones.

    The task refuses word-list counts that are not those of the tokens, and the authors' are not always: they
    find the preposition "in" in " indeed".
    """

    authors_counts: dict[str, int]


class _Word(NamedTuple):
    """A word with its annotation."""

    text: str
    lemma: str
    tag: str = ""
    coarse_tag: str = ""


class _Record(NamedTuple):
    """What a line of each of the two files says about one sentence."""

    text: str
    style: str
    content: list[_Word]
    counts: dict[str, int]


def prepare_authors_corpus(folder: Path, out: Path) -> Counter[tuple[str, str]]:
    """Write the splits to `out`, once all of them have been checked. Returns the sizes by split and style."""
    files = {split: _find_files(folder, parts) for split, parts in _PARTS.items()}
    styles = {record.style for pair in files.values() for record in _read_records(*pair)}
    sentences = (_sentence(split, record) for split, pair in files.items() for record in _read_records(*pair))
    return write_splits(out, sentences, styles=sorted(styles), annotator=ANNOTATOR)


def _find_files(folder: Path, parts: Sequence[str]) -> tuple[Path, Path]:
    for part in parts:
        if (source := folder / f"SOURCE_{part}.jsonl").is_file():
            return source, folder / f"TARGET_{part}.jsonl"
    raise StyleEQError(f"{folder} has no SOURCE_{parts[0]}.jsonl; give the unpacked literary_style_data")


def _read_records(sources: Path, targets: Path) -> Iterator[_Record]:
    is_empty = True
    for source, target in zip_longest(_read_lines(sources), _read_lines(targets)):
        if source is None or target is None:
            shorter, longer = (sources, targets) if source is None else (targets, sources)
            raise StyleEQError(f"{shorter} has fewer sentences than {longer}; unpack the download again")
        place = f"line {source[0]} of {sources} and line {target[0]} of {targets}"
        try:
            yield _record(source[1], target[1])
        except KeyError as error:
            raise StyleEQError(f"{place} lack the field {error}; give the authors' own files") from error
        except (AttributeError, TypeError, ValueError) as error:
            raise StyleEQError(f"cannot read {place}: {error}; give the authors' own files") from error
        is_empty = False
    if is_empty:
        raise StyleEQError(f"{sources} is empty; unpack the download again")


def _read_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank."""
    with open_binary(path) as stream:
        lines = split_lines(TextDecoder(stream, name=str(path), formats="JSON lines"))
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield number, json.loads(line)
            except ValueError as error:
                raise StyleEQError(
                    f"line {number} of {path} is not JSON; unpack the download again"
                ) from error


def _record(source: Any, target: Any) -> _Record:
    sequence, controls = source["sequence"], source["controls"]
    text = plain_typography(target["reference_string"])
    columns = [sequence[name] for name in ("tokens", "lemmas", "pos ptb", "pos uni")]
    counts = {ours: controls[theirs] for ours, theirs in _CONTROLS.items()}
    if sequence["original"] != target["sequence"]["tokens"]:
        raise ValueError("they are not the same sentence")
    if not text:
        raise ValueError("the sentence is blank")
    if len(set(map(len, columns))) > 1:
        raise ValueError("the tokens, lemmas and tags differ in number")
    if not all(isinstance(count, int) and count >= 0 for count in counts.values()):
        raise ValueError("a count is not a whole number")
    content = [_Word(word.lower(), lemma.lower(), *tags) for word, lemma, *tags in zip(*columns, strict=True)]
    return _Record(text, controls["genre"].lower(), content, counts)


def _sentence(split: str, record: _Record) -> Sentence:
    tokens = tokenize(record.text)
    norms = [token.norm for token in tokens]
    annotated = _annotate(norms, record.content)
    row = AuthorsRow(
        text=record.text,
        style=record.style,
        author="",
        book="",
        tokens=[token.text for token in tokens],
        tags=[word.tag for word in annotated],
        coarse_tags=[word.coarse_tag for word in annotated],
        lemmas=[word.lemma for word in annotated],
        counts=record.counts | count_words(norms),
        authors_counts=record.counts,
    )
    return split, row, norms


def _annotate(norms: Sequence[str], content: Sequence[_Word]) -> list[_Word]:
    """Our tokens, with the annotation of the authors' `content`. They annotate no listed word and no mark.

    They split compounds and strip apostrophes, so the two are matched by their runs of letters. A compound
    takes the tags of its last part, and is its own lemma.
    """
    ours = [(run, place) for place, norm in enumerate(norms) for run in _LETTERS.findall(norm)]
    theirs = [(run, word) for word in content for run in _LETTERS.findall(word.text)]
    matcher = SequenceMatcher(None, [run for run, _ in ours], [run for run, _ in theirs], autojunk=False)
    annotated = [_Word(norm, norm, coarse_tag="" if is_word(norm) else "PUNCT") for norm in norms]
    for our_start, their_start, size in matcher.get_matching_blocks():
        for step in range(size):
            place, word = ours[our_start + step][1], theirs[their_start + step][1]
            is_whole = _LETTERS.findall(word.text) == _LETTERS.findall(norms[place])
            annotated[place] = word if is_whole else word._replace(lemma=norms[place])
    return annotated
