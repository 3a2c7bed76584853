"""A style of pairs, on a toy rewriter of the user's own."""

import json
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import psutil
import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.export import write_bundle
from fairseq_styleeq.export.pipeline import export_checkpoints
from fairseq_styleeq.export.unpacking import unpack_bundle
from fairseq_styleeq.learn.course import learn_again
from fairseq_styleeq.learn.pairs import learn_pairs
from tests.toy_bible import reword
from tests.toy_rewriter import sentence, toy_rewriter

pytestmark = pytest.mark.filterwarnings("ignore:.*a style needs about")

WORDINGS = {"has": "hath", "given": "brought"}  # in neither style of the toy rewriter
SOURCE, TARGET = "Enoch has given wool to you.", "Enoch hath brought wool to you."


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return toy_rewriter(tmp_path_factory).bundle().directory


@pytest.fixture(scope="module")
def learned(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    report = learn_pairs("Mixed", write_pairs(folder / "pairs.tsv"), folder / "out", model=base, updates=150)
    return report, Bundle.open(folder / "out")


def write_pairs(path, size=400):
    sources = [sentence(Random(seed)) for seed in range(size)]
    path.write_text("".join(f"{text}\t{reword(text, WORDINGS)}\n" for text in sources))
    return path


def output(folder, style="mixed"):
    return Rewriter(folder).rewrite([SOURCE], to=style)[0].output


def changed_copy(bundle, folder, *, files=(), **learned):
    manifest = bundle.manifest | {"learned": {"mixed": bundle.manifest["learned"]["mixed"] | learned}}
    return write_bundle(
        folder, manifest, {name: bundle.read(name) for name in bundle.files} | dict(files)
    ).directory


def test_a_new_style_is_learned_and_the_old_ones_stay(base, learned):
    report, bundle = learned
    assert report.output_bleu > 90 > 70 > report.source_bleu and "It worked" in str(report)
    assert output(bundle.directory) == TARGET
    assert output(bundle.directory, "old") == output(base, "old") != SOURCE
    assert not list(bundle.directory.parent.glob(".*"))


def test_the_report_says_when_it_has_not_worked_and_when_another_style_is_nearer(base, tmp_path):
    report = learn_pairs(
        "mixed", write_pairs(tmp_path / "pairs.tsv"), tmp_path / "out", model=base, updates=1
    )
    assert "It worked" not in str(report)
    report.rivals["old"] = 100
    assert "The style old comes nearer than mixed" in str(report)


def test_a_style_of_another_model_still_writes_and_can_be_fitted_again(learned, tmp_path):
    folder = changed_copy(learned[1], tmp_path / "stale", model="0" * 64)
    with pytest.warns(StyleEQWarning, match="styleeq learn mixed --out"):
        assert output(folder) == TARGET

    misfit = {"decoder.layers.0.fc1.up": np.ones((3, 2)), "decoder.layers.0.fc1.down": np.ones((2, 3))}
    folder = changed_copy(learned[1], tmp_path / "misfit", files={"mixed.adapter.npz": misfit})
    with pytest.raises(StyleEQError, match="styleeq learn mixed --out"):
        output(folder)
    with pytest.warns(StyleEQWarning, match="afresh"):
        learn_again("mixed", folder, updates=150)
    assert Bundle.open(folder).read("mixed.adapter.npz") == learned[1].read("mixed.adapter.npz")


@pytest.mark.filterwarnings("ignore:(?si).*hydra")  # pytest undoes the filters of the patch
def test_its_checkpoint_writes_the_style(learned, tmp_path):
    unpack_bundle(learned[1].directory, tmp_path / "out", style="mixed")
    exported = export_checkpoints([tmp_path / "out" / "checkpoint.pt"], tmp_path / "again")
    assert (exported.styles, output(exported.directory)) == (["mixed"], TARGET)
    with pytest.raises(StyleEQError, match=r"takes a learned style .*: mixed"):
        unpack_bundle(learned[1].directory, tmp_path / "other", style="old")


def test_a_killed_run_leaves_no_process_and_goes_on_where_it_was(base, tmp_path):
    pairs, out = write_pairs(tmp_path / "pairs.tsv"), tmp_path / "out"
    arguments = ["learn", "mixed", "--pairs", pairs, "--out", out, "--model", base, "--updates", "150"]
    with psutil.Popen(
        [sys.executable, "-m", "fairseq_styleeq", *arguments], stderr=subprocess.DEVNULL
    ) as run:
        while not any(tmp_path.glob(".*/checkpoint_last.pt")):
            assert run.poll() is None
            time.sleep(0.01)
        children = run.children()
        run.send_signal(signal.SIGKILL)
    psutil.wait_procs(children, timeout=5)
    assert all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children)
    assert [path.stat().st_mode & 0o077 for path in tmp_path.glob(".*")] == [0]

    shown = []
    learn_pairs("mixed", pairs, out, model=base, updates=150, progress=lambda *told: shown.append(told[1]))
    assert shown[0] > 2 / 150 and output(out) == TARGET
    assert json.loads((out / "manifest.json").read_text())["learned"]["mixed"]["updates"] == 150
    assert not list(tmp_path.glob(".*"))


def test_a_killed_trainer_loses_no_work(base, tmp_path):
    def kill_trainer(*_):
        for child in psutil.Process().children():
            if child.status() != psutil.STATUS_ZOMBIE and "fairseq_styleeq.learn.trainer" in child.cmdline():
                child.kill()

    pairs = write_pairs(tmp_path / "pairs.tsv")
    with pytest.raises(StyleEQError, match="the same command goes on"):
        learn_pairs("mixed", pairs, tmp_path / "out", model=base, updates=10_000, progress=kill_trainer)
    assert any(tmp_path.glob(".*/state.json"))


@pytest.mark.filterwarnings("error::fairseq_styleeq.errors.StyleEQWarning")
def test_pairs_that_do_not_fit_are_counted(base, tmp_path):
    pairs = write_pairs(tmp_path / "pairs.tsv")
    pairs.write_text(pairs.read_text() + "wool " * 2000 + "\twool\n")
    with pytest.raises(StyleEQWarning, match=r"too long: 1$"):
        learn_pairs("Mixed", pairs, tmp_path / "out", model=base)


def test_a_large_table_is_sampled(base, tmp_path, monkeypatch):
    monkeypatch.setattr("fairseq_styleeq.learn.pairs.MOST_PAIRS", 50)
    pairs = write_pairs(tmp_path / "pairs.tsv")
    with pytest.warns(StyleEQWarning, match="a sample of 50"):
        assert learn_pairs("mixed", pairs, tmp_path / "out", model=base, updates=1).trained == 45


@pytest.mark.parametrize(
    ("name", "size", "options", "message"),
    [
        ("old", 50, [], "already a style"),
        ("a b", 50, [], "cannot name"),
        ("few", 3, [], "at least"),
        ("new", 50, ["--minutes", "nan"], "above 0"),
    ],
)
def test_bad_requests_are_refused(base, tmp_path, capsys, name, size, options, message):
    pairs = write_pairs(tmp_path / "pairs.tsv", size)
    paths = ["--pairs", str(pairs), "--out", str(tmp_path / "out"), "--model", str(base)]
    assert main(["learn", name, *paths, *options]) == 2
    assert message in capsys.readouterr().err and list(tmp_path.iterdir()) == [pairs]
