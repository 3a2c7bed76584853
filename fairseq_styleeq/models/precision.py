"""Whether bfloat16 is worth using."""

import os

import torch

# On a processor, each shape of batch gets bfloat16 kernels of its own. With these caches at their usual size,
# the rewriter's training grew past 10 GB. So small, it takes 3 GB and is as fast.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def has_bfloat16(device: torch.device) -> bool:
    """Whether `device` has instructions for it. Without them it is eight times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
