"""The engine of a `styleeq_slot` bundle: faithful mode, free mode, the sliders and `compose`."""

from fairseq_styleeq.engines.slot.engine import SlotEngine

__all__ = ["SlotEngine"]
