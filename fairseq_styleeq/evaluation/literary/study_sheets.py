"""Blinded, shuffled sheets for the paper's human study (section 5), and the key that unblinds them."""

import csv
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from pathlib import Path

from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import digest
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.literary.systems import BundleModel, CheckpointModel, System

FORMAT_VERSION = 1

FLUENCY, REFERENCE, WHICH_OF_3, WHICH_OF_2 = TASKS = ("fluency", "reference", "which-of-3", "which-of-2")
SCORES = ("0", "1", "2", "3", "4", "5")
ID, ANSWER = "id", "answer"

_QUESTIONS = {
    FLUENCY: "How well does the sentence read, from 0 (incoherent) to 5 (a well-written human sentence)?",
    REFERENCE: "Which style is the sentence from?",
    WHICH_OF_3: "Which style is the sentence from?",
    WHICH_OF_2: "The sentence was rewritten from its original style. Which style was it rewritten into?",
}
_INSTRUCTIONS = """Open each sheet in a spreadsheet, and write one of a row's choices in its answer column.
Leave the id column as it is, and save the sheet as CSV. An apostrophe before a sentence's opening
dash or sign is there for the spreadsheet: ignore it.
"""


@dataclass(frozen=True)
class Item:
    """One question. `kind` is reference, reconstruction or transfer, and `target` the style that is meant."""

    task: str
    kind: str
    system: str
    source: str
    target: str
    text: str
    choices: Sequence[str]

    @property
    def id(self) -> str:
        """Letters only, so that no spreadsheet reads a number or a date. Other studies have other ids."""
        return "q" + digest(asdict(self))[:9].translate(str.maketrans("0123456789", "ghkmnprstw"))


def draw_items(
    systems: Sequence[System],
    models: Sequence[BundleModel | CheckpointModel],
    corpus: PreparedCorpus,
    *,
    size: int,
) -> list[Item]:
    """`size` sentences of each style for every condition, shuffled.

    `systems` transfer, and `models` reconstruct. No source is used twice, so no row gives another away.
    """
    unused = {style: iter(rows) for style, rows in corpus.by_style.items()}

    def take(style: str, count: int) -> list[Row]:
        rows = list(islice(unused[style], count))
        if len(rows) < count:
            raise StyleEQError(
                f"the {corpus.split} split has too few {style} sentences; give a smaller --size"
            )
        return rows

    def transfers(system: System, task: str, source: str) -> Iterator[Item]:
        others = [style for style in corpus.styles if style != source]
        choices = {FLUENCY: SCORES, WHICH_OF_3: corpus.styles, WHICH_OF_2: others}[task]
        turns = list(islice(cycle(others), size))
        for target in others:
            for outputs in system.answers(take(source, turns.count(target)), target):
                yield Item(task, "transfer", system.name, source, target, outputs[0], choices)

    items = []
    for style in corpus.styles:
        for task, choices in ((FLUENCY, SCORES), (REFERENCE, corpus.styles)):
            items += [
                Item(task, "reference", "", style, style, row["text"], choices) for row in take(style, size)
            ]
        for model in models:
            texts = model.reconstruct(take(style, size))
            items += [
                Item(FLUENCY, "reconstruction", model.name, style, style, text, SCORES) for text in texts
            ]
        for system in systems:
            for task in (FLUENCY, WHICH_OF_3, WHICH_OF_2):
                items += transfers(system, task, style)
    items = list({item.id: item for item in items}.values())
    random.Random(corpus.seed).shuffle(items)
    return items


def write_study(items: Sequence[Item], folder: Path) -> None:
    """Write `sheets/`, of which each annotator gets a copy, and `key.json`, which they must not see."""
    check_unused(folder)
    sheets = folder / "sheets"
    sheets.mkdir(parents=True)
    for task in TASKS:
        # Without the byte order mark, Excel does not read UTF-8.
        with (sheets / f"{task}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            shown = ["original style"] if task == WHICH_OF_2 else []
            writer = csv.DictWriter(
                file,
                [ID, "sentence", *shown, "choices", ANSWER],
                extrasaction="ignore",
                quoting=csv.QUOTE_ALL,
            )
            writer.writeheader()
            for item in (item for item in items if item.task == task):
                choices = "0 to 5" if task == FLUENCY else " or ".join(item.choices)
                cells = {
                    ID: item.id,
                    "sentence": item.text,
                    "original style": item.source,
                    "choices": choices,
                }
                writer.writerow({column: _as_text(cell) for column, cell in cells.items()})
    questions = "".join(f"\n{task}.csv: {question}\n" for task, question in _QUESTIONS.items())
    (sheets / "instructions.txt").write_text(_INSTRUCTIONS + questions, encoding="utf-8")
    key = {"format_version": FORMAT_VERSION, "items": {item.id: asdict(item) for item in items}}
    (folder / "key.json").write_text(json.dumps(key, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def check_unused(folder: Path) -> None:
    """Refuse to replace a study: sheets that are being filled in would lose their key."""
    if (folder / "key.json").exists() or (folder / "sheets").exists():
        raise StyleEQError(f"{folder} already holds a study; name a new folder")


def read_key(path: Path) -> dict[str, Item]:
    """The items of a study by their ids."""
    try:
        key = json.loads(path.read_bytes())
        if key["format_version"] == FORMAT_VERSION:
            return {name: Item(**fields) for name, fields in key["items"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise StyleEQError(f"{path} is not a study's key; name the key.json beside its sheets") from error
    raise StyleEQError(f"{path} has format {key['format_version']}; score it with the version that wrote it")


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    cell = " ".join(cell.split())
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else cell
