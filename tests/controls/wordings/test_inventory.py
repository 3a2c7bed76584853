import json
import subprocess
import sys

import pytest

from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.errors import StyleEQError
from tests.controls.wordings.tagged import parse, rewrites


@pytest.fixture
def inventory_of(tmp_path):
    """Build an inventory of the given lines, without the rules."""

    def build(*lines):
        path = tmp_path / "sets.txt"
        path.write_text("\n".join(lines), encoding="utf-8")
        return Inventory(Inventory.from_files([path]).sets, rule_keys=())

    return build


@pytest.mark.parametrize(
    ("line", "source", "expected"),
    [
        ("verb: begin | commence", "it/PRP began/VBD", ["it commenced"]),
        ("verb: begin | commence", "it/PRP had/VBD commenced/VBN", ["it had begun"]),
        ("verb: begin | commence", "it/PRP commenced/VBN", []),  # a tagger's slip would give "it begun"
        ("verb: begin | commence", "the/DT beginning/NN", []),
        ("verb: continue | go on", "he/PRP goes/VBZ on/RP", ["he continues"]),
        ("verb: give | present", "he/PRP gave/VBD up/RP", []),
        ("verb: quit | leave", "they/PRP quit/VBD it/PRP", []),  # present or past
        ("noun: child | young one", "the/DT children/NNS", ["the young ones"]),
        ("noun: room | chamber", "the/DT engine/NN room/NN", []),
        ("noun: hall | corridor", "mr./NNP hall/NNP", []),
        ("adjective: big | large", "a/DT bigger/JJR one/NN", ["a larger one"]),
        ("adjective: big | large", "big/JJ and/CC large/JJ", []),
        ("adjective: big | large", "the/DT big/JJ .", []),
        ("verb: surround | encircle", "the/DT surrounding/VBG water/NN", []),
        ("adjective: big | large", "big/JJ ben/NNP", []),
        ("phrase: on | upon", "newcastle/NNP upon/IN tyne/NNP", []),
        ("phrase: all | all of", "all/DT of/IN it/PRP", ["all it"]),
        ("phrase: will | 'll", "i/PRP 'll/MD go/VB", ["i will go"]),
        ("phrase: so | that", "that/IN so/RB", []),  # no doubled word
        ("phrase: till | ~until", "till/IN then/RB", []),
        ("phrase: till | ~until", "until/IN then/RB", ["till then"]),
        ("phrase: despite | ^for", "for/IN it/PRP", []),
        ("phrase: despite | ^for", "despite/IN it/PRP", ["for it"]),
        ("verb: try | attempt ; before to", "i/PRP try/VBP to/TO", ["i attempt to"]),
        ("verb: try | attempt ; before to", "i/PRP try/VBP it/PRP", []),
        ("phrase: a | b ; after DT x ; not before .", "x/NN a/NN y/NN", ["x b y"]),
        ("phrase: a | b ; after DT x ; not before .", "x/NN a/NN , y/NN", []),
        ("phrase: a | b ; before to+VB", "a/NN to/TO go/VB", ["b to go"]),
        ("phrase: a | b ; before to+VB", "a/NN to/TO it/PRP", []),
        ("phrase: a | b ; after $ ; before CLAUSE", "a/CC the/DT man/NN left/VBD", ["b the man left"]),
        ("phrase: a | b ; after $ ; before CLAUSE", "a/CC the/DT man/NN", []),
        ("phrase: a | b ; as IN", "a/NN", []),
    ],
)
def test_what_a_set_rewrites(inventory_of, line, source, expected):
    assert list(rewrites(inventory_of(line), source)) == expected


def test_marked_members_still_count_in_training(inventory_of):
    (slot,) = inventory_of("verb: begin | ^start").propose(*parse("it/PRP started/VBD"))
    assert [(wording.key, wording.writable) for wording in slot.wordings] == [
        ("begin/VBD:began", False),
        ("begin/VBD:started", True),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("begin | start", "its class"),
        ("pronoun: a | b", "its class"),
        ("verb: begin", "two members"),
        ("verb: begin | | start", "empty"),
        ("verb: begin | ~begin", "twice"),
        ("verb: begin | ~^start", "stray mark"),
        ("verb: begin | start ; near to", "no condition"),
        ("verb: begin | start ; before VERB", "Penn tag"),
    ],
)
def test_a_malformed_line_is_refused_with_its_place(inventory_of, line, cause):
    with pytest.raises(StyleEQError, match=rf"sets\.txt:3: .*{cause}"):
        inventory_of("# a comment", "", line)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(StyleEQError, match="cannot read wordings"):
        Inventory.from_files([tmp_path / "none.txt"])


def test_words_and_tags_must_pair_up(shipped):
    with pytest.raises(StyleEQError, match="one Penn tag for each word"):
        shipped.propose(["he", "left"], ["PRP"])


def test_the_shipped_inventory_survives_storing(shipped):
    stored = Inventory.from_json(json.loads(json.dumps(shipped.to_json())))
    sentence = parse("he/PRP did/VBD not/RB begin/VB till/IN dawn/NN .")
    assert len(shipped.sets) >= 1500
    assert stored.keys == shipped.keys
    assert stored.propose(*sentence) == shipped.propose(*sentence) != []


def test_a_stored_inventory_ignores_rules_that_it_never_had():
    stored = Inventory.from_files([]).to_json()
    source = "he/PRP did/VBD not/RB go/VB"
    assert "he did n't go" in rewrites(Inventory.from_json(stored), source)
    stored["rule_keys"].remove("negative/did:short")
    assert "he did n't go" not in rewrites(Inventory.from_json(stored), source)


@pytest.mark.parametrize(
    ("stored", "cause"), [({"version": 99}, "format 99"), ({"version": 1}, "damaged"), ([], "damaged")]
)
def test_a_foreign_inventory_is_refused(stored, cause):
    with pytest.raises(StyleEQError, match=cause):
        Inventory.from_json(stored)


def test_using_a_stored_inventory_imports_no_inflector():
    program = (
        "import sys; from fairseq_styleeq.controls.wordings import Inventory;"
        "Inventory.from_json({'version': 1, 'sets': [], 'rule_keys': []}).propose(['go'], ['VB']);"
        "sys.exit('lemminflect' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
