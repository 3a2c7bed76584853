"""`styleeq evaluate literary` and `study sheets`, on a bundle and checkpoints trained on the toy grammar."""

import json

import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora.rows import format_row
from fairseq_styleeq.corpora.toy import prepare_toy, toy_rows
from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.evaluation.literary.systems import CheckpointModel
from tests.evaluation.literary import toy
from tests.stock import run_fairseq
from tests.toy_rewriter import pairs, toy_rewriter

SIZES = (
    "classifiers=20,reconstruction=5,outside=6,controls=1,selection=1,style=2,quality=2,strength=1,examples=1"
)
ARCHITECTURES = {
    "slot": {
        "encoder_embed_dim": 16, "encoder_hidden_size": 16, "encoder_layers": 1, "decoder_hidden_size": 32,
        "chooser_embed_dim": 8, "chooser_hidden_size": 8, "max_update": 50,
    },
    "genre_gru": {
        "encoder_embed_dim": 8, "decoder_embed_dim": 8, "hidden_size": 16, "genre_embed_dim": 4, "layers": 1,
        "max_update": 2,
    },
}  # fmt: skip


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    prepare_toy(folder)
    splits = {f"{split}pref": folder / split for split in ("train", "valid", "test")}
    languages = {"source_lang": "content", "target_lang": "text", "joined_dictionary": True}
    run_fairseq("preprocess", destdir=folder / "bin", **splits, **languages)
    for name, options in ARCHITECTURES.items():
        run_fairseq(
            "train", folder / "bin", task="styleeq", arch=f"styleeq_{name}", optimizer="muon", lr=0.01,
            batch_size=32, num_workers=0, disable_validation=True, save_dir=folder / name, **options,
        )  # fmt: skip
    assert main(["export", str(folder / "slot" / "checkpoint_last.pt"), "-o", str(folder / "bundle")]) == 0
    (folder / "others").mkdir()
    (folder / "others" / "book.txt").write_text(" ".join(row["text"] for row in toy_rows(20, seed=2)))
    return folder


def models(data):
    paths = [f"ours={data / 'bundle'}", *(data / name / "checkpoint_last.pt" for name in ARCHITECTURES)]
    return [f"--model={path}" for path in paths]


def tables_of(report):
    return {section["title"]: section for section in json.loads(report)["sections"]}


def table(tables, title):
    [found] = [section for name, section in tables.items() if name.startswith(title)]
    return {row[0]: dict(zip(found["columns"], row, strict=True)) for row in found["rows"]}


@pytest.mark.usefixtures("judges")
def test_every_measure_is_reported_and_a_second_run_decodes_nothing(
    data, nli_model, language_model, monkeypatch
):
    command = ["evaluate", "literary", str(data), *models(data), f"--size={SIZES}", "--strengths=0,1"]
    command += [
        f"--outside={data / 'others'}",
        f"--nli-model={nli_model}",
        f"--language-model={language_model}",
    ]
    assert main([*command, f"--report={data / 'first'}"]) == 0
    report = (data / "first" / "report.json").read_text(encoding="utf-8")
    tables = tables_of(report)
    bleu = {name: row["BLEU"] for name, row in table(tables, "Table 4").items()}
    assert min(bleu["ours"]["value"], bleu["styleeq_slot"]["value"]) > 2 * bleu["content alone"]["value"]
    outside = table(tables, "Reconstruction of other authors")
    assert outside["ours"]["BLEU"]["value"] > 2 * outside["content alone"]["BLEU"]["value"]
    assert [title.rpartition(": ")[2] for title in tables if title.startswith("Table 5")] == [
        "ours free",
        "styleeq_slot",
    ]
    for system in ("ours free", "styleeq_slot"):
        conjunction = table(tables, f"Table 5: response to the controls, in per cent: {system}")[
            "conjunction"
        ]
        assert (conjunction["Exact"]["value"], conjunction["Content kept"]) == (100, 100)
    assert {"ours free", "ours siblings", "styleeq_slot", "styleeq_genre_gru"} == set(
        table(tables, "Table 6")
    )
    quality = table(tables, "Style, meaning and fluency")
    assert [quality["copy"][column]["value"] for column in ("Changed", "Meaning", "Perplexity ratio")] == [
        0,
        1,
        1,
    ]
    for mode in ("faithful", "free"):
        assert table(tables, f"Strength: ours {mode}")[0]["Changed"]["value"] == 0

    monkeypatch.delattr(Catalogue, "engine")
    monkeypatch.delattr(CheckpointModel, "_decoder")
    assert main([*command, f"--report={data / 'second'}"]) == 0
    assert (data / "second" / "report.json").read_text(encoding="utf-8") == report


@pytest.mark.usefixtures("judges")
def test_a_rewriter_is_scored_in_its_mode_and_reconstructs_nothing(tmp_path, tmp_path_factory):
    for split, seeds in (("train", range(1000)), ("valid", range(1)), ("test", range(610, 615))):
        rows = [toy.row(pair.target, pair.style) for pair in pairs(seeds)]
        (tmp_path / f"{split}.jsonl").write_text("".join(map(format_row, rows)))
    model = f"--model=ours={toy_rewriter(tmp_path_factory).bundle().directory}"
    measures = "--measures=reconstruction,controls,selection,style"
    sizes = "--size=controls=1,selection=1"
    assert main(["evaluate", "literary", str(tmp_path), model, measures, sizes, f"--report={tmp_path}"]) == 0
    tables = tables_of((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert "ours" not in table(tables, "Table 4")
    assert "Table 5: response to the controls, in per cent: ours rewrite" in tables
    assert list(table(tables, "Table 6")) == ["ours rewrite"]
    style = table(tables, "The classifier names the target")
    assert style["ours rewrite"]["plain → old"] > 0.5 > style["copy"]["plain → old"]


def test_a_shipped_style_is_not_scored_in_the_name_of_a_bundle_without_it(data, corpus, capsys):
    assert main(["evaluate", "literary", str(corpus.folder), models(data)[0], "--measures=examples"]) == 2
    assert "has no style philosophy" in capsys.readouterr().err


def test_the_study_has_every_system(data, tmp_path):
    assert (
        main(["evaluate", "study", "sheets", str(data), *models(data)[:2], "--size=1", "-o", str(tmp_path)])
        == 0
    )
    items = json.loads((tmp_path / "key.json").read_text(encoding="utf-8"))["items"].values()
    assert {item["system"] for item in items} == {"", "ours", "ours faithful", "ours free", "styleeq_slot"}


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--measures=bleu", "choose from: corpus"),
        ("--measures=outside", "--outside"),
        ("--size=style=0", "--size style=N"),
        ("--size=10", "choose from: classifiers"),
        ("--strengths=0,2", "from 0 to 1"),
        ("--model=nowhere", "does not exist"),
        ("--model={data}/test.jsonl", "checkpoint"),
        ("--model=copy={data}/bundle", "NAME=PATH"),
    ],
)
def test_bad_options_end_in_one_line(data, capsys, option, message):
    assert main(["evaluate", "literary", str(data), option.format(data=data)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
