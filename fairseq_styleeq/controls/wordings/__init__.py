"""Interchangeable wordings: the proposing half of faithful transfer.

The inventory lists the places of a sentence where the same thing can be said another way. Which style says it
which way is for a model to learn from text; nothing here prefers one. See docs/controls.md.
"""

from fairseq_styleeq.controls.wordings.inventory import Inventory, shipped_files
from fairseq_styleeq.controls.wordings.slots import Slot, Wording

__all__ = ["Inventory", "Slot", "Wording", "shipped_files"]
