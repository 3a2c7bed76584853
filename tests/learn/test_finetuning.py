import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.export import write_bundle
from fairseq_styleeq.learn.finetuning import find_base


@pytest.fixture
def bundle(tmp_path):
    def write(folder, *learned, request="learn-texts"):
        manifest = {
            "architecture": "styleeq_slot",
            "modes": ["faithful"],
            "requests": [request],
            "styles": [{"name": name} for name in ("plain", *learned)],
            "learned": {name: {} for name in learned},
        }
        return write_bundle(tmp_path / folder, manifest, {}).directory

    return write


def base_styles(name, out, model=None):
    return find_base(name, request="learn-texts", out=out, model=model).styles


def test_a_style_joins_those_in_out(bundle):
    mine = bundle("mine", "first")
    for model in (None, mine, bundle("base")):
        assert base_styles("second", mine, model) == ["plain", "first"]


def test_the_one_style_that_was_added_can_be_learned_again(bundle):
    with pytest.warns(StyleEQWarning, match="afresh"):
        assert base_styles("first", bundle("mine", "first"), bundle("base")) == ["plain"]


def test_a_bundle_that_would_be_lost_is_refused(bundle):
    with pytest.raises(StyleEQError, match="not made from"):
        base_styles("second", bundle("mine", "first"), bundle("base", "other"))
    with pytest.raises(StyleEQError, match="cannot learn from texts"):
        base_styles("second", bundle("pairs", "first", request="learn-pairs"))


@pytest.mark.parametrize("out", ["a.txt/mine", "x" * 300])
def test_a_place_that_cannot_be_written_is_refused_first(tmp_path, out):
    (tmp_path / "a.txt").touch()
    with pytest.raises(StyleEQError, match="cannot write"):
        base_styles("first", tmp_path / out)


def test_a_stopped_run_leaves_no_sentence_and_no_fairseq_process(tmp_path):
    book, scratch = tmp_path / "book.txt", tmp_path / "scratch"
    book.write_text("".join(f"The dog slept for {hours} hours.\n" for hours in range(40)))
    scratch.mkdir()
    command = [sys.executable, "-m", "fairseq_styleeq", "learn", "dog", book, "--out", tmp_path / "out"]
    with psutil.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, stderr=subprocess.DEVNULL) as run:
        while not (any(scratch.glob("*/train.*")) and (children := run.children())):
            assert run.poll() is None
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 128 + signal.SIGTERM
    assert not any(child.is_running() for child in children)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [book]
