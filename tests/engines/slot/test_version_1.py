"""A bundle of format version 1 has settings, wordings and weights for words of emphasis."""

import json
import shutil

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.engines.bundle import FORMAT_VERSION, MANIFEST, Bundle
from fairseq_styleeq.text.tokens import words
from tests.engines.slot.sentences import LITERARY, STATEMENTS, STYLES

SETTINGS = {
    "strength": 0.9,  # a user's own
    "beam": 8,
    "misfit_weight": 0.7,
    "rarity_weight": 0.25,
    "least_probability": 0.002,
    "doubtful_probability": 0.2,
    "emphasis_cost": 0.7,
    "merit_needed": [2.2, -1.5],
    "first_change_discount": 1.5,
    "shift_misfit_weight": 0.1,
    "shift_merit_needed": [5.0, 0.0],
    "search_above": 0.7,
    "contrast": 1.5,
    "contrast_limit": 2.0,
    "insert_cost": [8.0, 1.0],
    "delete_cost": [16.0, 6.0],
    "substitute_cost": [8.0, 0.3],
    "word_bonus": 0.5,
}
FILLER = {"indeed", "well", "now", "really", "actually", "certainly", "fact", "truth", "course"}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = shutil.copytree(LITERARY, tmp_path_factory.mktemp("old") / "bundle")
    manifest = json.loads((folder / MANIFEST).read_bytes()) | {"format_version": 1, "settings": SETTINGS}
    del manifest["modes"], manifest["requests"]
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    return folder


@pytest.mark.parametrize("mode", ["faithful", "free"])
def test_it_writes_as_a_new_bundle_does_with_its_own_settings(old, rewriter, mode):
    def outputs(model, **options):
        return [each.output for each in model.rewrite(STATEMENTS, to="gothic", mode=mode, **options)]

    assert outputs(Rewriter(old)) == outputs(rewriter, strength=SETTINGS["strength"]) != STATEMENTS


def test_its_wordings_keep_their_rows_in_the_weights(old):
    bundle = Bundle.open(old)
    keys = Inventory.from_json(bundle.json("wordings")).keys
    assert len(keys) == bundle.manifest["inventory"]["wordings"]
    assert "emphasis_opening/speech:well ," in keys


@pytest.mark.parametrize("style", STYLES)
def test_it_writes_no_filler(old, style):
    rewrites = Rewriter(old).rewrite(STATEMENTS, to=style, mode="faithful", strength=1, n_best=64)
    outputs = [words(output) for each in rewrites for output in (each.output, *each.alternatives)]
    assert len(outputs) > 2 * len(STATEMENTS)
    assert not [output for output in outputs if FILLER.intersection(output) or output[0] == "and"]


@pytest.mark.parametrize("name", ["literary", "bible"])
def test_the_shipped_bundles_need_no_migration(name):
    assert json.loads((LITERARY.with_name(name) / MANIFEST).read_bytes())["format_version"] == FORMAT_VERSION
