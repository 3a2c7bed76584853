"""`styleeq export`: averaging, the recorded config, and checkpoints that cannot be trusted."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import torch

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.export.checkpoints import load_checkpoints, read_checkpoint
from fairseq_styleeq.export.config import training_config
from fairseq_styleeq.models.graph_weights import read_weights
from tests.cluster.runs import assert_same_weights
from tests.stock import USER_DIR


@pytest.fixture
def state(reference):
    return read_checkpoint(reference / "checkpoint_last.pt")


@pytest.fixture
def refusal(tmp_path, capsys):
    """Export `state`, which must be refused, and return the line that says why."""

    def export(state, *options):
        torch.save(state, tmp_path / "given.pt")
        assert (
            main(["export", str(tmp_path / "given.pt"), *map(str, options), "-o", str(tmp_path / "out")]) == 2
        )
        assert not (tmp_path / "out").exists()
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return export


def test_a_fresh_process_exports_the_mean(reference, tmp_path):
    paths = [reference / "checkpoint1.pt", reference / "checkpoint2.pt"]
    command = [sys.executable, "-m", "fairseq_styleeq", "export", *paths, "--average", "--no-quantize"]
    result = subprocess.run([*command, "--out", tmp_path], capture_output=True, text=True, check=True)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    first, second = (read_checkpoint(path)["model"] for path in paths)
    weights = read_weights(Bundle.open(tmp_path))
    trained = [name for name in weights.keys() & first.keys() if not first[name].equal(second[name])]
    assert trained
    for name in trained:
        np.testing.assert_allclose(weights[name], (first[name] + second[name]) / 2, atol=1e-6)
    assert str(reference.parent) not in (tmp_path / "manifest.json").read_text()


def test_hydra_trains_the_same_model_from_the_recorded_config_without_a_warning(
    data, reference, state, tmp_path
):
    config = training_config(state["cfg"])
    config["common"]["user_dir"], config["task"]["data"] = str(USER_DIR), str(data)
    config["checkpoint"]["save_dir"] = str(tmp_path)
    (tmp_path / "recorded.yaml").write_text(json.dumps(config))
    command = [
        f"{sysconfig.get_path('scripts')}/fairseq-hydra-train",
        f"--config-dir={tmp_path}",
        "--config-name=recorded",
    ]
    result = subprocess.run([*command, f"hydra.run.dir={tmp_path}"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "hydra.cc" not in result.stderr
    assert_same_weights(tmp_path / "checkpoint_last.pt", reference / "checkpoint_last.pt")


def test_files_that_a_checkpoint_names_are_not_read_or_recorded(state, tmp_path):
    private = tmp_path / "private.txt"
    private.write_bytes(b"\xff not a list of wordings, nor of vectors")
    state["cfg"]["task"]["wordings"] = state["cfg"]["model"]["word_vectors"] = str(private)
    torch.save(state, tmp_path / "given.pt")
    loaded = load_checkpoints([tmp_path / "given.pt"])
    assert (loaded.cfg.task.wordings, loaded.cfg.model.word_vectors) == (None, None)
    assert training_config(loaded.recorded)["model"]["word_vectors"] == "private.txt"


def test_pickled_code_is_refused_and_not_run(state, refusal, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    assert "not safe to load" in refusal({**state, "extra": Touch()})
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("group", "key", "value", "message"),
    [
        ("model", "_name", "wav2vec2", "only styleeq_slot, styleeq_copy, styleeq_bart can be exported"),
        ("model", "_name", "styleeq_gru", "decode it with fairseq-generate"),
        ("task", "_name", "translation", "can be exported"),
        ("task", "target_style", "${oc.env:STYLE}", "interpolation"),
        ("task", "data", "moved", "say where it is with --data"),
        ("model", "decoder_hidden_size", 8, "does not fit"),
    ],
)
def test_a_config_that_cannot_be_exported_is_refused(state, refusal, group, key, value, message):
    state["cfg"][group][key] = value
    assert message in refusal(state)


def test_other_files_are_refused(state, refusal, reference):
    assert "no config or no model" in refusal(state["model"])
    assert "no record of its dictionary" in refusal({**state, "task_state": {}})
    assert "add --average" in refusal(state, reference / "checkpoint1.pt")
    state["model"].popitem()
    assert "different models" in refusal(state, reference / "checkpoint1.pt", "--average")


def test_a_moved_data_set_is_found_with_data(state, data, tmp_path):
    state["cfg"]["task"]["data"] = "moved"
    torch.save(state, tmp_path / "given.pt")
    assert main(["export", str(tmp_path / "given.pt"), "--data", str(data), "-o", str(tmp_path / "out")]) == 0
