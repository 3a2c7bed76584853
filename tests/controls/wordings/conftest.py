import pytest

from fairseq_styleeq.controls.wordings import Inventory


@pytest.fixture(scope="session")
def shipped():
    return Inventory.from_files()
