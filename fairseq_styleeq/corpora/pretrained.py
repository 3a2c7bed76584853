"""Where the pretrained BART lies."""

from pathlib import Path

BART = "facebook/bart-base"


def pretrained_folder(name: str) -> Path:
    """`name` if it is a folder; else that model of Hugging Face's, which is downloaded once."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, allow_patterns=["vocab.json", "merges.txt", "model.safetensors"]))
