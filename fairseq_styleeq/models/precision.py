"""Whether bfloat16 is worth using."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Whether `device` has instructions for it. Without them it is eight times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
