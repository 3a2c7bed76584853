"""Bundles of version 1, and the inventory of wordings in one of them."""

import hashlib
import json

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.engines.bundle import FORMAT_VERSION, Bundle

VERSE = "Hagar has brought the bread and the salt to Enoch."


@pytest.mark.parametrize(
    ("name", "served"), [("slot", ["counts", "siblings", "compose"]), ("copy", []), ("learned", [])]
)
def test_a_manifest_is_migrated_whole_and_stays_as_it_is_on_disk(stored, name, served):
    path = stored / "bundles" / name / "manifest.json"
    before = json.loads(path.read_bytes())
    manifest = Bundle.open(path.parent).manifest
    assert (before["format_version"], manifest["format_version"]) == (1, FORMAT_VERSION)
    assert manifest["modes"] == ["faithful", "free"]
    assert manifest["requests"] == served
    for field in before.keys() - {"format_version", "settings"}:
        assert manifest[field] == before[field]
    assert manifest["settings"]["beam"] == before["settings"]["beam"]
    assert json.loads(path.read_bytes()) == before


@pytest.mark.parametrize(
    ("name", "style", "expected"),
    [
        ("copy", "old", "Hagar hath brought the bread and the salt unto Enoch."),
        ("learned", "old", "Hagar hath brought the bread and the salt unto Enoch."),
        ("learned", "mixed", "Hagar hath handed the bread and the salt to Enoch."),
    ],
)
def test_a_copy_bundle_writes_what_it_wrote(stored, name, style, expected):
    assert Rewriter(stored / "bundles" / name).transfer(VERSE, to=style, mode="free").text == expected


def test_a_slot_bundle_composes_and_rewrites(stored):
    rewriter = Rewriter(stored / "bundles/slot")
    [composed] = rewriter.compose([{"content": ["fox", "chased", "hare", "hill", "."], "style": "ornate"}])
    assert composed.output == "The fox a chased a hare a hill."
    source = "The fox chased a hare on the hill and he feared a wolf."
    [counted] = rewriter.rewrite([source], to="ornate", mode="free", counts={"determiner": 2})
    assert (counted.counts["determiner"], counted.unmet) == (2, ())
    [restyled] = rewriter.rewrite([source], to="ornate", mode="faithful", strength=1)
    assert restyled.output == "The fox chased a hare on the hill. He feared a wolf."


def test_an_inventory_keeps_each_wording_in_the_place_of_its_weights(stored):
    inventory = Inventory.from_json(Bundle.open(stored / "bundles/slot").json("wordings"))
    assert len(inventory.keys) == 21_482
    assert hashlib.sha256("\n".join(inventory.keys).encode()).hexdigest().startswith("1db2f8817dc93525")
    words, tags = "he did not stay till dawn".split(), "PRP VBD RB VB IN NN".split()
    slot = next(slot for slot in inventory.propose(words, tags) if slot.start == 4)
    assert [slot.apply(words, wording)[4] for wording in slot.wordings] == ["till", "until"]
