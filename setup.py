"""The package's metadata. Tool settings are in pyproject.toml."""

import re
from pathlib import Path

from setuptools import find_namespace_packages, setup

ROOT = Path(__file__).parent
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "fairseq_styleeq/__init__.py").read_text("utf-8"))[0]

CORE = [
    "charset-normalizer>=3.5",
    "ctranslate2>=4.9,<5",
    "lxml>=5",
    "markdown-it-py>=4.4",
    "mdit-py-plugins>=0.8",
    "numpy>=1.24",
    "onnxruntime>=1.20",
    "tokenizers>=0.20,<1",  # 1.0 has no pre_tokenizers.ByteLevel
    "tqdm>=4.60",
]

# pip cannot resolve fairseq's own pins. These are versions that it works with;
# `styleeq install-fairseq` then adds fairseq itself.
FAIRSEQ_NEEDS = [
    "bitarray",
    "cffi",
    "hydra-core>=1.3.2,<1.4",
    "omegaconf>=2.3,<2.4",
    "regex",
    "sacrebleu>=2.4,<3",
    "torch>=2.6,<2.15",
]

EXTRAS = {
    "train": [
        *FAIRSEQ_NEEDS,
        "lemminflect>=0.2.3",
        "onnx>=1.16",
        "sacremoses>=0.1",
        "safetensors",
        "subword-nmt>=0.3.8",
    ],
    "parse": ["spacy>=3.8,<3.9"],
    "stanza": ["stanza>=1.10"],
    "evaluate": [
        "fasttext>=0.9.3",
        "sacrebleu>=2.4,<3",
        "torch>=2.6,<2.15",
        "transformers>=4.45",
    ],
    "baselines": ["eflomal>=2.0", "kenlm>=0.3"],
    "plot": ["matplotlib>=3.7"],
    "web": ["fastapi>=0.115", "uvicorn>=0.30"],
    "dev": [
        "build",
        "httpx2",
        "hypothesis",
        "import-linter>=2.18",
        "marionette-driver",
        "mypy>=2.5,<2.6",
        "playwright",
        "python-docx",
        "psutil",
        "pytest>=8",
        "ruff>=0.17,<0.18",
    ],
}

setup(
    name="fairseq-styleeq",
    version=VERSION,
    description="Rewrite English prose in another style: a fairseq plugin, with models that run without it",
    long_description=(ROOT / "README.md").read_text("utf-8") if (ROOT / "README.md").exists() else "",
    long_description_content_type="text/markdown",
    license="MIT",
    license_files=["LICENSE", "LICENSE-APACHE", "CREDITS.md"],
    packages=find_namespace_packages(include=["fairseq_styleeq", "fairseq_styleeq.*"]),
    include_package_data=True,
    python_requires=">=3.10",
    install_requires=CORE,
    extras_require=EXTRAS,
    entry_points={"console_scripts": ["styleeq = fairseq_styleeq.cli.main:main"]},
    classifiers=[
        "Programming Language :: Python :: 3.10",
        "Programming Language :: Python :: 3.11",
        "Programming Language :: Python :: 3.12",
        "Topic :: Text Processing :: Linguistic",
        "Typing :: Typed",
    ],
)
