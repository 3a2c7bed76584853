"""Installs the package as a user would, into new environments outside the checkout, and tries it there.

    .venv/bin/python scripts/check_install.py wheel sdist git --python python3.12

The wheel and the sdist are built from the working tree, and `git` installs the last commit.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = "fairseq_styleeq"
#: One for each shipped bundle, by style and mode.
SENTENCES = {
    ("gothic", "rewrite"): "She had never seen the house before, and she didn't want to go in.",
    ("gothic", "faithful"): "I didn't know why he had come, but his face scared me.",
    ("kjv", "free"): "He said to them, Don't be afraid, for I am with you.",
}


def run(*command: object, cwd: Path) -> str:
    """The command's standard output. Its failure ends the check."""
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"Failed: {' '.join(result.args)}\n{result.stdout}{result.stderr}")
    return result.stdout.strip()


def requirement(source: str, scratch: Path) -> str:
    """What to give `pip install`."""
    if source == "git":
        return f"git+{ROOT.as_uri()}"
    if not (scratch / "dist").exists():  # builds the wheel from the sdist, and so checks both
        run(sys.executable, "-m", "build", "--outdir", scratch / "dist", ROOT, cwd=scratch)
    return str(next((scratch / "dist").glob("*.whl" if source == "wheel" else "*.tar.gz")))


def check(source: str, python: str, scratch: Path) -> None:
    environment = Path(tempfile.mkdtemp(dir=scratch))
    pip, styleeq = environment / "bin/pip", environment / "bin/styleeq"
    run(python, "-m", "venv", "--upgrade-deps", environment, cwd=scratch)
    run(pip, "install", "--no-compile", requirement(source, scratch), cwd=scratch)
    if "torch==" in run(pip, "freeze", cwd=scratch):
        sys.exit(f"The {source} brings torch, which only the extras may do.")

    installed = Path(run(styleeq, "user-dir", cwd=scratch))
    if not installed.is_relative_to(environment.resolve()):
        sys.exit(f"The {source} is not what runs: styleeq comes from {installed}.")
    tracked = run("git", "ls-files", cwd=ROOT / PACKAGE).splitlines()
    if absent := [name for name in tracked if not (installed / name).exists()]:
        sys.exit(f"The {source} lacks {', '.join(absent)}.")

    print(f"{source}, {run(environment / 'bin/python', '--version', cwd=scratch)}:")
    for (style, mode), sentence in SENTENCES.items():
        output = run(styleeq, "transfer", "--to", style, "--mode", mode, sentence, cwd=scratch)
        if output in ("", sentence):
            sys.exit(f"`styleeq transfer --to {style} --mode {mode}` rewrote nothing: {output!r}")
        print(f"  {style}, {mode}: {output}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="+", choices=["wheel", "sdist", "git"])
    parser.add_argument(
        "--python", action="append", help="an interpreter to try; repeatable (default: this one)"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for python in args.python or [sys.executable]:
            for source in args.sources:
                check(source, python, Path(scratch))


if __name__ == "__main__":
    main()
