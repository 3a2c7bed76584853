"""What the two pretrained judges share: loading by name, and the way they are run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import fingerprint

BATCH_SIZE = 16


def identify(name: str) -> str:
    """What a model's scores are cached under: its name on the hub, or the content of its folder."""
    return fingerprint(Path(name)) if Path(name).is_dir() else name


def signature(name: str, *, bfloat16: bool) -> str:
    return f"model:{name}|precision:{'bfloat16' if bfloat16 else 'float32'}"


def load(name: str, auto_class: str) -> tuple[Any, Any]:
    """The tokenizer and the model called `name`, through the transformers class called `auto_class`."""
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        model = getattr(transformers, auto_class).from_pretrained(name)
        return transformers.AutoTokenizer.from_pretrained(name), model.float().eval()
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise StyleEQError(
            f"cannot load the judge {name} ({cause}); name a Hugging Face model or a folder that holds one"
        ) from error


@contextmanager
def inference(*, bfloat16: bool) -> Iterator[None]:
    import torch

    with torch.no_grad(), torch.autocast("cpu", dtype=torch.bfloat16, enabled=bfloat16):
        yield
