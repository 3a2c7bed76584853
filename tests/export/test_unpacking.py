"""`styleeq checkpoint`: from a bundle to fairseq's own commands, and back."""

import json
import shutil

import numpy as np
import pytest
import torch

from fairseq_styleeq import __version__
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora.bundles import bundle_folder
from fairseq_styleeq.engines.bundle import MANIFEST, Bundle
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export.checkpoints import load_checkpoints
from fairseq_styleeq.export.pipeline import export_checkpoints
from fairseq_styleeq.export.unpacking import unpack_bundle
from fairseq_styleeq.export.writing import write_bundle
from fairseq_styleeq.models.bart_start import starting_weights
from fairseq_styleeq.models.graph_weights import read_weights
from fairseq_styleeq.search.vocabulary import END
from tests.stock import run_fairseq
from tests.toy_bible import toy_bible
from tests.toy_rewriter import toy_rewriter

# pytest undoes the filters with which the patch silences Hydra.
pytestmark = pytest.mark.filterwarnings("ignore:(?si).*hydra")

SOURCE, OLD = "Abel has given oil to you.", "Abel hath given oil unto thee."


def assert_exports_as(checkpoint, bundle):
    again = export_checkpoints([checkpoint], checkpoint.parent.with_name("again"))
    # A manifest has the hash of each file.
    assert again.manifest == bundle.manifest | {"package_version": __version__}


def typed(folder, task, line):
    output = run_fairseq(
        "interactive", folder, task=task, path=folder / "checkpoint.pt", stdin=line, cpu=True
    )
    return next(line for line in output.stdout.splitlines() if line.startswith("D-0")).split("\t")[2]


def finetuned(folder, data, unpacked):
    """The bundle after one update that changes nothing."""
    options = {"task": unpacked.task, "arch": unpacked.architecture, **unpacked.options}
    options |= {"optimizer": "sgd", "lr": 0, "stop_min_lr": -1, "batch_size": 2, "max_update": 1, "cpu": True}
    options |= {"num_workers": 0, "no_epoch_checkpoints": True, "save_dir": folder / "run"}
    run_fairseq("train", data, finetune_from_model=folder / "out" / "checkpoint.pt", **options)
    return export_checkpoints([folder / "run" / "checkpoint_last.pt"], folder / "tuned")


def prepared(folder, bundle, kind, lines):
    (folder / "own").mkdir()
    for style, line in lines.items():
        for split in ("train", "valid"):
            (folder / "own" / f"{split}.{style}").write_text(f"{line}\n" * 2)
    options = ["--vocabulary-from", str(bundle), "--out", str(folder / "data"), "--workers", "1"]
    assert main(["prepare", kind, str(folder / "own"), *options]) == 0
    return folder / "data" / "bin"


def test_the_literary_bundle_decodes_exports_and_takes_a_new_style(tmp_path):
    bundle, unpacked = Bundle.open(bundle_folder("literary")), unpack_bundle("literary", tmp_path / "out")
    assert_exports_as(tmp_path / "out" / "checkpoint.pt", bundle)
    output = typed(tmp_path / "out", "styleeq", "The zorg opened the door. ||| style=gothic")
    assert [word for word in output.split() if word in ("zorg", "opened", "door")] == [
        "zorg",
        "opened",
        "door",
    ]

    tuned = finetuned(tmp_path, prepared(tmp_path, "literary", "--lines", {"mine": SOURCE}), unpacked)
    assert tuned.styles == [*bundle.styles, "mine"]
    assert tuned.json("vocabulary") == bundle.json("vocabulary")
    assert np.array_equal(*(each.arrays("siblings")["gothic.counts"] for each in (tuned, bundle)))
    new, old = (read_weights(each)["filler.styles.weight"] for each in (tuned, bundle))
    assert np.array_equal(np.delete(new, -2, axis=0), old)  # the last row is for no style


def test_a_copy_model_takes_a_new_style(tmp_path, tmp_path_factory):
    bundle = toy_bible(tmp_path_factory).bundle()
    unpacked = unpack_bundle(bundle.directory, tmp_path / "out")
    tuned = finetuned(
        tmp_path, prepared(tmp_path, bundle.directory, "--aligned", {"new": SOURCE, "mine": OLD}), unpacked
    )
    assert tuned.styles == [*bundle.styles, "mine"]
    assert tuned.json("pieces") == bundle.json("pieces")
    assert tuned.json("words").keys() >= bundle.json("words").keys()
    assert np.array_equal(*(each.arrays("styles")["vector2"] for each in (tuned, bundle)))


def test_a_rewriter_decodes_exports_and_takes_a_new_style(tmp_path, tmp_path_factory):
    bundle = toy_rewriter(tmp_path_factory).bundle()
    unpacked = unpack_bundle(bundle.directory, tmp_path / "out")
    assert_exports_as(tmp_path / "out" / "checkpoint.pt", bundle)
    assert typed(tmp_path / "out", "style_rewriting", f"old 3: {SOURCE}") == OLD

    tuned = finetuned(
        tmp_path, prepared(tmp_path, bundle.directory, "--aligned", {"plain": SOURCE, "mine": OLD}), unpacked
    )
    assert tuned.styles == [*bundle.styles, "mine"]
    assert tuned.read("model.bin") == bundle.read("model.bin")


def test_a_learned_style_keeps_its_adapter_to_itself(tmp_path, tmp_path_factory):
    toy = toy_bible(tmp_path_factory).bundle()
    random, styles = np.random.default_rng(0), toy.arrays("styles")
    styles |= {"vector3": styles["vector0"], "down3": random.normal(size=(32, 4)).astype(np.float32)}
    styles |= {"up3": random.normal(size=(4, 32)).astype(np.float32)}
    files = {name: toy.read(name) for name in toy.files} | {"styles.npz": styles, "words3.json": ["ahoy"]}
    manifest = toy.manifest | {"styles": [*toy.manifest["styles"], {"name": "mine"}]}
    bundle = write_bundle(tmp_path / "mine", manifest, files)
    assert unpack_bundle(bundle.directory, tmp_path / "out").options["learned_styles"] == "mine"
    assert_exports_as(tmp_path / "out" / "checkpoint.pt", bundle)
    assert typed(tmp_path / "out", "style_translation", "<OLD> Abel has given the oil to you.") == (
        "Abel hath given the oil unto thee."
    )

    loaded = load_checkpoints([tmp_path / "out" / "checkpoint.pt"])
    sources = torch.tensor([[len(loaded.task.vocabulary) + style, 9, END] for style in (0, 3)])
    with torch.no_grad():
        plain, adapted = loaded.model(sources, torch.tensor([3, 3]), torch.full((2, 1), END))[
            0
        ].output.numpy()
    np.testing.assert_allclose(adapted, plain + (plain @ styles["down3"]).clip(0) @ styles["up3"], atol=1e-4)


def test_the_bible_bundle_exports_and_replaces_only_its_own_checkpoint(tmp_path, capsys):
    for _ in range(2):
        assert main(["checkpoint", "bible", "--out", str(tmp_path / "out")]) == 0
    assert "--task style_translation --arch styleeq_copy --finetune-from-model" in capsys.readouterr().err
    assert main(["checkpoint", "bible", "--out", str(tmp_path)]) == 2
    assert "is in use" in capsys.readouterr().err
    assert_exports_as(tmp_path / "out" / "checkpoint.pt", Bundle.open(bundle_folder("bible")))


def without(bundle, field, folder):
    manifest = json.loads((shutil.copytree(bundle, folder) / MANIFEST).read_bytes())
    del manifest[field]
    (folder / MANIFEST).write_text(json.dumps(manifest))
    return folder


@pytest.mark.parametrize(("name", "field"), [("literary", "annotator"), ("bible", "sizes")])
def test_a_missing_field_gets_a_sentence(tmp_path, name, field):
    with pytest.raises(StyleEQError, match=f"is damaged: .*{field}"):
        unpack_bundle(without(bundle_folder(name), field, tmp_path / "bundle"), tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["bundle"]


def test_so_it_does_when_training_starts_from_the_bundle(tmp_path, tmp_path_factory):
    bundle = without(toy_rewriter(tmp_path_factory).bundle().directory, "sizes", tmp_path / "bundle")
    with pytest.raises(StyleEQError, match=r"is damaged: .*sizes"):
        starting_weights(str(bundle), {}, [])
