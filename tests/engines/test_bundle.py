import io
import json
import pickle
from pathlib import Path

import numpy as np
import onnx
import pytest

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export import write_bundle
from fairseq_styleeq.export.graph import Graph
from fairseq_styleeq.models.graph_weights import read_weights

MANIFEST = {"architecture": "doubler", "modes": ["free"], "requests": [], "styles": [{"name": "plain"}]}


def doubler():
    graph = Graph({"factor": np.array([2.0])}, quantize=False)
    graph.output("y", graph.op("Mul", graph.input("x", np.float32, [1]), graph.weight("factor")))
    return graph.serialize()


@pytest.fixture
def folder(tmp_path):
    files = {"step.onnx": doubler(), "words.json": ["café"], "tables.npz": {"counts": np.arange(3)}}
    return write_bundle(tmp_path / "bundle", MANIFEST, files).directory


def edit_manifest(folder, **fields):
    path = folder / "manifest.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **fields}))


def test_what_is_written_is_read(folder):
    bundle = Bundle.open(folder)
    assert bundle.json("words") == bundle.json("words.json") == ["café"]
    assert bundle.arrays("tables")["counts"].tolist() == [0, 1, 2]
    assert bundle.session("step").run(None, {"x": np.float32([4])})[0] == [8]
    assert bundle.session("step") is bundle.session("step.onnx")


def test_a_folder_that_is_no_bundle_is_refused(tmp_path):
    with pytest.raises(StyleEQError, match=r"has no manifest\.json"):
        Bundle.open(tmp_path)
    with pytest.raises(StyleEQError, match="no such folder"):
        Bundle.open(tmp_path / "absent")


@pytest.mark.parametrize("name", ["manifest.json", "step.onnx", "tables.npz"])
def test_a_cut_file_is_refused_by_name(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(StyleEQError, match=f"damaged: {name}"):
        Bundle.open(folder)


def test_a_changed_byte_is_refused_by_name(folder):
    (folder / "words.json").write_bytes((folder / "words.json").read_bytes().replace(b"c", b"s"))
    with pytest.raises(StyleEQError, match=r"words\.json does not match its hash"):
        Bundle.open(folder).json("words")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": 99}, "version 99, newer .* upgrade"),
        ({"format_version": "1"}, "no valid format_version"),
        ({"format": "other"}, "not the manifest of a bundle"),
        ({"styles": ["plain"]}, "no valid styles"),
        ({"settings": None}, "no valid settings"),
        ({"files": {"words.json": 3}}, "no size or hash"),
        ({"files": {"gone.json": {"bytes": 1, "sha256": ""}}}, "gone.json is missing"),
        *(
            ({"files": {name: {"bytes": 1, "sha256": ""}}}, "not a file of the folder")
            for name in ("../outside.json", "/outside.json", "..", "a\\b", "C:a")
        ),
    ],
)
def test_a_bad_manifest_is_refused(folder, fields, message):
    edit_manifest(folder, **fields)
    with pytest.raises(StyleEQError, match=message):
        Bundle.open(folder)


@pytest.mark.parametrize("name", ["manifest.json", "words.json"])
def test_a_link_out_of_the_folder_is_refused(folder, tmp_path, name):
    (folder / name).symlink_to((folder / name).rename(tmp_path / name))
    with pytest.raises(StyleEQError, match=f"{name} is a link"):
        Bundle.open(folder)


def test_a_graph_with_external_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = onnx.load_model_from_string(doubler())
    onnx.save_model(model, "step.onnx", save_as_external_data=True, location="outside", size_threshold=0)
    bundle = write_bundle("bundle", MANIFEST, {"step.onnx": Path("step.onnx").read_bytes()})
    for load in (lambda: bundle.session("step"), lambda: read_weights(bundle)):
        with pytest.raises(StyleEQError, match="refers to data in another file"):
            load()


def test_pickles_and_nonsense_are_refused(tmp_path):
    objects = io.BytesIO()
    np.savez(objects, counts=np.array([{}], dtype=object))
    files = {"objects.npz": objects.getvalue(), "pickle.npz": pickle.dumps({}), "step.onnx": b"nonsense"}
    bundle = write_bundle(tmp_path / "bundle", MANIFEST, files)
    for name in ("objects", "pickle"):
        with pytest.raises(StyleEQError, match="not an archive of plain arrays"):
            bundle.arrays(name)
    with pytest.raises(StyleEQError, match=r"cannot load step\.onnx"):
        bundle.session("step")


def test_writing_replaces_a_bundle_and_nothing_else(folder):
    write_bundle(folder, MANIFEST, {"new.json": 1})
    assert sorted(path.name for path in folder.parent.rglob("*")) == ["bundle", "manifest.json", "new.json"]
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(StyleEQError, match=r"holds notes\.txt"):
        write_bundle(folder, MANIFEST, {})


def test_an_interrupted_write_leaves_the_old_bundle(folder, monkeypatch):
    rename = Path.rename

    def interrupted(source, target):
        if source.name == "new":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_bundle(folder, MANIFEST, {"words.json": []})
    assert Bundle.open(folder).json("words") == ["café"]
    assert list(folder.parent.iterdir()) == [folder]
