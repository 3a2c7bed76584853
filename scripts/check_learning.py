"""Learn each author from one book, and judge the style with a classifier that has read another.

    python scripts/check_learning.py SENTENCES --books BOOKS --work DIR --author austen EMMA PERSUASION

The classifier sees no nouns, verbs or adjectives. Its classes are the authors and the styles of BOOKS, which
has a folder for each. The lines of SENTENCES are rewritten. DIR keeps the styles and the outputs.
"""

import argparse
import json
import random
import time
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile
from pathlib import Path
from statistics import mean

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.annotators import load_annotator
from fairseq_styleeq.corpora.literary import Lengths, select_sentences
from fairseq_styleeq.engines.guards import Reading
from fairseq_styleeq.engines.guards.content import invented_words
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.evaluation.cache import Cache
from fairseq_styleeq.evaluation.literary.classifier_training import train_classifier
from fairseq_styleeq.evaluation.literary.classifiers import CONTENT_BLIND, Classifier, ablate, likeliest
from fairseq_styleeq.evaluation.literary.judges import Judges
from fairseq_styleeq.learn.texts import learn_texts
from fairseq_styleeq.text.books import files_in, read_paragraphs
from fairseq_styleeq.text.sentences import split_sentences
from fairseq_styleeq.text.tokens import tokenize, words

_SENTENCES_A_CLASS = 2000
_BOOKS_A_STYLE = 10


def sentences_of(books: Iterable[Path]) -> list[str]:
    return [text for book in books for text in select_sentences(read_paragraphs(book), Lengths(4, 25))]


def make_classifier(classes: dict[str, list[Path]], work: Path) -> Classifier:
    if not (path := work / "classifier.bin").exists():
        annotator, views = load_annotator("spacy"), {}
        for name, books in classes.items():
            texts = random.Random(1).sample(sentences_of(books), _SENTENCES_A_CLASS)
            tagged = annotator.annotate([[token.text for token in tokenize(text)] for text in texts])
            views[name] = [
                ablate(words(text), each.coarse_tags, CONTENT_BLIND)
                for text, each in zip(texts, tagged, strict=True)
            ]
        train_classifier(views, path)
    return Classifier(Cache(work), path, CONTENT_BLIND)


def excerpt(book: Path, size: int, path: Path) -> Path:
    """About `size` words from the middle of `book`."""
    paragraphs = list(read_paragraphs(book))
    later = paragraphs[len(paragraphs) // 2 :]
    totals = takewhile(lambda total: total <= size, accumulate(len(text.split()) for text in later))
    path.write_text("\n\n".join(later[: len(list(totals))]), "utf-8")
    return path


def mean_length(texts: Sequence[str]) -> float:
    return round(
        mean(len(text[start:end].split()) for text in texts for start, end in split_sentences(text)), 1
    )


def leaks(source: str, output: str, names: set[str]) -> dict[str, list[str]]:
    """The author's names that `output` brings in, and its words that are no known exchange for any."""
    before, after = Reading(source), Reading(output)
    return {
        "names": sorted(names & {*after.norms} - {*before.norms}),
        "unknown_words": invented_words(before, after, shipped_lexicon().exchanges("plain")),
    }


def figures(
    name: str, book: Path, sources: list[str], outputs: list[str], judges: Judges
) -> dict[str, object]:
    own = list(read_paragraphs(book))
    names = {norm for text in own for norm in words(text) if norm.isalpha()} - {
        token.norm for text in own for token in tokenize(text) if token.text.islower()
    }
    found = [
        leaks(*pair, names - shipped_lexicon().common - {"i"}) for pair in zip(sources, outputs, strict=True)
    ]
    return {
        "named": [
            mean(likeliest(each) == name for each in judges.styles(texts)) for texts in (sources, outputs)
        ],
        "changed": mean(source != output for source, output in zip(sources, outputs, strict=True)),
        "lengths": [mean_length(texts) for texts in (sources, outputs, own)],
        **{kind: [word for each in found for word in each[kind]] for kind in found[0]},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--books", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument(
        "--author", nargs=3, action="append", required=True, metavar=("NAME", "LEARNED", "OTHER")
    )
    parser.add_argument("--words", type=int, help="learn from only so many words of each book")
    parser.add_argument("--nli-model", help="also judge whether the meaning is kept")
    parser.add_argument("--bfloat16", action="store_true", help="run that faster, on a CPU that has it")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    styles = sorted(folder for folder in args.books.iterdir() if folder.is_dir())
    classes = {style.name: random.Random(1).sample(files_in(style), _BOOKS_A_STYLE) for style in styles}
    classes |= {name: [Path(other)] for name, _, other in args.author}
    classifier = make_classifier(classes, args.work)
    judges = Judges(classifier, Cache(args.work), nli_model=args.nli_model or "", bfloat16=args.bfloat16)
    sources = args.sentences.read_text("utf-8").splitlines()
    for name, learned, _ in args.author:
        out, start = args.work / f"{name}-{args.words or 'book'}", time.perf_counter()
        book = excerpt(Path(learned), args.words, out.with_suffix(".txt")) if args.words else Path(learned)
        if not out.exists():
            print(learn_texts(name, [book], out), f"{time.perf_counter() - start:.0f} seconds", sep="\n")
        outputs = [each.output for each in Rewriter(out).rewrite(sources, to=name)]
        out.with_suffix(".out").write_text("".join(f"{output}\n" for output in outputs), "utf-8")
        meaning = {"meaning": mean(judges.meaning.kept(sources, outputs))} if args.nli_model else {}
        print(name, json.dumps(figures(name, book, sources, outputs, judges) | meaning), flush=True)


if __name__ == "__main__":
    main()
