import shutil
from pathlib import Path

import pytest


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The files of version 1 in the working folder, where the checkpoints expect their data sets."""
    shutil.unpack_archive(Path(__file__).with_name("stored.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
