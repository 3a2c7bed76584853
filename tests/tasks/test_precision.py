"""`--autocast` follows the hardware, in every architecture, and each trains with the default criterion."""

import pytest
import torch

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
from fairseq import optim, options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

from tests.cluster.runs import MODEL, prepare
from tests.stock import USER_DIR, flags
from tests.toy_bible import toy_bible
from tests.toy_rewriter import SIZES, toy_rewriter

# pytest undoes the filters with which the patch silences Hydra.
pytestmark = pytest.mark.filterwarnings("ignore:(?si).*hydra")

ARCHITECTURES = {
    "styleeq_slot": ("styleeq", MODEL),
    "styleeq_gru": ("styleeq", {"hidden_size": 8, "decoder_embed_dim": 8, "control_embed_dim": 2}),
    "styleeq_copy": ("style_translation", {"embed_dim": 16, "encoder_hidden": 8, "decoder_hidden": 8}),
    "bible_lstm": ("style_translation", {"embed_dim": 8, "hidden_dim": 8}),
    "styleeq_bart": ("style_rewriting", SIZES | {"start_from": "random", "frozen_layers": 0}),
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return {
        "styleeq": prepare(tmp_path_factory.mktemp("toy"), sentences=60),
        "style_translation": toy_bible(tmp_path_factory).data(),
        "style_rewriting": toy_rewriter(tmp_path_factory).data(),
    }


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_bfloat16_is_used_only_where_the_processor_has_it(data, architecture, monkeypatch, tmp_path):
    name, sizes = ARCHITECTURES[architecture]
    arguments = flags(
        task=name, arch=architecture, optimizer="adam", autocast=True, save_dir=tmp_path, **sizes
    )
    parsed = options.parse_args_and_arch(options.get_training_parser(), [str(data[name]), *arguments])
    cfg = convert_namespace_to_omegaconf(parsed)
    task = tasks.setup_task(cfg.task)
    model, criterion = task.build_model(cfg.model), task.build_criterion(cfg.criterion)
    optimizer = optim.build_optimizer(cfg.optimizer, model.parameters())
    task.load_dataset("valid")
    sample = task.dataset("valid").collater([task.dataset("valid")[index] for index in range(2)])

    kinds = set()
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_hook(lambda _module, _inputs, output: kinds.add(output.dtype))
    # oneDNN's own LSTM needs the real instructions.
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    losses = []
    for has_it in (False, True):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda has_it=has_it: has_it)
        torch.manual_seed(0)
        losses.append(task.train_step(sample, model, criterion, optimizer, 0)[0].item())
        assert (torch.bfloat16 in kinds) == has_it
    assert losses[1] == pytest.approx(losses[0], rel=0.05)


def test_every_recipe_asks_for_it():
    recipes = list(USER_DIR.parent.glob("scripts/train-*"))
    assert recipes and all("--autocast" in recipe.read_text() for recipe in recipes)
