from pathlib import Path

import pytest

from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.evaluation.cache import Cache
from fairseq_styleeq.evaluation.literary.classifiers import CorpusClassifier
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.literary.judges import Judges
from tests.evaluation.literary import toy


@pytest.fixture(scope="session")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> PreparedCorpus:
    folder = tmp_path_factory.mktemp("literary")
    toy.write_corpus(folder)
    return PreparedCorpus(folder)


@pytest.fixture(scope="session")
def cache(corpus: PreparedCorpus) -> Cache:
    return Cache(corpus.folder / "cache")


@pytest.fixture(scope="session")
def language_model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("gpt2")
    toy.train_language_model([toy.sentence(style) for style in toy.PATTERNS], folder)
    return folder


@pytest.fixture(scope="session")
def nli_model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Gothic and philosophy entail each other, and gothic entails scifi, but not the other way."""
    gothic, philosophy, scifi = map(toy.sentence, toy.PATTERNS)
    entails = {
        (gothic, philosophy): True,
        (philosophy, gothic): True,
        (gothic, scifi): True,
        (scifi, gothic): False,
    }
    folder = tmp_path_factory.mktemp("nli")
    toy.train_nli_model(entails, folder)
    return folder


@pytest.fixture(scope="session")
def judges(corpus: PreparedCorpus, cache: Cache, nli_model: Path, language_model: Path) -> Judges:
    if find_annotator() is None:
        pytest.skip("needs spaCy's en_core_web_sm")
    return Judges(
        CorpusClassifier(corpus, cache), cache, nli_model=str(nli_model), language_model=str(language_model)
    )
