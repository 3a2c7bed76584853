"""Runs the README's examples on the shipped models, and checks the manual's commands and links.

A `scripts/run` command is run in a folder that has the text files it reads. Comment lines that follow it and
start with `# >` are its exact output. Commands that train, serve or download are only parsed.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import docx
import pytest

from fairseq_styleeq.cli.main import build_parser

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
QUICK = {"transfer", "controls", "compose", "styles", "profile", "user-dir"}
PROSE = "I didn't know why he had come, but his face scared me. She began to speak, and we tried to leave.\n"
RECORD = '{"content": ["knew", "come", "."]}\n'


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.MULTILINE | re.DOTALL)


def commands():
    """Each command that calls scripts/run, and the output shown for it."""
    shell = "".join(blocks("sh")).replace("\\\n", "")
    found = re.findall(r"^((?!#).*scripts/run .*)\n((?:# >.*\n)*)", shell, re.MULTILINE)
    return [(command, re.sub(r"^# > ?", "", shown, flags=re.MULTILINE)) for command, shown in found]


def write_inputs(folder, example):
    for name in re.findall(r"(?<![\w/.-])[\w-]+\.(?:txt|md|jsonl|docx)\b", example):
        if name.endswith(".docx"):
            document = docx.Document()
            document.add_paragraph(PROSE.strip())
            document.save(folder / name)
        else:
            (folder / name).write_text(RECORD if name.endswith(".jsonl") else PROSE)


def output_of(command, folder):
    result = subprocess.run(command, cwd=folder, input=PROSE, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_there_are_examples():
    assert commands()
    assert blocks("python")


@pytest.mark.parametrize(("command", "shown"), commands(), ids=[command for command, _ in commands()])
def test_command(command, shown, tmp_path):
    arguments = shlex.split(command.partition("scripts/run ")[2], comments=True)
    if arguments[0] not in QUICK or "--model" in arguments:
        build_parser(arguments[0]).parse_args(arguments)
        return
    (tmp_path / "scripts").symlink_to(ROOT / "scripts")
    write_inputs(tmp_path, command)
    output = output_of(["bash", "-o", "pipefail", "-c", command], tmp_path)
    if shown:
        assert output == shown


def test_python(tmp_path):
    program = "".join(blocks("python"))
    write_inputs(tmp_path, program)
    output_of([sys.executable, "-c", program], tmp_path)


def manual_commands():
    """The arguments of each `styleeq` command that starts a line of the manual, up to a pipe or a `<`."""
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md")).replace("\\\n", "")
    lines = re.findall(r"^(?:\$ | {4})?(?:styleeq|scripts/run) ([^|<\n]+)", manual, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def test_the_manuals_commands_parse():
    found = manual_commands()
    assert {"transfer", "prepare", "evaluate"} <= {arguments[0] for arguments in found}
    for arguments in found:
        build_parser(arguments[0]).parse_args(arguments)


def without_fences(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", without_fences(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", without_fences(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_pages_that_the_code_names_exist():
    files = [
        path
        for folder in ("fairseq_styleeq", "preprocess", "scripts")
        for pattern in ("*.py", "*.txt")
        for path in (ROOT / folder).rglob(pattern)
    ]
    named = {name for path in files for name in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))}
    assert named
    assert {name for name in named if not (ROOT / name).exists()} == set()
