import pytest

from fairseq_styleeq import Rewriter
from tests.engines.slot.sentences import LITERARY


@pytest.fixture(scope="session")
def rewriter():
    return Rewriter(LITERARY)
