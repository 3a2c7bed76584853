"""Own controls from `styleeq prepare`, through the stock commands, to a bundle that carries them."""

import json
import random
import shutil
import sys

import pytest

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.toy import toy_rows
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.tokens import words
from tests.stock import hypotheses, run_fairseq
from tests.tasks.test_styleeq import OPTIONS

EPOCHS = {"styleeq_slot": 4, "styleeq_gru": 9}
HEDGES = ("perhaps", "possibly")
#: A package as pip leaves it.
PACKAGE = {
    "toy_counts.py": "def upons(tokens):\n    return tokens.count('upon')\n",
    "toy_counts-1.dist-info/METADATA": "Name: toy-counts\nVersion: 1\n",
    "toy_counts-1.dist-info/entry_points.txt": (
        "[fairseq_styleeq.controls]\nupons = toy_counts:upons\nunsorted = builtins:sorted\n"
        "failing = builtins:int\nunloadable = toy_counts:absent\n"
    ),
}
SOURCE = "The fox chased a hare and he feared a toad."
HEDGED = "The fox perhaps chased a hare."


def hedges(text):
    return sum(word in HEDGES for word in words(text))


def sentence(row, chance):
    """A hedge may go before each verb. Both styles say "on" and "upon", so only a count tells which."""
    tokens = []
    for token, tag in zip(row["tokens"], row["tags"], strict=True):
        if tag == "VBD" and chance.random() < 0.5:
            tokens.append(chance.choice(HEDGES))
        tokens.append(chance.choice(["on", "upon"]) if tag == "IN" else token)
    return " ".join(tokens).replace(" .", ".").replace(" ;", ";")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("own"), random.Random(1)
    rows = list(toy_rows(1600))
    files = {f"site/{name}": text for name, text in PACKAGE.items()}
    files["hedges.txt"] = f"hedge: {' '.join(HEDGES)}\n"
    for style in ("ornate", "plain"):
        lines = [sentence(row, chance) + "\n" for row in rows if row["style"] == style]
        for split, part in (("train", lines[40:]), ("valid", lines[:10]), ("test", lines[10:40])):
            files[f"lines/{split}.{style}"] = "".join(part)
        files[f"few/train.{style}"] = files[f"few/valid.{style}"] = "".join(lines[:10])
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def installed(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder / "site")
    yield
    sys.modules.pop("toy_counts", None)


def prepare(lines, out, *options):
    return main(["prepare", "--lines", *map(str, [lines, "--out", out, "--workers", 1, *options])])


@pytest.fixture(scope="module")
def data(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder / "site")
        options = ["--controls", folder / "hedges.txt", "--controls", "upons"]
        assert prepare(folder / "lines", folder / "data", *options) == 0
    (folder / "hedges.txt").unlink()
    return folder / "data" / "bin"


def train(data, save_dir, architecture, **options):
    options = {"optimizer": "muon", "lr": 0.01, "batch_size": 32, **OPTIONS[architecture], **options}
    return run_fairseq(
        "train", data, task="styleeq", arch=architecture, save_dir=save_dir, num_workers=0, **options
    )


@pytest.fixture(scope="module")
def trained(data):
    def checkpoint(architecture):
        path = data.with_name(architecture) / "checkpoint_last.pt"
        if not path.exists():
            train(data, path.parent, architecture, max_epoch=EPOCHS[architecture])
        return path

    return checkpoint


@pytest.fixture(scope="module")
def bundle(trained, tmp_path_factory):
    out = tmp_path_factory.mktemp("elsewhere") / "bundle"
    assert main(["export", str(trained("styleeq_slot")), "--out", str(out)]) == 0
    return out


def decode(data, path, command="generate", **options):
    run = run_fairseq(command, data, task="styleeq", path=path, num_workers=0, **options)
    return [text for _, text in sorted(hypotheses(run.stdout).items())]


def test_listed_words_leave_the_content_and_are_counted(data):
    rows = list(read_rows(data.with_name("train.jsonl")))
    assert {row["counts"]["hedge"] for row in rows} == {0, 1, 2}
    assert all(row["counts"]["hedge"] == hedges(row["text"]) for row in rows)
    assert all(row["counts"]["upons"] == words(row["text"]).count("upon") for row in rows)
    assert not hedges(data.with_name("train.content").read_text())


@pytest.mark.parametrize("architecture", EPOCHS)
def test_a_word_list_is_enforced_and_learned(data, trained, architecture):
    enforced = decode(data, trained(architecture), set_counts="hedge=3")
    assert [hedges(text) for text in enforced] == [3] * 60
    for count in (0, 1):
        told = decode(data, trained(architecture), set_counts=f"hedge={count}", no_enforce_counts=True)
        assert sum(hedges(text) == count for text in told) >= 42  # ignoring it gives 30 at most


@pytest.mark.parametrize("architecture", EPOCHS)
def test_a_function_steers_typed_lines(data, trained, installed, architecture):
    source = "The fox chased a hare on the hill."
    lines = f"{source} ||| upons=+1 hedge=1\n{source}\n{source} ||| style=ornate hedge=2\n"
    raised, same, transferred = decode(data, trained(architecture), "interactive", stdin=lines)
    assert " upon the " in raised and hedges(raised) == 1
    assert " on the " in same and not hedges(same)
    assert hedges(transferred) == 2


@pytest.mark.parametrize(
    ("name", "message"),
    [("unsorted", "return a count"), ("failing", "fails on 'the "), ("unloadable", "cannot be loaded")],
)
def test_a_bad_function_is_named(folder, installed, tmp_path, capsys, name, message):
    assert prepare(folder / "few", tmp_path, "--controls", name) == 2
    assert message in capsys.readouterr().err


def test_a_control_that_never_counts_is_named(folder, tmp_path, capsys):
    (tmp_path / "typo.txt").write_text("hedge: prehaps")
    assert prepare(folder / "few", tmp_path / "out", "--controls", tmp_path / "typo.txt") == 0
    assert "hedge is 0 in every sentence" in capsys.readouterr().err


def test_the_bundle_carries_its_word_lists(bundle):
    rewriter = Rewriter(bundle)
    (raised,) = rewriter.rewrite([SOURCE], mode="free", counts={"hedge": "+2"})
    assert hedges(raised.output) == raised.counts["hedge"] == 2 and not raised.unmet
    assert [word for word in words(raised.output) if word not in HEDGES] == words(SOURCE)
    assert rewriter.transfer(HEDGED, mode="free", counts={"hedge": 0}).text == "The fox chased a hare."
    (composed,) = rewriter.compose([{"content": "fox chased hare", "counts": {"hedge": 1}}])
    assert hedges(composed.output) == 1 and not composed.unmet


@pytest.mark.parametrize("options", [{}, {"mode": "free", "n_best": 3}, {"mode": "free", "siblings": 4}])
def test_the_bundle_serves_its_other_requests(bundle, options):
    source = "The fox perhaps chased a hare on the hill."
    (rewrite,) = Rewriter(bundle).rewrite([source], to="ornate", **options)
    assert "chased" in rewrite.output and len(rewrite.alternatives) == options.get("n_best", 1) - 1


def test_the_shipped_bundles_work_beside_it(bundle):
    text = "Perhaps you didn't stay."
    for style in ("gothic", "kjv"):
        options = {"to": style, "mode": "free", "counts": {"conjunction": 1}}
        assert Rewriter(bundle).rewrite([text], **options) == Rewriter().rewrite([text], **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"counts": {"hedge": 1}}, "--mode free"),
        ({"mode": "free", "limits": {"hedge": 1}}, "--set"),
        ({"mode": "free", "to": "gothic", "counts": {"hedge": 1}}, "gothic has no control hedge"),
        ({"mode": "free", "counts": {"upons": 1}}, "unknown control 'upons'"),
    ],
)
def test_what_the_bundle_cannot_set_is_refused(bundle, options, message):
    with pytest.raises(StyleEQError, match=message):
        Rewriter(bundle).transfer(SOURCE, **options)


def test_a_list_that_was_changed_after_training_is_refused(bundle, tmp_path):
    path = shutil.copytree(bundle, tmp_path / "changed") / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["controls"]["hedge"].append("maybe")
    path.write_text(json.dumps(manifest))
    with pytest.raises(StyleEQError, match="other controls than its network"):
        Rewriter(path.parent).transfer(SOURCE, mode="free", counts={"hedge": 1})


def test_the_bundle_lends_its_controls_to_a_checkpoint_and_a_data_set(bundle, folder, installed, tmp_path):
    assert main(["checkpoint", str(bundle), "--out", str(tmp_path / "back")]) == 0
    assert prepare(folder / "few", tmp_path / "data", "--vocabulary-from", bundle) == 0
    path = tmp_path / "back" / "checkpoint.pt"
    outputs = decode(tmp_path / "data" / "bin", path, gen_subset="valid", set_counts="hedge=1")
    assert [hedges(text) for text in outputs] == [1] * 20


def test_a_gap_filler_with_other_controls_is_refused(data, tmp_path):
    run = train(data, tmp_path, "styleeq_slot", gaps_from="literary", check=False)
    assert "literary has other controls" in run.stderr
