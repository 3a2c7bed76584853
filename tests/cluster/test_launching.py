"""The ways in which fairseq can be started with the plugin."""

import json
import re
import socket
import subprocess
import sys
import sysconfig
import venv

import pytest

from fairseq_styleeq.compat.install import install_patch
from fairseq_styleeq.export.checkpoints import read_checkpoint
from tests.cluster.runs import MODEL, TRAINING, assert_same_weights, generate, train, updates
from tests.stock import TIMEOUT_SECONDS, USER_DIR, flags, run_fairseq


def run(*command, **options):
    result = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
        **options,
    )
    assert result.returncode == 0, result.stdout[-1000:] + result.stderr[-4000:]
    return result.stdout + result.stderr


RESUME = "fairseq_styleeq.tasks.resume"
TWO_RANKS = TRAINING | {
    "distributed_world_size": 2,
    "distributed_backend": "gloo",
    "ddp_backend": "legacy_ddp",
}


def train_on_spawned_ranks(data, save_dir, **options):
    program = f"""
import runpy, torch
torch.cuda.device_count = lambda: 2  # fairseq spawns a rank for each GPU
runpy.run_module("{RESUME}", run_name="__main__", alter_sys=True)
"""
    arguments = flags(
        save_dir=save_dir, distributed_init_method=(save_dir / "meeting").as_uri(), **TWO_RANKS | options
    )
    return run(sys.executable, "-c", program, data, *arguments)


def train_under_torchrun(data, save_dir):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    torchrun = flags(nproc_per_node=2, master_addr="127.0.0.1", master_port=port)
    arguments = flags(save_dir=save_dir, **TWO_RANKS)
    return run(sys.executable, "-m", "torch.distributed.run", *torchrun, "-m", RESUME, data, *arguments)


def test_two_ranks_that_fairseq_spawns_share_the_batches_and_resume_under_torchrun(data, reference, tmp_path):
    assert "training on 2 devices" in train_on_spawned_ranks(data, tmp_path, max_epoch=1)
    assert updates(tmp_path / "checkpoint1.pt") == (updates(reference / "checkpoint1.pt") + 1) // 2
    assert "Loaded checkpoint" in train_under_torchrun(data, tmp_path)
    assert updates(tmp_path / "checkpoint_last.pt") == 2 * updates(tmp_path / "checkpoint1.pt")


def test_spawned_workers_with_the_plugin_not_installed(data, reference, tmp_path):
    # A path in a .pth file shares the libraries but not their own .pth files, so not the editable package.
    venv.create(tmp_path / "venv", symlinks=True)
    site_packages = next(tmp_path.glob("venv/lib/python*/site-packages"))
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install_patch(site_packages)
    program = """
import importlib.util, multiprocessing
assert importlib.util.find_spec("fairseq_styleeq") is None
multiprocessing.set_start_method("spawn")
from fairseq_cli.train import cli_main
cli_main()
"""
    options = {"max_epoch": 1, "num_workers": 1, "disable_validation": True}
    arguments = flags(user_dir=USER_DIR, save_dir=tmp_path, **TRAINING | options)
    run(tmp_path / "venv/bin/python", "-I", "-c", program, data, *arguments)
    assert_same_weights(tmp_path / "checkpoint1.pt", reference / "checkpoint1.pt")


def test_hydra_trains_the_same_model(data, reference, tmp_path):
    config = {
        "common": {"user_dir": str(USER_DIR), "cpu": True},
        "task": {"_name": "styleeq", "data": str(data)},
        "model": {"_name": "styleeq_slot", **MODEL},
        "criterion": {"_name": "cross_entropy"},
        "optimizer": {"_name": "adam"},
        "lr_scheduler": {"_name": "fixed"},
        "optimization": {"lr": [TRAINING["lr"]], "max_epoch": 1},
        "dataset": {"batch_size": TRAINING["batch_size"], "num_workers": 0},
        "distributed_training": {"distributed_world_size": 1},
        "checkpoint": {"save_dir": str(tmp_path)},
    }
    (tmp_path / "toy.yaml").write_text(json.dumps(config))
    hydra = [*flags(config_dir=tmp_path, config_name="toy"), f"hydra.run.dir={tmp_path}"]
    run(f"{sysconfig.get_path('scripts')}/fairseq-hydra-train", *hydra)
    assert_same_weights(tmp_path / "checkpoint1.pt", reference / "checkpoint1.pt")


@pytest.mark.parametrize("name", ["fairseq_styleeq", "plugin"])
def test_user_dir_may_be_a_link_with_a_trailing_slash(data, reference, outputs, tmp_path, name):
    (tmp_path / name).symlink_to(USER_DIR)
    assert generate(data, reference / "checkpoint_last.pt", user_dir=f"{tmp_path / name}/") == outputs


def test_importing_the_plugin_and_passing_user_dir_too(tmp_path):
    (tmp_path / "fairseq_styleeq").symlink_to(USER_DIR)
    (tmp_path / "other_name").symlink_to(USER_DIR)
    program = """
import argparse, sys
import fairseq_styleeq.plugin
import fairseq
for folder in sys.argv[1:]:
    fairseq.utils.import_user_module(argparse.Namespace(user_dir=folder))
assert {"styleeq", "style_translation"} <= set(fairseq.tasks.TASK_REGISTRY)
"""
    run(sys.executable, "-c", program, USER_DIR, tmp_path / "fairseq_styleeq", tmp_path / "other_name")


def test_validate_gives_the_score_that_training_saw(data, reference):
    checkpoint = reference / "checkpoint_last.pt"
    options = {"task": "styleeq", "batch_size": 16, "num_workers": 0, "log_format": "json", "cpu": True}
    result = run_fairseq("validate", data, path=checkpoint, **options)
    scores = json.loads(re.findall(r"\{.*valid_bleu.*\}", result.stdout + result.stderr)[-1])
    assert float(scores["valid_bleu"]) == read_checkpoint(checkpoint)["extra_state"]["val_loss"]


def test_muon_keeps_tables_on_adam_under_fp16(data, tmp_path):
    sizes = {"encoder_embed_dim": 32, "decoder_hidden_size": 32}  # narrower matrices are all Adam's
    train(
        data,
        tmp_path,
        optimizer="muon",
        fp16=True,
        fp16_init_scale=1,
        max_update=1,
        disable_validation=True,
        **sizes,
    )
    moments = read_checkpoint(tmp_path / "checkpoint_last.pt")["last_optimizer_state"]["state"].values()
    on_adam = {tuple(each["mean"].shape): "square" in each for each in moments}
    weights = read_checkpoint(tmp_path / "checkpoint_last.pt")["model"]
    assert on_adam[weights["filler.tokens.table.weight"].shape]
    assert not on_adam[weights["filler.hidden.weight"].shape]


def test_bf16_is_refused_for_autocast_and_hydra_does_not_warn(data, tmp_path):
    result = train(data, tmp_path, bf16=True, check=False)
    assert result.stderr.splitlines()[-1].endswith("give --autocast")
    assert "hydra" not in result.stderr.lower()


@pytest.mark.gpu
@pytest.mark.parametrize("precision", [{}, {"fp16": True}, {"autocast": True}], ids=["fp32", "fp16", "bf16"])
def test_training_and_decoding_on_cuda(data, outputs, tmp_path, precision):
    train(data, tmp_path, cpu=False, distributed_world_size=1, **precision)
    decoded = generate(data, tmp_path / "checkpoint_last.pt", cpu=False, fp16=precision.get("fp16"))
    assert decoded.keys() == outputs.keys()
